package dev.stagecraft.rules;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.generate.Generation;
import dev.stagecraft.model.Rule;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("sql")
class SuiteTest {
    private static final String MODEL = """
            entity: thing
            component: shop
            key: a
            columns: {a: integer, b: integer, s: text, at: timestamp, day: date}
            artefact: {lenient: true}
            suites: [suite.json]
            """;
    private static final String[] ROWS = {
        "1, 1, 'a cat', '2024-01-01 10:00', '2024-01-01'",
        "1, null, 'concat', '2024-06-01', '2024-06-01'",
        "1, null, 'x/y', null, null",
        "null, null, null, null, null",
        "2, 3, 'it''s', null, null",
        "2, 3, '1', null, null"
    };

    /** An expectation's type, its arguments, its outcome on {@link #ROWS}, and its status on no rows. */
    private static final List<String[]> CASES =
            """
            column_values_to_not_be_null | "column": "a", "mostly": 0.8333333333333334 | passed 1/6 {4} | passed
            column_values_to_not_be_null | "column": "a", "mostly": 0.834 | failed 1/6 {4} | passed
            column_values_to_be_null | "column": "b", "mostly": 0.5 | passed 3/6 {1,5,6} | passed
            column_values_to_be_in_set | "column": "a", "value_set": [1.0, null], "mostly": 0.6 | passed 2/5 {5,6} | passed
            column_values_to_be_in_set | "column": "a", "value_set": [] | failed 5/5 {1,2,3,5,6} | passed
            column_values_to_be_in_set | "column": "a", "value_set": null | passed 0/5 | passed
            column_values_to_not_be_in_set | "column": "s", "value_set": ["x\\/y", null] | failed 1/5 {3} | passed
            column_values_to_match_regex | "column": "s", "regex": "\\\\bcat\\\\b" | failed 4/5 {2,3,5,6} | passed
            column_values_to_match_like_pattern | "column": "s", "like_pattern": "%cat" | failed 3/5 {3,5,6} | passed
            column_value_lengths_to_equal | "column": "s", "value": 4.0 | failed 4/5 {1,2,3,6} | passed
            column_values_to_be_between | "column": "at", "max_value": "2024-01-01T10:00:00" | failed 1/2 {2} | passed
            column_values_to_be_between | "column": "at", "min_value": "Feb 01 2024 12:00:00" | failed 1/2 {1} | passed
            column_values_to_be_between | "column": "day", "min_value": "2024-01-01T10:00:00" | failed 1/2 {1} | passed
            column_values_to_be_between | "column": "a", "min_value": 3, "max_value": 1 | failed 1/1 | failed
            column_values_to_be_between | "column": "a", "min_value": null | failed 1/1 | failed
            column_values_to_be_between | "column": "s", "min_value": 1 | error 0/0 | error
            column_pair_values_to_be_equal | "column_A": "a", "column_B": "b" | failed 4/5 {2,3,5,6} | passed
            column_pair_values_to_be_equal | "column_A": "a", "column_B": "a", "ignore_row_if": "neither" | failed 1/6 {4} | passed
            column_pair_values_a_to_be_greater_than_b | "column_A": "b", "column_B": "a" | failed 1/5 {1} | passed
            column_pair_values_a_to_be_greater_than_b | "column_A": "b", "column_B": "a", "or_equal": true | passed 0/5 | passed
            compound_columns_to_be_unique | "column_list": ["a", "b"], "mostly": 0.6 | passed 2/5 {5,6} | passed
            compound_columns_to_be_unique | "column_list": ["a", "b"], "ignore_row_if": "any_value_is_missing" | failed 2/3 {5,6} | passed
            compound_columns_to_be_unique | "column_list": ["a", "b"], "ignore_row_if": "never" | failed 2/6 {5,6} | passed
            column_mean_to_be_between | "column": "b", "min_value": 2.3333333333333335 | passed 0/1 | failed
            column_max_to_be_between | "column": "at", "max_value": "2024-06-01", "strict_max": true | failed 1/1 | failed
            column_sum_to_be_between | "column": "a" | passed 0/1 | failed
            column_unique_value_count_to_be_between | "column": "a", "max_value": 2 | passed 0/1 | passed
            table_row_count_to_be_between | "min_value": 7, "max_value": 0 | failed 1/1 | failed
            table_row_count_to_be_between | "min_value": null | passed 0/1 | passed
            table_column_count_to_equal | "value": 5.0 | passed 0/1 | passed
            column_to_exist | "column": "nope" | failed 1/1 | failed
            column_to_exist | "column": "dq_row_id" | failed 1/1 | failed
            column_to_exist | "column": "b", "column_index": 2 | failed 1/1 | failed
            column_values_to_not_be_null | "column": "nope" | error 0/0 | error
            column_values_to_not_be_null | "column": "tenant_id" | error 0/0 | error
            column_values_to_be_of_type | "column": "a", "type_": "INTEGER" | passed 0/1 | passed
            column_values_to_be_of_type | "column": "a", "type_": "BIGINT" | failed 1/1 | failed
            column_values_to_be_of_type | "column": "s", "type_": "str" | passed 0/1 | passed
            column_values_to_not_be_null | "column": "b", "row_condition": "col(\\"a\\") != 2" | failed 2/3 {2,3} | passed
            column_values_to_not_be_null | "column": "b", "row_condition": "col(\\"s\\")==\\"it's\\"" | passed 0/1 | passed
            column_values_to_not_be_null | "column": "b", "row_condition": "col(\\"at\\").notNull()" | failed 1/2 {2} | passed
            column_values_to_not_be_null | "column": "b", "row_condition": "col(\\"at\\") > date(\\"2024-02-01\\")" | failed 1/1 {2} | passed
            column_values_to_be_unique | "column": "a", "row_condition": {"type": "or", "conditions": [\
            {"type": "comparison", "column": {"name": "s"}, "operator": "IN", "parameter": ["1", "x/y"]}, {"type": "and", "conditions": [\
            {"type": "nullity", "column": {"name": "b"}, "is_null": false},\
            {"type": "comparison", "column": {"name": "a"}, "operator": "<", "parameter": 2}]}]} | failed 2/3 {1,3} | passed
            """.lines().map(line -> line.split(" \\| ")).toList();

