package dev.stagecraft.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.report.rules.SuiteExport;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("sql")
class SuiteExportTest {
    private static final String MODEL = """
            entity: thing
            component: shop
            key: a
            columns: {a: integer, b: numeric, s: text, at: timestamptz, ok: boolean}
            artefact: {lenient: true}
            """;

    @TempDir
    Path folder;

    private SuiteExport export(Project project) {
        return SuiteExport.of(project.generate().model().staged().get(0));
    }

    private static List<String> outcomes(Project project) {
        try (TestDatabase database = project.database()) {
            Results results = Results.of(Staging.of(database, "d", "things")
                    .rows(
                            "a, b, s, at, ok",
                            "1, 0.5, 'a cat', '2025-01-01 00:00Z', true",
                            "1, null, 'concat', '2024-12-31 23:00Z', false",
                            "1, null, 'é\"/\\😀', null, null",
                            "4, 0, null, null, true",
                            "5, 3, 'it''s', null, true"));
            // A query counts every row as evaluated, so only failures are compared.
            return Stream.concat(
                            results.outcomes().stream().map(line -> line.replaceFirst("/\\d+", "")),
                            results.results("x.severity").stream())
                    .toList();
        }
    }

    @Test
    void anExportedSuiteGivesTheSameResults() {
        Project project = Project.of(folder, MODEL + """
                rules:
                  r01: {type: not_null, column: b, thresholds: 40%, severity: warning, note: "two\\nlines"}
                  r02: {type: unique, column: a}
                  r03: {type: unique, columns: [a, b]}
                  r04: {type: in_set, column: s, values: ['é"/\\😀', it's, 1]}
                  r05: {type: not_in_set, column: ok, values: [no], when: a = 1}
                  r06: {type: matches, column: s, pattern: '\\ycat\\y', when: "a < 2 or s in ('it''s') and b is not null"}
                  r07: {type: not_matches, column: s, pattern: '^[[:alpha:]]+$'}
                  r08: {type: between, column: at, min: 2025-01-01}
                  r09: {type: between, column: b, min: 0, strict_min: true, when: a % 2 = 0}
                  r10: {type: length, column: s, equals: 5, when: s <> 'concat'}
                  r11: {type: check, expression: a / b > 1.9 or not ok}
                  r12: {type: aggregate, column: b, function: median, max: 0.5, strict_max: true}
                  r13: {type: aggregate, column: s, function: min, min: a}
                  r14: {type: row_count, equals: 2, when: at is not null}
                  r15: {type: column_count, max: 4, severity: info}
                  r16: {type: query, description: d, sql: "select a from {batch} group by a having count(*) > 1"}
                """);
        SuiteExport suite = export(project);
        List<String> expected = outcomes(project);

        assertThat(suite.losses()).isEmpty();
        assertThat(suite.json())
                .contains("\"mostly\": 0.6", "\"regex\": \"\\\\bcat\\\\b\"", "col(\\\"a\\\") == 1", "\"type\": \"or\"");
        assertThat(outcomes(
                        project.file("model.yaml", MODEL + "suites: [s.json]").file("s.json", suite.json())))
                .hasSize(32)
                .isEqualTo(expected);
    }

    @Test
    void namesWhatItCannotExpress() {
        SuiteExport suite = export(Project.of(folder, MODEL + """
                rules:
                  across: {type: references, column: a, table: other}
                  counted: {type: not_null, column: a, thresholds: 3}
                  off: {type: not_null, column: a, enabled: false}
                  own: {type: check, sql: "{tenant} is not null"}
                  picky: {type: unique, column: a, when: a % 2 = 0}
                  doubtful: {type: not_null, column: a, thresholds: {failed: 5%}}
                """));
        assertThat(suite.expectations()).isEqualTo(1);
        assertThat(suite.losses())
                .extracting(loss -> loss.replaceFirst(":.*", ""))
                .containsExactly(
                        "across is left out",
                        "counted is left out",
                        "off is left out",
                        "own is left out",
                        "picky is left out",
                        "doubtful passes where it was uncertain");
    }
}
