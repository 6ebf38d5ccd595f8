package dev.stagecraft.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import org.apache.commons.text.StringEscapeUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** SQL that an author wrote keeps its meaning wherever it is laid out. */
@Tag("sql")
class AuthorTextTest {
    private static final String TWO_LINES = "a\n b";

    @TempDir
    Path folder;

    /** Each is {@link #TWO_LINES}, after something that could be taken for the start of a string. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "$$a\n b$$",
                "left($t$a\n b$$ '$t$, 4)",
                "/* it's /* nested */ \"odd\" */ 'a\n b'",
                "left(E'''\\'', 0) || 'a\n b'",
                "E'a\\\n b'",
                "(select '' as a$b$) || 'a\n b' || (select '' as a$b$)",
            })
    void aStringOfSeveralLinesIsKept(String sql) {
        String quoted = "\"" + StringEscapeUtils.escapeJava(sql);
        String condition = sql.contains("select") ? "\"'a\\n b'" : quoted;
        Project project = Project.of(folder, """
                entity: item
                component: shop
                key: code
                columns: {code: text, mapped: text, preset: {type: text, default_sql: %2$s"}}
                checks: [%2$s = mapped", "code <> '{tenant}'"]
                artefact: {columns: {code: text}}
                publish: {on_invalid: skip, values: {mapped: {sql: %1$s"}}, where: %1$s = E'a\\\\n b'"}
                rules: {same: {type: check, sql: %1$s = E'a\\\\n b'"}}
                ---
                {entity: note, component: shop, key: code, columns: {code: text}, artefact: true, publish: {body: write.sql}}
                """.formatted(quoted, condition)).file("write.sql", """
                -- It's one row.
                insert into shop_notes_tbl (tenant_id, code) values (p_target_tenant_id, %s);
                return query select 'inserted', 1::bigint;
                """.formatted(sql));
        try (TestDatabase database = project.database()) {
            assertThat(Staging.of(database, "items", "items")
                            .rows("code", "'a'", "'{tenant}'")
                            .publish("upsert"))
                    .isEqualTo("inserted 1, rejected 1");
            Staging.of(database, "notes", "notes").rows("code", "'a'").publish("upsert");
            assertThat(database.rows(
                            "select unnest(array[mapped, preset, n.code]) from shop_items_vw, shop_notes_vw n"))
                    .containsExactly(TWO_LINES, TWO_LINES, TWO_LINES);
        }
    }
}