    @TempDir
    Path folder;

    private Project project(String suite) {
        return Project.of(folder, MODEL).file("suite.json", suite);
    }

    private static String expectation(String type, String arguments) {
        return "{\"type\": \"expect_" + type + "\", \"kwargs\": {" + arguments + "}}";
    }

    @Test
    void expectationsKeepTheirMeaning() {
        String suite =
                CASES.stream().map(c -> expectation(c[0], c[1])).collect(joining(",\n", "{\"expectations\": [", "]}"));
        try (TestDatabase database = project(suite).database()) {
            Staging staging = Staging.of(database, "d", "things");
            assertThat(Results.of(staging).results("status"))
                    .isEqualTo(CASES.stream().map(c -> c[3]).toList());
            List<String> outcomes =
                    Results.of(staging.rows("a, b, s, at, day", ROWS)).outcomes();
            for (int i = 0; i < CASES.size(); i++) {
                assertThat(outcomes.get(i)).as(String.join(" ", CASES.get(i))).isEqualTo(CASES.get(i)[2]);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"""
        {"expectation_suite_name": "s", "expectations": [{"expectation_type": "unexpected_rows_expectation", "meta": {},
        \t"kwargs": {"unexpected_rows_query": "SELECT * FROM {batch} WHERE b > 1;", "severity": "warning", "description": "small"}}]}""", """
        {"name":"s","expectations":[{"type":"unexpected_rows_expectation","severity":"warning","description":"small",\
        "kwargs":{"unexpected_rows_query":"SELECT * FROM {batch} WHERE b > 1"}}]}""", """
        [{"rule_type": "UnexpectedRowsExpectation",
          "kwargs": {"query": "SELECT * FROM {batch} WHERE b > 1", "severity": "WARNING", "description": "small"}}]"""})
    void readsEachShape(String suite) {
        try (TestDatabase database = project(suite).database()) {
            assertThat(Results.of(Staging.of(database, "d", "things").rows("a, b, s, at, day", ROWS))
                            .results("x.rule, x.severity, description, failed"))
                    .containsExactly("suite.unexpected_rows|warning|small|2");
        }
    }

    @Test
    void namesDoNotDependOnOtherExpectations() {
        String between = expectation("column_values_to_be_between", "\"column\": \"a\", \"min_value\": 1");
        Generation generation = project("[%s, %s, %1$s]"
                        .formatted(between, expectation("column_mean_to_be_between", "\"column\": \"z\"")))
                .generate();
        assertThat(generation.model().staged().get(0).rules())
                .extracting(Rule::name)
                .containsExactly("suite.a.be_between", "suite.z.mean_to_be_between", "suite.a.be_between_2");
        assertThat(generation.warnings()).singleElement().asString().contains("'z' is not a staged column");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            column_kl_divergence_to_be_less_than | "column": "a" | 'expect_column_kl_divergence_to_be_less_than' is not supported
            table_row_count_to_equal | "value": {"$PARAMETER": "upstream"} | $PARAMETER 'upstream'
            column_values_to_be_null | "column": "a", "mostly": 95 | from 0 to 1
            column_values_to_be_null | "column": "a", "mostlyy": 1 | did you mean 'mostly'?
            column_min_to_be_between | "column": "day", "min_value": "03/04/2025" | one date or another
            column_values_to_match_regex | "column": "s", "regex": "(a" | not closed
            column_values_to_be_null | "column": "a", "row_condition": "status = 'shipped'" | col("status") == "shipped"
            column_values_to_be_null | "column": "a", "row_condition": "col(\\"a\\") > 1 & col(\\"b\\") > 1" | text follows it
            column_values_to_be_null | "column": "a", "row_condition": {"type": "pass_through"} | 'pass_through'
            """)
    void nothingIsDroppedInSilence(String type, String arguments, String message) {
        assertThat(project("[" + expectation(type, arguments) + "]").errors())
                .startsWith("1 error:\nsuite.json:1:")
                .contains(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{}", "{\"expectations\": [", "[1]", "{\"expectations\": {}}"})
    void aFileThatIsNoSuiteIsAnError(String suite) {
        assertThat(project(suite).errors()).contains("suite.json");
    }
}
