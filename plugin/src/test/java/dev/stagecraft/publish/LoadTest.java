package dev.stagecraft.publish;

import static dev.stagecraft.testing.Project.OTHER_TENANT;
import static dev.stagecraft.testing.Project.SYSTEM;
import static dev.stagecraft.testing.Project.TENANT;
import static dev.stagecraft.testing.Statements.runStatement;
import static dev.stagecraft.testing.Statements.startBlocked;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tenants' own loads and the shared rows, through SQL. */
@Tag("sql")
class LoadTest {
    private static final String MODELS = """
            entity: item
            component: shop
            key: code
            columns: {code: text}
            artefact: true
            rules: {short: {type: length, column: code, max: 3}}
            ---
            {entity: offer, component: sales, key: item, columns: {item: {type: text, references: item}}, artefact: true}
            ---
            {entity: unit, component: shop, key: code, tenant: false, columns: {code: text}, artefact: true}
            ---
            {dataset: items, entity: item, file: items.csv}
            ---
            {dataset: offers, entity: offer, depends_on: [items]}
            ---
            {dataset: units, entity: unit}
            ---
            {bundle: all, datasets: [items, offers]}
            """;

    private Project project;
    private TestDatabase database;
    private Connection other;
    private Staging items;

    @BeforeEach
    void createDatabase(@TempDir Path directory) {
        project = Project.of(directory, MODELS)
                .file("items.csv", "code\nS\n")
                .file("stagecraft.yaml", "grants: {shop: [load_shop], sales: [load_sales]}");
        database = project.database();
        other = database.connect();
        items = new Staging(database, "items", "items");
    }

    @AfterEach
    void closeDatabase() throws SQLException {
        other.close();
        database.close();
    }

    private List<String> getLiveCodes(String tenant) {
        return database.rows("select code from shop_items_vw where tenant_id = '" + tenant + "' order by 1");
    }

    private static String buildPublishSql(String id, String tenant) {
        return "select action || ' ' || record_count from shop_publish_items_from_dq_fn(%s, '%s', 'replace_all')"
                .formatted(id, tenant);
    }

    private String getSharedLoadId() {
        return database.value("select quote_literal(load_id) from dq_loads_tbl where batch_id = " + items.id());
    }

    @Test
    void readsTheTenantsLoadAndElseTheSharedRows() {
        items.loadRows(TENANT, "code", "'A'");
        items.loadRows(OTHER_TENANT, "code", "'B'");
        List.of(TENANT, OTHER_TENANT, SYSTEM).forEach(tenant -> items.publish(tenant, "upsert", "{}"));
        assertThat(database.rows("select code from shop_items_vw order by tenant_id"))
                .containsExactly("A", "B", "S");
        assertThat(database.rows("""
                select l.tenant_id from dq_publications_tbl p join dq_loads_tbl l using (load_id) order by p.id""")).containsExactly(TENANT, OTHER_TENANT, "null");
    }

    @Test
    void saysWhichRowsItReads() throws SQLException {
        String loadId = items.loadRows(TENANT, "code", "'A'").replace("'", "");
        try (Statement statement = other.createStatement()) {
            statement.execute(items.publishing(TENANT, "upsert", "{}"));
            assertThat(statement.getWarnings().getMessage()).contains("reading load " + loadId);
            statement.execute(items.publishing(OTHER_TENANT, "upsert", "{}"));
            assertThat(statement.getWarnings().getMessage()).contains("reading the shared rows");
        }
    }

    @Test
    void publishedRowsBelongToTheDatasetAcrossLoads() {
        database.execute(buildPublishSql(items.loadRows(TENANT, "code", "'A'", "'B'"), TENANT));
        String loadId = items.loadRows(TENANT, "code", "'B'");
        assertThat(database.rows(buildPublishSql(loadId, TENANT))).containsExactly("skipped 1", "deleted 1");
        database.execute("select dq_discard_load_fn(" + loadId + ")");
        assertThat(items.publish("replace_all")).isEqualTo("deleted 1, inserted 1");
        assertThat(database.rows("select code from dq_items_artefact_tbl")).containsExactly("S");
    }

