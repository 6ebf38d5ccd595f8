package dev.stagecraft.publish;

import static dev.stagecraft.testing.Project.TENANT;
import static org.assertj.core.api.Assertions.assertThat;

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

/** A staged row claims an equal live row that has no dataset. */
@Tag("sql")
class ClaimTest {
    private static final String ITEM = """
            entity: item
            component: shop
            key: code
            columns: {code: text, name: text}
            artefact: true
            """;

    @TempDir
    Path modelDirectory;

    @AutoClose
    private final TestDatabase database = TestDatabase.fresh();

    /** Inserts items a and b by plain SQL, and stages equal rows. */
    private Staging stageLiveRows(String modelSuffix) {
        Project.of(modelDirectory, ITEM + modelSuffix).apply(database);
        database.execute(
                "insert into shop_items_tbl (tenant_id, code, name) values ('%1$s', 'a', 'A'), ('%1$s', 'b', 'B')"
                        .formatted(TENANT));
        return Staging.of(database, "items", "items").rows("code, name", "'a', 'A'", "'b', 'B'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "history: false"})
    void replaceAllClosesClaimedRow(String modelSuffix) {
        Staging items = stageLiveRows(modelSuffix);
        assertThat(items.publish("upsert")).isEqualTo("skipped 2");
        assertThat(database.value("select count(*), count(dq_dataset_id) from shop_items_tbl"))
                .isEqualTo("2|2");
        assertThat(items.rows("code, name", "'a', 'A'").publish("replace_all")).isEqualTo("deleted 1, skipped 1");
    }

    @Test
    void rowOfAnotherDatasetIsNeitherClaimedNorWritten() {
        stageLiveRows("").publish("replace_all");
        String rowVersions = "select xmin, version, dq_dataset_id from shop_items_tbl order by code";
        var expected = database.rows(rowVersions);
        Staging other = Staging.of(database, "other", "items").rows("code, name", "'a', 'A'");
        assertThat(other.publish("replace_all")).isEqualTo("skipped 1");
        assertThat(database.rows(rowVersions)).isEqualTo(expected);
    }

    @Test
    void insertOnlyDryRunAndRejectedRowClaimNothing() {
        Staging items = stageLiveRows("rules: {known: {type: check, expression: code = 'a'}}");
        items.publish(TENANT, "insert_only", "{\"on_invalid\": \"skip\"}");
        items.publish(TENANT, "upsert", "{\"on_invalid\": \"skip\", \"dry_run\": true}");
        String claimed = "select code from shop_items_tbl where dq_dataset_id is not null";
        assertThat(database.rows(claimed)).isEmpty();
        items.publish(TENANT, "upsert", "{\"on_invalid\": \"skip\"}");
        assertThat(database.rows(claimed)).containsExactly("a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"code: text", "id: {type: bigint, generated: true}, code: text"})
    void rowInsertedAgainInExistingTableIsClaimed(String columns) {
        database.execute("create table items (id bigserial primary key, tenant_id uuid, code text)");
        Project.of(modelDirectory, """
                        {entity: item, component: shop, key: code, columns: {%s}, artefact: true, history: false, store: {table: items}}
                        """.formatted(columns)).apply(database);
        Staging items = Staging.of(database, "items", "items").rows("code", "'a'", "'b'");
        items.publish("upsert");
        database.execute("delete from items where code = 'b'");
        database.execute("insert into items (tenant_id, code) values ('" + TENANT + "', 'b')");
        assertThat(items.publish("upsert")).isEqualTo("skipped 2");
        assertThat(items.rows("code", "'a'").publish("replace_all")).isEqualTo("deleted 1, skipped 1");
    }

    @Test
    void claimedChildIsClosedWhenNoLongerFed() {
        Staging items = stageLiveRows("""
                publish: {also: [{entity: tag, values: {tag: {sql: staged.name}}}]}
                ---
                {entity: tag, component: shop, key: [code, tag], columns: {code: {type: text, references: item}, tag: text}}
                """);
        database.execute(
                "insert into shop_tags_tbl (tenant_id, code, tag) values ('%1$s', 'a', 'A'), ('%1$s', 'a', 'manual')"
                        .formatted(TENANT));
        assertThat(items.publish("upsert")).isEqualTo("inserted 1, skipped 3");
        items.rows("code, name", "'a', 'renamed'").publish("upsert");
        assertThat(database.rows("select tag from shop_tags_vw where code = 'a' order by 1"))
                .containsExactly("manual", "renamed");
    }
}
