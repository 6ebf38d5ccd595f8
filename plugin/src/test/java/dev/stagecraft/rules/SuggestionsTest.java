package dev.stagecraft.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.database.Session;
import dev.stagecraft.database.staging.Profile;
import dev.stagecraft.report.rules.Suggestions;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("sql")
class SuggestionsTest {
    private static final String MODEL = """
            entity: thing
            component: shop
            key: code
            columns: {code: text, mail: text, "odd: name": text, n: bigint, r: real, f: float8, day: date, at: timestamptz,
                      doc: json, tags: "text[]", pad: char(5), gaps: text, none: text}
            artefact: {lenient: true}
            """;

    @TempDir
    Path folder;

    private static List<String> suggest(Project project, TestDatabase database) throws SQLException {
        try (Session session = Session.open(database.address())) {
            return Suggestions.of(
                    Profile.of(session, project.generate().model(), "d", UUID.fromString(Project.SYSTEM)));
        }
    }

    @Test
    void suggestedRulesBindAndPassOnTheirData() throws SQLException {
        Project project = Project.of(folder, MODEL);
        try (TestDatabase database = project.database()) {
            Staging staging = Staging.of(database, "d", "things");
            assertThatThrownBy(() -> suggest(project, database)).hasMessageContaining("no staged rows");
            database.execute("""
                    insert into dq_things_artefact_tbl (dataset_id, code, mail, "odd: name", n, r, f, day, at, doc, tags, pad, gaps)
                    select %s, 'C' || 100 + i, i || '@example.com', (array['null', 'NO', '', E'a, "b"\\n\\\\', '#{x}', '-'])[i %% 6 + 1],
                           i - 10, i / 10.0, case when i = 1 then 'NaN' else i * 1e-20 end::float8,
                           case when i = 1 then '-infinity' else date '2025-01-01' + i end,
                           timestamptz '2025-01-01 00:00Z' + i * interval '1.5 seconds', '{}', '{a}', i, nullif(repeat('é', i), 'é')
                    from generate_series(1, 30) i""".formatted(staging.id()));
            Staging.of(database, "other", "things").rows("code, n", "'x', 999");

            List<String> lines = suggest(project, database);

            assertThat(lines)
                    .contains(
                            "  code_shape: {type: matches, column: code, pattern: '^[A-Z]+[0-9]+$'}",
                            "  code_length: {type: length, column: code, equals: 4}",
                            "  mail_unique: {type: unique, column: mail}",
                            "  n_range: {type: between, column: n, min: -9, max: 20, severity: warning}")
                    .anyMatch(line -> line.contains("in_set"))
                    .noneMatch(line -> line.matches(" *(gaps_present|code_unique|none).*"));
            project.file("model.yaml", MODEL + String.join("\n", lines)).apply(database);
            assertThat(Results.of(staging).results("status"))
                    .hasSize(lines.size() - 1)
                    .containsOnly("passed");
            assertThat(suggest(project, database)).containsExactly("rules:");
        }
    }
}
