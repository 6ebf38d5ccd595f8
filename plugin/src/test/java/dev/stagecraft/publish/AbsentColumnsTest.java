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

/** A load that lacks an optional column changes no live value because of that. */
@Tag("sql")
class AbsentColumnsTest {
    private static final String ITEM = """
            entity: item
            component: shop
            key: code
            artefact: {columns: {code: text, name: text, iban: {type: text, nullable: true%s}}}
            """;
    private static final String COLUMNS = "columns: {code: text, name: text, iban: {type: text, nullable: true}}\n";
    private static final String TAGS = """
            columns: {code: text, name: text}
            publish: {also: [{entity: tag, each: {tag: "string_to_array(staged.iban, ',')"}}]}
            ---
            {entity: tag, component: shop, key: [code, tag], columns: {code: text, tag: text}}
            """;

    @TempDir
    Path modelDirectory;

    @AutoClose
    private final TestDatabase database = TestDatabase.fresh();

    /** Publishes items a and b, each with an iban. */
    private Staging publishItems(String model) {
        Project.of(modelDirectory, model).apply(database);
        Staging items = Staging.of(database, "items", "items");
        items.rows("code, name, iban", "'a', 'A', '1'", "'b', 'B', '2'").publish("upsert");
        return items;
    }

    private Staging loadWithoutIban(Staging items, String... rows) {
        database.execute("begin");
        items.rows("code, name", rows);
        database.execute("select dq_finish_load_fn(" + items.id() + ", 'items.csv', null, '{iban}'); commit");
        return items;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                COLUMNS,
                COLUMNS + "history: false\nstore: {table: items}",
                "columns: {code: text, name: text, iban: {type: varchar(5), nullable: true}}\nhistory: false\nstore: {table: items}",
                "columns: {code: text, name: text, iban: {type: integer, nullable: true}}"
            })
    void liveValueIsPreserved(String shape) {
        database.execute("create table items (tenant_id uuid, code text primary key, name text, iban varchar(5))");
        Staging items = publishItems(ITEM.formatted("") + shape);
        String live =
                "select code, name, iban from " + (shape.contains("store") ? "items" : "shop_items_vw") + " order by 1";
        assertThat(loadWithoutIban(items, "'a', 'A'", "'b', 'renamed'", "'c', 'C'")
                        .publish("replace_all"))
                .isEqualTo("inserted 1, skipped 1, updated 1");
        assertThat(database.rows(live)).containsExactly("a|A|1", "b|renamed|2", "c|C|null");

        database.execute("update dq_items_artefact_tbl set iban = '7' where code = 'a'");
        assertThat(items.publish("upsert")).as("a corrected row").isEqualTo("skipped 2, updated 1");
        items.rows("code, name, iban", "'b', 'renamed', null").publish("upsert");
        assertThat(database.rows(live)).containsExactly("a|A|7", "b|renamed|null", "c|C|null");
    }

    @Test
    void defaultAppliesToNewRowsAlone() {
        Staging items = publishItems(ITEM.formatted(", default: none") + COLUMNS);
        loadWithoutIban(items, "'a', 'renamed'", "'c', 'C'").publish("upsert");
        assertThat(database.rows("select iban from shop_items_vw order by code"))
                .containsExactly("1", "2", "none");
    }

    @Test
    void childsLiveValueIsPreserved() {
        Staging items = publishItems(ITEM.formatted("") + """
                columns: {code: text}
                publish: {also: [{entity: account}]}
                ---
                entity: account
                component: shop
                key: code
                """ + COLUMNS);
        assertThat(loadWithoutIban(items, "'a', 'renamed'").publish("upsert")).isEqualTo("skipped 1, updated 1");
        assertThat(database.rows("select name, iban from shop_accounts_vw order by code"))
                .containsExactly("renamed|1", "B|2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                COLUMNS + "publish: {values: {iban: {sql: upper(staged.iban)}}}",
                COLUMNS + "unique: [[name, iban]]",
                COLUMNS + "checks: [name <> iban]",
                COLUMNS + """
                        publish: {also: [{entity: account, values: {number: {lookup: item.iban, match: {code: staged.code}}}}]}
                        ---
                        {entity: account, component: shop, key: code, columns: {code: text, number: {type: text, nullable: true}}}
                        """,
                TAGS
            })
    void changeOfDerivedValueIsRefused(String shape) {
        Staging items = publishItems(ITEM.formatted("") + shape);
        loadWithoutIban(items, "'a', 'A'");
        String message = "dataset \"items\" was loaded without \"iban\", so publishing it would";
        assertThatThrownBy(() -> items.publish("upsert"))
                .hasMessageContaining(message)
                .hasMessageContaining("the live row \"a");
        assertThat(database.value("select rule, observed from dq_validate_dataset_fn(%s, '%s') where status <> 'passed'"
                        .formatted(items.id(), TENANT)))
                .startsWith("model.publishable|" + message);

        database.execute("update dq_items_artefact_tbl set iban = '7'");
        assertThat(items.publish("upsert")).as("a corrected row").containsAnyOf("updated", "inserted");
        assertThat(loadWithoutIban(items, "'c', 'C'").publish("replace_all"))
                .as("no row that stays loses a value")
                .contains("deleted", "inserted");
    }
}
