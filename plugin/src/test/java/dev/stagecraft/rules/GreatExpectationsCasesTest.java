package dev.stagecraft.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.stagecraft.sql.Sql;
import dev.stagecraft.syntax.YamlText;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Great Expectations' own cases and two real suites. They are not ours to keep, so these tests need a copy beside the checkout. */
@Tag("sql")
class GreatExpectationsCasesTest {
    private static final Path DATA = Path.of("../../shared/data");

    @TempDir
    Path folder;

    @BeforeEach
    void needsTheFiles() {
        assumeTrue(Files.isDirectory(DATA), "no " + DATA);
    }

    @Test
    void everyCaseHasItsExpectedResult() throws IOException {
        try (TestDatabase database = TestDatabase.fresh()) {
            database.execute("create table cases as select 'c' || n as name, c from json_array_elements("
                    + Sql.literal(Files.readString(DATA.resolve("gx-cases.json"))) + ") with ordinality x (c, n)");
            List<String> names = database.rows("select name from cases");
            Project project = new Project(folder);
            for (String name : names) {
                String from = " from cases where name = '" + name + "'";
                project.file(
                                name + ".json",
                                database.value(
                                        "select json_build_array(json_build_object('type', c -> 'type', 'kwargs', c -> 'kwargs'))"
                                                + from))
                        .file(name + ".yaml", database.value("""
                                select json_build_object('entity', name, 'plural', name, 'component', 'dq',
                                    'key', (select min(k) from json_object_keys(c -> 'column_types') k), 'columns', c -> 'column_types',
                                    'artefact', '{"lenient": true, "terminal": true}'::json, 'suites', name || '.json')""" + from));
            }
            project.apply(database);
            SoftAssertions.assertSoftly(softly -> names.forEach(name -> check(database, name, softly)));
            assertThat(names).hasSizeGreaterThan(100);
        }
    }

    private static void check(TestDatabase database, String name, SoftAssertions softly) {
        Staging staging = Staging.of(database, name, name);
        String from = " from cases where name = '" + name + "'";
        database.execute("""
                insert into dq_%s_artefact_tbl
                select (jsonb_populate_record(null::dq_%1$s_artefact_tbl, jsonb_object_agg(key, cell)
                    || jsonb_build_object('dataset_id', %s, 'tenant_id', '%s', 'dq_row_id', n))).*
                from json_each((select c -> 'data' %s)), json_array_elements(value) with ordinality x (cell, n) group by n""".formatted(name, staging.id(), Project.SYSTEM, from));
        String[] expected = database.value("select c #>> '{expected,success}', c #>> '{expected,unexpected_count}',"
                        + " c #>> '{expected,observed_value}', c ->> 'type', c ->> 'title'" + from)
                .split("\\|", -1);
        String[] actual =
                Results.of(staging).results("status, failed, observed").get(0).split("\\|", -1);
        String title = name + " " + expected[3] + " " + expected[4];
        softly.assertThat(actual[0]).as(title).isEqualTo(expected[0].equals("true") ? "passed" : "failed");
        if (!expected[1].equals("null")) {
            softly.assertThat(actual[1]).as(title).isEqualTo(expected[1]);
        }
        if (expected[2].matches("[-\\d.]+")) {
            softly.assertThat(Double.valueOf(actual[2]))
                    .as(title)
                    .isCloseTo(Double.valueOf(expected[2]), within(1e-12));
        } else if (!expected[2].equals("null")) {
            softly.assertThat(actual[1] + " unexpected rows").as(title).isEqualTo(expected[2]);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            gaissa-data-quality.json | text: text, labels: bigint | text, labels | 'good', 1 | 8
            jadeson-demo.json        | id: integer, text: text    | id, text     | 1, 'good' | 6
            """)
    void realSuitesLoadAndPass(String file, String columns, String names, String row, int count) {
        Project project = Project.of(
                folder,
                "{entity: thing, component: shop, key: text, columns: {%s}, artefact: true, suites: [%s]}"
                        .formatted(
                                columns,
                                YamlText.scalar(DATA.resolve("gx-suites")
                                        .resolve(file)
                                        .toAbsolutePath()
                                        .toString())));
        try (TestDatabase database = project.database()) {
            assertThat(Results.of(Staging.of(database, "d", "things").rows(names, row))
                            .results("status"))
                    .hasSize(count)
                    .containsOnly("passed");
        }
    }
}
