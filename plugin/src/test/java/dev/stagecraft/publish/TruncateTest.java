package dev.stagecraft.publish;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Shop;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The one statement that passes by row triggers. */
@Tag("sql")
class TruncateTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aStoreRefusesItUnlessTheSessionAsksForIt(boolean history) {
        try (TestDatabase database = Shop.in(folder)
                .file("stagecraft.yaml", "defaults: {history: " + history + "}")
                .database()) {
            new Staging(database, "products", "products").publish("upsert");
            assertThatThrownBy(() -> database.execute("truncate shop_products_tbl"))
                    .hasMessageContainingAll("shop_products_tbl cannot be truncated", "stagecraft.allow_truncate");
            database.execute("begin; set local stagecraft.allow_truncate = on; truncate shop_products_tbl; commit");
            assertThat(database.rows("select sku from shop_products_tbl")).isEmpty();
            assertThatThrownBy(() -> database.execute("truncate shop_products_tbl"))
                    .hasMessageContaining("cannot be truncated");
        }
    }

    @Test
    void onAnArtefactTableItVoidsVerdictsAndBringsSeedsBack() {
        Project shop = Shop.in(folder);
        try (TestDatabase database = shop.database()) {
            new Staging(database, "products", "products").failures("{}");
            new Staging(database, "offers", "offers").rows("sku", "'A'").failures("{}");
            database.execute("truncate dq_products_artefact_tbl");
            assertThat(database.rows("select artefact_type from dq_verdicts_vw"))
                    .containsExactly("offers");
            shop.run(database, "populate.sql");
            assertThat(database.rows("select sku, dq_is_valid from dq_products_artefact_vw"))
                    .containsExactly("A|null", "B|null");
        }
    }
}
