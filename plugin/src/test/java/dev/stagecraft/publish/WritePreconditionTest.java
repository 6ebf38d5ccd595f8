package dev.stagecraft.publish;

import static dev.stagecraft.testing.Project.TENANT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A publish reads the rows of the right load, and runs only with all of its entity's registry rows. */
@Tag("sql")
class WritePreconditionTest {
    private static final String ITEM =
            "entity: item\ncomponent: shop\nkey: code\ncolumns: {code: text}\nartefact: true\n";

    @TempDir
    Path modelDirectory;

    @AutoClose
    private final TestDatabase database = TestDatabase.fresh();

    /** Creates the model, and stages one shared row. */
    private Staging createItems(String publish) {
        Project.of(modelDirectory, ITEM + publish).apply(database);
        return Staging.of(database, "items", "items").rows("code", "'shared'");
    }

    private Staging createItemsWithBody(String stagedRows) {
        new Project(modelDirectory).file("write.sql", "return query select code, 1::bigint from " + stagedRows + ";");
        return createItems("publish: {body: write.sql}");
    }

    private void loadTenantRow() {
        new Staging(database, "items", "items").loadRows(TENANT, "code", "'own'");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "dq_items_artefact_tbl where dataset_id = p_dataset_id",
                "dq_items_artefact_vw where dataset_id = p_dataset_id and exists (select from {batch} b)"
            })
    void bodyThatReadsSharedRowsIsRefusedForTenantsLoad(String stagedRows) {
        Staging items = createItemsWithBody(stagedRows);
        assertThat(items.publish("upsert")).isEqualTo("shared 1");
        loadTenantRow();
        assertThatThrownBy(() -> items.publish("upsert")).hasMessageContaining("body would read the shared rows");
    }

    @Test
    void bodyReadsTenantsLoadFromBatch() {
        Staging items = createItemsWithBody("{batch} b");
        loadTenantRow();
        assertThat(items.publish("upsert")).isEqualTo("own 1");
    }

    @Test
    void mappingReadsTenantsLoad() {
        Staging items = createItems("publish: {values: {code: {sql: upper(staged.code)}}}");
        loadTenantRow();
        items.publish("upsert");
        assertThat(database.rows("select code from shop_items_vw")).containsExactly("OWN");
    }

    @ParameterizedTest
    @ValueSource(strings = {"dq_rule_records_tbl", "dq_entity_params_tbl", "dq_entity_stores_tbl"})
    void missingRegistryRowsAreAnErrorUntilCreateRunsAgain(String table) {
        Staging items = createItems("publish: {params: {store_no: {type: integer, default: 1}}}");
        database.execute("delete from " + table);
        assertThatThrownBy(() -> items.failures("{}")).hasMessageContaining(table + " has 0 of the 1 rows");
        assertThatThrownBy(() -> items.publish("upsert")).hasMessageContaining(table + " has 0 of the 1 rows");
        new Project(modelDirectory).run(database, "create.sql");
        assertThat(items.publish("upsert")).isEqualTo("inserted 1");
    }
}
