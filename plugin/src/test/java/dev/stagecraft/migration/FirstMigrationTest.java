package dev.stagecraft.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testing.Staging;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("sql")
class FirstMigrationTest {
    private static final String ITEM = "{entity: item, component: c, key: sku, columns: {sku: text}, artefact: true}";
    private static final String WIDER = ITEM.replace("sku: text", "sku: text, note: {type: text, nullable: true}");
    private static final String WAY_OUT = "take the change back, empty the migrations folder";

    @Test
    void theHintsLeadFromCreateSqlToAMigratedDatabase(@TempDir Path folder) throws IOException {
        try (Evolving shop = new Evolving(folder)) {
            shop.model(ITEM).project.apply(shop.database());
            shop.model(WIDER);
            assertThatThrownBy(() -> shop.project.apply(shop.database())).hasMessageContaining(WAY_OUT);
            assertThatThrownBy(() -> shop.migrate(Evolving.PLAIN)).hasMessageContaining(WAY_OUT);

            for (String file : shop.files().keySet()) {
                Files.delete(shop.migrations.folder().resolve(file));
            }
            shop.migrate(ITEM);
            shop.model(WIDER);
            assertThatThrownBy(() -> shop.project.apply(shop.database()))
                    .hasMessageContaining("apply the migrations that have not run here");
            shop.migrate(Evolving.PLAIN);
            shop.assertLikeFresh();

            shop.database().execute("alter table c_items_tbl add stray text");
            assertThatThrownBy(() -> shop.migrate(WIDER.replace("note:", "more: {type: text, nullable: true}, note:")))
                    .hasMessageContaining("altered outside the migrations");
        }
    }

    /** Builds a database by create.sql, and publishes one item. */
    private static Staging published(Evolving shop) {
        shop.model(ITEM).project.apply(shop.database());
        Staging items = Staging.of(shop.database(), "items", "items").rows("sku", "'A'");
        items.publish("upsert");
        return items;
    }

    @Test
    void itAdoptsADatabaseThatCreateSqlBuilt(@TempDir Path folder) {
        try (Evolving shop = new Evolving(folder)) {
            Staging items = published(shop);
            shop.migrate(Evolving.PLAIN);
            assertThat(items.publish("upsert")).isEqualTo("skipped 1");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"component: d", "component: c, plural: goods"})
    void itLeavesNoPublishedRowsBehind(String renamed, @TempDir Path folder) {
        try (Evolving shop = new Evolving(folder)) {
            published(shop);
            String first = shop.model(ITEM.replace("component: c", renamed)).next(Evolving.PLAIN);
            assertThatThrownBy(() -> shop.database().execute(first))
                    .hasMessageContainingAll("rows in public.c_items_tbl", "dq_forget_pr(array['items'])");

            shop.database().execute("call dq_forget_pr(array['items']);" + first);
            assertThat(shop.database().value("select migration from dq_registry_tbl"))
                    .isEqualTo("1");
        }
    }

    @Test
    void aNewReferenceBindsTheRowsThatAreThereUnderCreateSqlToo(@TempDir Path folder) {
        try (Evolving shop = new Evolving(folder)) {
            published(shop);
            shop.model(ITEM.replace("sku: text", "sku: {type: text, references: label}")
                    + "\n---\n{entity: label, component: c, key: sku, columns: {sku: text}}");
            assertThatThrownBy(() -> shop.migrate(Evolving.PLAIN)).hasMessageContaining("sku refers to \"A\"");
            assertThatThrownBy(() -> shop.project.apply(shop.database())).hasMessageContaining("sku refers to \"A\"");
        }
    }

    @Test
    void aDatabaseThatWasCreatedLaterJoinsAfterTheMigrationsThatItHas(@TempDir Path folder) {
        try (Evolving shop = new Evolving(folder)) {
            String first = shop.model(ITEM).next(Evolving.PLAIN);
            shop.model(WIDER).next(Evolving.PLAIN);
            shop.project.apply(shop.database());

            assertThatThrownBy(() -> shop.database().execute(first)).hasMessageContaining("skip the migrations up to");
            shop.holds(2);
            shop.migrate(WIDER.replace("note:", "more: {type: text, nullable: true}, note:"));
            shop.assertLikeFresh();
        }
    }

    @Test
    void aDatabaseWithNoRecordTakesNoLaterMigrationUntilItIsToldItsPlace(@TempDir Path folder) {
        try (Evolving shop = new Evolving(folder)) {
            shop.model(ITEM).next(Evolving.PLAIN);
            String second =
                    shop.model(ITEM + "\n---\n{dataset: one, entity: item}").next(Evolving.PLAIN);
            String third = shop.model(ITEM).next(Evolving.LOSSY);
            shop.project.apply(shop.database());

            for (String sql : List.of(second, third)) {
                assertThatThrownBy(() -> shop.database().execute(sql))
                        .hasMessageContaining("update public.dq_registry_tbl set migration = ");
            }
        }
    }
}