    @Test
    void refusesALoadIdOfAnotherTenantOrOfAReplacedLoad() {
        String loadId = items.loadRows(TENANT, "code", "'A'");
        assertThat(runStatement(other, buildPublishSql(loadId, OTHER_TENANT))).startsWith("22023");
        assertThat(runStatement(other, "select dq_validate_dataset_fn(%s, '%s')".formatted(loadId, OTHER_TENANT)))
                .startsWith("22023");
        items.loadRows(TENANT, "code", "'B'");
        assertThat(List.of(
                        buildPublishSql(loadId, TENANT),
                        "select dq_discard_load_fn(" + loadId + ")",
                        "insert into dq_items_artefact_tbl (dataset_id, code) values (" + loadId + ", 'C')"))
                .allSatisfy(sql -> assertThat(runStatement(other, sql)).startsWith("SC004"));
        assertThat(database.rows("select code from dq_items_artefact_tbl order by 1"))
                .containsExactly("B", "S");
    }

    @Test
    void aSharedLoadIdMeansTheSharedRowsUntilTheyChange() {
        items.loadRows(TENANT, "code", "'A'");
        String loadId = getSharedLoadId();
        database.execute(buildPublishSql(loadId, TENANT));
        assertThat(getLiveCodes(TENANT)).containsExactly("S");
        database.execute("update dq_items_artefact_tbl set code = 'T' where code = 'S'");
        assertThat(runStatement(other, buildPublishSql(loadId, TENANT))).startsWith("SC004");
    }

    @Test
    void aBundleTakesEachDatasetsLoadOfTheTenant() {
        items.loadRows(TENANT, "code", "'A'");
        items.loadRows(OTHER_TENANT, "code", "'B'");
        new Staging(database, "offers", "offers").rows("item", "'A'");
        String validate = "select dataset, rule from dq_validate_bundle_fn('all', '%s') where status <> 'passed'";
        assertThat(database.rows(validate.formatted(OTHER_TENANT))).containsExactly("offers|model.references.item");
        assertThat(database.rows(validate.formatted(TENANT))).isEmpty();
        assertThat(database.rows("select * from dq_publish_bundle_fn('all', '" + TENANT + "')"))
                .containsExactly("items|inserted|1", "offers|inserted|1");
    }

    @Test
    void eachLoadKeepsItsOwnVerdict() {
        items.rows("code", "'long'").failures("{}");
        items.loadRows(TENANT, "code", "'A'", "'longer'");
        items.loadRows(OTHER_TENANT, "code", "'B'");
        assertThat(items.failures("{}")).containsExactly("2|short");
        assertThat(database.rows("select code, dq_is_valid from dq_items_artefact_vw order by code collate \"C\""))
                .containsExactly("A|t", "B|null", "long|f", "longer|f");
    }

    @Test
    void aServiceLoadsItsOwnComponentOnly() {
        database.execute("set role load_shop");
        String loadId = items.loadRows(TENANT, "code", "'A'");
        assertThat(database.value("select loaded_by from dq_loads_tbl where load_id = " + loadId))
                .isEqualTo("load_shop");
        assertThat(items.publish("upsert")).isEqualTo("inserted 1");
        runStatement(other, "set role load_sales");
        assertThat(List.of(
                        "dq_begin_load_fn('items', '" + TENANT + "')",
                        "dq_discard_load_fn(" + loadId + ")",
                        "dq_finish_load_fn(" + loadId + ")",
                        "dq_write_load_fn(null, 'discard', " + loadId + ")"))
                .allSatisfy(call ->
                        assertThat(runStatement(other, "select " + call)).startsWith("42501"));
    }

