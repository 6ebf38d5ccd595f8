package dev.stagecraft.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** SQL in a mapping may name a staged column without {@code staged}. */
@Tag("sql")
class BareNameTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "upper(staged.region)",
                "upper(region)",
                "upper(to_jsonb(staged) ->> 'region')",
                "upper(to_jsonb(staged.*) ->> 'region')"
            })
    void aScopeBoundsReplaceAllHoweverItReadsTheRow(String region, @TempDir Path folder) {
        try (TestDatabase database = Project.of(folder, """
                entity: shop
                component: c
                key: code
                columns: {region: text, code: text}
                artefact: true
                publish: {scope: [region], values: {region: {sql: "%s"}}}
                """.formatted(region)).database()) {
            Staging shops = Staging.of(database, "shops", "shops");
            shops.rows("region, code", "'n', 'a'", "'n', 'b'", "'s', 'c'").publish("upsert");

            assertThat(shops.rows("region, code", "'n', 'a'").publish("replace_all"))
                    .isEqualTo("deleted 1, skipped 1");
            assertThat(database.rows("select code from c_shops_vw order by 1")).containsExactly("a", "c");
        }
    }
}
