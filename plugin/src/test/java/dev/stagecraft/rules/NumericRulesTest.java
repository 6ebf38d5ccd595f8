package dev.stagecraft.rules;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("sql")
class NumericRulesTest {
    private static final String ENTITY = "entity: item\ncomponent: t\nkey: id\nartefact: true\n";

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"numeric", "numeric(6,2)", "real", "double precision", "nested_numeric", "float_domain"})
    void nanFailsEveryBound(String type) {
        Project project = Project.of(directory, ENTITY + """
                columns: {id: integer, n: '%s', zero: {type: integer, default: 0}}
                suites: [s.json]
                rules:
                  lower: {type: between, column: n, min: 0}
                  strict: {type: between, column: n, min: 0, strict_min: true}
                  upper: {type: between, column: n, max: 9}
                  both: {type: between, column: n, min: 0, max: 9}
                  mean: {type: aggregate, column: n, function: mean, min: 0}
                  sum: {type: aggregate, column: n, function: sum, min: 0}
                  min: {type: aggregate, column: n, function: min, min: 0}
                  min_upper: {type: aggregate, column: n, function: min, max: 9}
                  max: {type: aggregate, column: n, function: max, min: 0}
                  median: {type: aggregate, column: n, function: median, min: 0}
                  stdev: {type: aggregate, column: n, function: stdev, min: 0}
                """.formatted(type)).file("s.json", """
                [{"type": "expect_column_values_to_be_between", "kwargs": {"column": "n", "min_value": 0}},
                 {"type": "expect_column_mean_to_be_between", "kwargs": {"column": "n", "min_value": 0}},
                 {"type": "expect_column_pair_values_a_to_be_greater_than_b", "kwargs": {"column_A": "n", "column_B": "zero"}}]""");
        try (TestDatabase database = TestDatabase.fresh()) {
            database.execute("create domain numeric_domain as numeric; create domain nested_numeric as numeric_domain;"
                    + " create domain float_domain as float8");
            Staging items =
                    Staging.of(project.apply(database), "items", "items").rows("id, n", "1, 1", "2, 2", "3, 3");
            assertThat(Results.of(items).results("status")).hasSize(14).containsOnly("passed");

            database.execute("update dq_items_artefact_tbl set n = 'NaN' where id = 2");

            assertThat(Results.of(items).outcomes()).hasSize(14).containsOnly("failed 1/3 {2}", "failed 1/1");
        }
    }

    @Test
    void infinityAndTextNanPassLowerBound() {
        Project project = Project.of(directory, ENTITY + """
                columns: {id: integer, n: numeric, label: text_domain, span: interval}
                rules:
                  infinite: {type: between, column: n, min: 0}
                  label: {type: between, column: label, min: A}
                  least_label: {type: aggregate, column: label, function: min, min: A}
                  span: {type: between, column: span, min: 1 day}
                  least_span: {type: aggregate, column: span, function: min, min: 1 day}
                """);
        try (TestDatabase database = TestDatabase.fresh()) {
            database.execute("create domain text_domain as text");
            Staging items = Staging.of(project.apply(database), "items", "items")
                    .rows("id, n, label, span", "1, 'Infinity', 'NaN', '2 days'");

            assertThat(Results.of(items).results("status")).hasSize(5).containsOnly("passed");
        }
    }

    @Test
    void quotientIsTruncatedOnlyWhereIntegerIsRequired() {
        List<String> expressions = """
                substring(code for length(code) / 2) = 'ab'
                substring(code from n / 2 for n / 3) = 'b'
                substring(code, ceil(n / 2)) = 'cde'
                substring(code from position('d' in code) / 2) = 'bcde'
                substring(code from repeat('.', n / 2)) = 'ab'
                substring(code from '.{' || (n / 2)::int || '}') = 'abc'
                overlay(code placing 'X' from n / 2 for n / 2) = 'aXde'
                left(code, n / 2) || right(code, -n / 2) = 'abcde'
                left(code, case when n > 1 then n / 2 else 0 end) = 'ab'
                left(code, n / 2 * 2) = 'abcde'
                left(code, n / (id - 1)) is null
                lpad((n / 2)::text, n / 1.5) = '2.5'
                split_part('a,b,c', ',', n / 2) = 'b'
                round(n / 3, n / 2) = 1.67
                to_hex(n * 4294967296 / 2) = '280000000'
                make_date(2025, n / 2, 1) = '2025-02-01'
                make_interval(days => n / 2, secs := n / 2) = '2 days 2.5 seconds'
                tags[n / 2] = 'b' and tags[n / 2:] = array['b', 'c'] and (tags)[:n / 2] = array['a', 'b']
                array[n / 2] = array[2.5] and abs(n / 2) = 2.5
                starts + (ends - starts) / 2 = '2025-01-03' and ends - n / 2 = '2025-01-04'
                ends - starts + n / 2 = 7.5
                starts + span / 2 = '2025-01-01 12:00' and starts + interval '1 day' / 2 > starts
                """.lines().toList();
        String rules = IntStream.range(0, expressions.size())
                .mapToObj(i -> "  r%s: {type: check, expression: \"%s\"}\n".formatted(i, expressions.get(i)))
                .collect(joining());
        try (TestDatabase database = Project.of(directory, ENTITY + """
                columns: {id: integer, code: text, n: integer, tags: 'text[]', starts: date, ends: date, span: interval}
                rules:
                """ + rules).database()) {
            Staging items = Staging.of(database, "items", "items")
                    .rows(
                            "id, code, n, tags, starts, ends, span",
                            "1, 'abcde', 5, '{a,b,c}', '2025-01-01', '2025-01-06', '1 day'");

            assertThat(Results.of(items).results("concat_ws(' ', status, description, observed)"))
                    .isEqualTo(
                            expressions.stream().map(text -> "passed " + text).toList());
        }
    }
}
