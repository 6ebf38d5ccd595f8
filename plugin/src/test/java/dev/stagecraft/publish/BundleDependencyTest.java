package dev.stagecraft.publish;

import static dev.stagecraft.testing.Project.OTHER_TENANT;
import static dev.stagecraft.testing.Project.TENANT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A bundle's dependency that is no member does not bring back a row that the tenant deleted. */
@Tag("sql")
class BundleDependencyTest {
    private static final String MODEL = """
            {entity: member, component: shop, key: code, columns: {code: text}, artefact: true}
            ---
            {dataset: members, entity: member, depends_on: [items]}
            ---
            {dataset: items, entity: item}
            ---
            {bundle: base, datasets: [members]}
            ---
            entity: item
            component: shop
            key: code
            artefact: {columns: {code: text, up: {type: text, nullable: true}}}
            """;
    private static final String CODE = "columns: {code: text}\n";

    @TempDir
    Path modelDirectory;

    @AutoClose
    private final TestDatabase database = TestDatabase.fresh();

    private final Staging items = new Staging(database, "items", "items");

    private void createItems(String shape) {
        Project.of(modelDirectory, MODEL + shape).apply(database);
    }

    private List<String> publishBundle(String tenant) {
        return database.rows("select action, record_count from dq_publish_bundle_fn('base', '" + tenant + "')");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "store: {table: items}"})
    void storeWithHistoryGetsOnlyKeysItNeverHad(String store) {
        database.execute(
                "create table items (tenant_id uuid, code text, version integer, valid_from timestamptz, valid_to timestamptz)");
        createItems(CODE + store);
        items.rows("code", "'a'", "'b'", "'c'");
        assertThat(publishBundle(TENANT)).containsExactly("inserted|3");
        String table = store.isEmpty() ? "shop_items_tbl" : "items";
        database.execute("update %1$s set valid_to = now() where code = 'a'; delete from %1$s where code = 'b'"
                .formatted(table));

        items.rows("code", "'a'", "'b'", "'c'", "'d'");
        assertThat(publishBundle(TENANT)).containsExactly("inserted|1", "skipped|3");
        assertThat(publishBundle(OTHER_TENANT)).containsExactly("inserted|4");
        assertThat(items.publish("insert_only")).as("a direct publish").isEqualTo("inserted 2, skipped 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "store: {table: items}", "publish: {body: batch.sql}", "publish: {body: table.sql}"})
    void storeWithoutHistoryIsPublishedOnceForEachTenant(String shape) {
        database.execute("create table items (tenant_id uuid, code text)");
        String body = """
                return query with added as (
                    insert into shop_items_tbl (tenant_id, code) select p_target_tenant_id, code from %s s
                    where dataset_id = p_dataset_id on conflict do nothing returning 1)
                select 'inserted', count(*) from added;
                """;
        new Project(modelDirectory)
                .file("batch.sql", body.formatted("{batch}"))
                .file("table.sql", body.formatted("dq_items_artefact_tbl"));
        createItems(CODE + "history: false\n" + shape);
        assertThat(publishBundle(TENANT)).as("an empty dataset does not count").isEmpty();
        items.rows("code", "'a'", "'b'");
        assertThat(publishBundle(TENANT)).containsExactly("inserted|2");
        database.execute("delete from " + (shape.startsWith("store") ? "items" : "shop_items_tbl"));
        assertThat(publishBundle(TENANT)).containsExactly("skipped|2");
        assertThat(publishBundle(OTHER_TENANT)).containsExactly("inserted|2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"columns: {code: text, up: {type: text, nullable: true, references: item}}", """
                columns: {id: {type: uuid, generated: true}, code: text, up_id: {type: uuid, nullable: true}}
                publish: {values: {up_id: {lookup: item.id, match: {code: staged.up}}}}
                """})
    void deletedParentFailsOnlyNewRows(String shape) {
        createItems(shape);
        items.rows("code, up", "'a', null", "'b', 'a'", "'c', 'a'");
        publishBundle(TENANT);
        database.execute("update shop_items_tbl set " + (shape.contains("up_id") ? "up_id" : "up")
                + " = null where code = 'c'; delete from shop_items_tbl where code in ('a', 'b')");
        assertThat(publishBundle(TENANT)).containsExactly("skipped|3");

        items.rows("code, up", "'a', null", "'d', 'a'");
        assertThatThrownBy(() -> publishBundle(TENANT)).hasMessageContaining("model.parent_valid");
    }

    @Test
    void deletedChildStaysDeletedAndNewChildArrives() {
        createItems(CODE + """
                publish: {also: [{entity: tag, each: {tag: "string_to_array(staged.up, ',')"}}]}
                ---
                {entity: tag, component: shop, key: [code, tag], columns: {code: text, tag: text}}
                """);
        items.rows("code, up", "'a', 'x'", "'b', 'x'", "'c', 'x'");
        publishBundle(TENANT);
        database.execute(
                "delete from shop_tags_tbl where code in ('a', 'b'); delete from shop_items_tbl where code = 'a'");
        items.rows("code, up", "'a', 'x,y'", "'b', 'x'", "'c', 'x,y'");
        publishBundle(TENANT);
        assertThat(database.rows("select code, tag from shop_tags_vw order by 1, 2"))
                .containsExactly("c|x", "c|y");
    }
}