    @Test
    void refusesALoadThatNoTenantWouldRead() {
        assertThatThrownBy(() -> database.execute("select dq_begin_load_fn('items', null)"))
                .hasMessageContaining("no tenant");
        assertThatThrownBy(() -> database.execute("select dq_begin_load_fn('units', '" + TENANT + "')"))
                .hasMessageContaining("cannot have a load");
        assertThatThrownBy(() -> database.execute("select dq_begin_load_fn('nothing', '" + TENANT + "')"))
                .hasMessageContaining("unknown dataset \"nothing\"");
        assertThatThrownBy(() -> database.execute("select dq_discard_load_fn(" + getSharedLoadId() + ")"))
                .hasMessageContaining("no tenant");
    }

    @Test
    void refusesRowsThatTheTenantsPublishWouldMiss() {
        String loadId = items.loadRows(TENANT, "code", "'A'");
        assertThatThrownBy(() -> database.execute(
                        "insert into dq_offers_artefact_tbl (dataset_id, item) values (" + loadId + ", 'A')"))
                .hasMessageContaining("belong in public.dq_items_artefact_tbl");
        database.execute("insert into dq_items_artefact_tbl (dataset_id, tenant_id, code) values (%s, '%s', 'B')"
                .formatted(items.id(), TENANT));
        assertThatThrownBy(() -> items.publish("upsert")).hasMessageContaining("dq_begin_load_fn");
    }

    @Test
    void loadsOfDifferentTenantsDoNotWaitForEachOther() {
        database.execute("begin; select dq_lock_loads_fn(array[" + items.id() + "], '" + TENANT + "')");
        items.loadRows(TENANT, "code", "'A'");
        items.publish("upsert");
        runStatement(other, "set lock_timeout = '5s'");
        assertThat(runStatement(other, """
                insert into dq_items_artefact_tbl (dataset_id, code) values (dq_begin_load_fn('items', '%s'), 'B')""".formatted(OTHER_TENANT))).isEmpty();
        assertThat(runStatement(other, buildPublishSql(items.id(), OTHER_TENANT)))
                .isEqualTo("inserted 1");
        CompletableFuture<String> sameTenant = startBlocked(database, other, buildPublishSql(items.id(), TENANT));
        database.execute("commit");
        assertThat(sameTenant.join()).isEqualTo("skipped 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"shared", "first load", "next load", "correction", "discard"})
    void aPublishWhoseSnapshotMissedARestagingIsASerializationFailure(String change) {
        String loadId =
                change.equals("shared") || change.equals("first load") ? null : items.loadRows(TENANT, "code", "'A'");
        database.execute("begin");
        switch (change) {
            case "shared" -> items.rows("code", "'B'");
            case "correction" -> database.execute("update dq_items_artefact_tbl set code = 'B' where code = 'A'");
            case "discard" -> database.execute("select dq_discard_load_fn(" + loadId + ")");
            default -> items.loadRows(TENANT, "code", "'B'");
        }
        runStatement(other, "set default_transaction_isolation = 'repeatable read'");
        CompletableFuture<String> publish = startBlocked(database, other, buildPublishSql(items.id(), TENANT));
        database.execute("commit");
        assertThat(publish.join()).startsWith("40001");
        assertThat(runStatement(other, buildPublishSql(items.id(), TENANT))).isEqualTo("inserted 1");
        assertThat(getLiveCodes(TENANT)).containsExactly(change.equals("discard") ? "S" : "B");
    }

    @Test
    void aChangedSeedReplacesItsOwnRowsAndKeepsLoadedOnes() {
        items.loadRows(TENANT, "code", "'A'");
        project.file("items.csv", "code\nT\n").apply(database);
        assertThat(database.rows("select code from dq_items_artefact_tbl order by 1"))
                .containsExactly("A", "T");
        items.rows("code", "'L'");
        project.file("items.csv", "code\nU\n").apply(database);
        assertThat(database.rows("select code from dq_items_artefact_tbl order by 1"))
                .containsExactly("A", "L");
        items.rows("code");
        project.apply(database);
        assertThat(database.rows("select code from dq_items_artefact_tbl order by 1"))
                .containsExactly("A", "U");
    }
}
