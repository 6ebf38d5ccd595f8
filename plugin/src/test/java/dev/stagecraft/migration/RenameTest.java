package dev.stagecraft.migration;

import static dev.stagecraft.migration.Evolving.LOSSY;
import static dev.stagecraft.migration.Evolving.PLAIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A new plural or component renames an entity's objects, and keeps all that hangs on them. */
@Tag("sql")
class RenameTest {
    private static final String MODELS = """
            {entity: item, component: shop, plural: items, key: code, artefact: true, checks: [price > 0], indexes: [[price]],
             columns: {code: text, price: integer, name: {type: text, unique: true}, maker: {type: text, references: maker}},
             rules: {cheap: {type: between, column: price, max: 5}}}
            ---
            {entity: maker, component: base, key: code, columns: {code: text}}
            ---
            {entity: offer, component: sales, key: item, columns: {item: {type: text, references: item}}, artefact: true}
            ---
            {dataset: stock, entity: item, file: stock.csv}
            """;
    private static final String MAY_USE = """
            select has_table_privilege('%1$s', 'dq_%3$s_artefact_tbl', 'select'), has_table_privilege('%1$s', 'dq_%3$s_artefact_vw', 'select'),
                   has_function_privilege('%1$s', '%2$s_%3$s_validate_fn'::regproc, 'execute'),
                   has_function_privilege('%1$s', '%2$s_publish_%3$s_from_dq_fn'::regproc, 'execute')""";

    private Evolving shop;

    @BeforeEach
    void create(@TempDir Path folder) {
        shop = new Evolving(folder);
        shop.project.file("stock.csv", "code,price,name,maker\nS,1,Seed,m\n");
    }

    @AfterEach
    void drop() {
        shop.close();
    }

    private void grant(String component, String role) {
        shop.project.file("stagecraft.yaml", "grants: {%s: [%s]}".formatted(component, role));
    }

    @ParameterizedTest
    @CsvSource({
        "shop, goods, rename_shop",
        "depot, items, rename_depot",
        "depot, goods, rename_depot",
        "sales, items, rename_sales"
    })
    void rowsHistoryOverridesViewsAndGrantsFollow(String component, String plural, String role) {
        grant("shop", "rename_shop");
        shop.migrate(MODELS);
        TestDatabase database = shop.database();
        Staging stock = new Staging(database, "stock", "items");
        database.execute("""
                insert into base_makers_tbl (tenant_id, code) values ('%1$s', 'm');
                select dq_rule_override_fn('items', 'cheap', p_severity => 'warning');
                create view mine as select l.code, l.price, a.dq_broken_rules from shop_items_vw l join dq_items_artefact_vw a using (code);
                grant select on shop_items_vw to public""".formatted(Project.TENANT));
        stock.rows("code, price, name, maker", "'A', 1, 'a', 'm'").publish("upsert");
        stock.rows("code, price, name, maker", "'A', 9, 'a', 'm'").publish("upsert");
        database.execute("insert into sales_offers_tbl (tenant_id, item) values ('%s', 'A')".formatted(Project.TENANT));

        grant(component, role);
        shop.migrate(MODELS.replace("shop, plural: items", component + ", plural: " + plural));

        String store = component + "_" + plural;
        assertThat(database.rows("select version, price from " + store + "_tbl order by 1"))
                .containsExactly("1|1", "2|9");
        assertThat(database.rows("select * from mine")).containsExactly("A|9|{cheap}");
        assertThat(stock.publish("replace_all")).isEqualTo("skipped 1");
        assertThatThrownBy(() -> database.execute("delete from " + store + "_tbl"))
                .hasMessageContaining("sales_offers_tbl");
        assertThat(database.value(MAY_USE.formatted(role, component, plural))).isEqualTo("t|t|t|t");
        assertThat(database.value(MAY_USE.formatted("rename_shop", component, plural)))
                .isEqualTo(component.equals("shop") ? "t|t|t|t" : "f|f|f|f");
        assertThat(database.value("select has_table_privilege('public', '" + store + "_vw', 'select')"))
                .isEqualTo("t");

        database.execute("drop view mine; revoke all on %s_vw from public; select dq_rule_override_fn('%s', 'cheap')"
                .formatted(store, plural));
        shop.assertLikeFresh();
    }

    @Test
    void aLedgerAndATerminalTableFollowAlongWithAChangedColumn() {
        String models = """
                {entity: tag, component: shop, key: name, tenant: false, history: false, store: {table: tags}, artefact: true, columns: {name: text}}
                ---
                {entity: note, component: dq, key: id, artefact: {terminal: true}, columns: {id: integer, body: text}}
                """;

        shop.database().execute("create table tags (name text primary key)");
        shop.migrate(models);
        Staging.of(shop.database(), "tags", "tags").rows("name", "'a'", "'b'").publish("upsert");
        Staging.of(shop.database(), "notes", "notes").rows("id, body", "1, 'kept'");

        shop.migrate(models.replace("component: shop", "component: depot, plural: labels")
                .replace("component: dq", "component: dq, plural: memos")
                .replace("body: text", "words: {type: text, renamed_from: body}"));

        assertThat(new Staging(shop.database(), "tags", "labels")
                        .rows("name", "'a'")
                        .publish("replace_all"))
                .isEqualTo("deleted 1, skipped 1");
        assertThat(shop.database().rows("select words from dq_memos_artefact_tbl"))
                .containsExactly("kept");
    }

    @Test
    void aNameIsFreedInOneMigrationAndTakenInTheNext() {
        shop.model(MODELS).write(PLAIN);
        shop.model(MODELS.replace("plural: items", "plural: goods")
                .replace("component: sales", "component: sales, plural: items"));

        assertThat(shop.refusal(LOSSY))
                .contains(
                        "dq_offers_artefact_tbl cannot be renamed to public.dq_items_artefact_tbl",
                        "take it in the next");
    }
}
