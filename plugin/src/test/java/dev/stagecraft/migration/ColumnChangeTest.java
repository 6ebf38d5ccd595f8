package dev.stagecraft.migration;

import static dev.stagecraft.migration.Evolving.LOSSY;
import static dev.stagecraft.migration.Evolving.PLAIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Columns and constraints change under a store with live and closed rows. */
@Tag("sql")
class ColumnChangeTest {
    private static final String ITEM = "entity: item\ncomponent: shop\nkey: code\nartefact: true\n";
    private static final String FIRST = "code: varchar(3), name: text, price: {type: 'numeric(5,2)', nullable: true}";
    private static final String PAST =
            "select version, valid_from, valid_to, dq_dataset_id, dq_written_by from shop_items_tbl order by 2, 3";

    private Evolving shop;
    private TestDatabase database;
    private Staging items;
    private List<String> past;

    private static String item(String columns) {
        return ITEM + "columns: {" + columns + "}\n";
    }

    /** Both closed rows have one name, and one has no price. */
    @BeforeEach
    void publishTwoVersions(@TempDir Path folder) {
        shop = new Evolving(folder);
        shop.migrate(item(FIRST) + "---\n{dataset: items, entity: item}");
        shop.project.file("model.yaml", "").file("items.yaml", "{dataset: items, entity: item}");
        database = shop.database();
        items = new Staging(database, "items", "items");
        items.rows("code, name, price", "'A', 'old', null", "'B', 'old', -1").publish("upsert");
        items.rows("code, name, price", "'A', 'apple', 1.25", "'B', 'bean', 2").publish("upsert");
        past = database.rows(PAST);
    }

    @AfterEach
    void close() {
        shop.close();
    }

    private List<String> stored(String columns) {
        return database.rows("select " + columns + " from shop_items_tbl order by version, 1");
    }

    @Test
    void anAddedColumnIsFilledByARepublishWithNewVersions() {
        shop.migrate(item(FIRST + ", colour: {type: text, nullable: true}"));

        assertThat(database.rows(PAST)).isEqualTo(past);
        assertThat(items.publish("upsert")).isEqualTo("skipped 2");
        assertThat(items.rows("code, name, price, colour", "'A', 'apple', 1.25, 'red'")
                        .publish("upsert"))
                .isEqualTo("updated 1");
        assertThat(stored("code, name, colour"))
                .containsExactly("A|old|null", "B|old|null", "A|apple|null", "B|bean|null", "A|apple|red");
        shop.assertLikeFresh();
    }

    @Test
    void newRequiredColumnsFillEveryVersionAndAddNone() {
        shop.migrate(item("id: {type: uuid, generated: true}, stock: {type: integer, default: 7}, " + FIRST
                + ", lot: {type: double precision, default_sql: random()}"));

        assertThat(database.rows(PAST)).isEqualTo(past);
        assertThat(database.rows(
                        "select count(distinct id), count(distinct lot), min(stock) from shop_items_tbl group by code"))
                .containsExactly("1|1|7", "1|1|7");
        database.execute("delete from shop_items_tbl where code = 'A'");
        assertThat(stored("code")).hasSize(4);
        shop.assertLikeFresh();
    }

    @Test
    void aRenamedKeyKeepsItsValuesAndItsIndexes() {
        String indexes = "select indexrelid from pg_index where indrelid = 'shop_items_tbl'::regclass order by 1";
        String tail = "name: text, price: {type: 'numeric(5,2)', nullable: true}";
        shop.migrate(item(FIRST) + "indexes: [[name]]\nchecks: [\"name <> ''\"]");
        List<String> before = database.rows(indexes);
        String renamed = item("sku: {type: varchar(3), renamed_from: code}, "
                                + tail.replace("name: text", "Order: {type: text, renamed_from: name}"))
                        .replace("key: code", "key: sku")
                + "indexes: [[Order]]\nchecks: ['\"Order\" <> ''''']";

        assertThat(shop.migrate(renamed)).doesNotContain("drop constraint", "drop index");

        assertThat(stored("sku, \"Order\"")).containsExactly("A|old", "B|old", "A|apple", "B|bean");
        assertThat(database.rows(indexes)).isEqualTo(before);
        assertThat(items.publish("upsert")).isEqualTo("skipped 2");
        shop.assertLikeFresh();
    }

    @Test
    void aRetypedKeyKeepsItsHistoryGoing() {
        shop.migrate(item(FIRST.replace("varchar(3)", "text")));
        database.execute("update shop_items_vw set name = 'pear' where code = 'A'");
        assertThat(stored("code, version")).containsExactly("A|1", "B|1", "A|2", "B|2", "A|3");
        shop.assertLikeFresh();
    }

    @Test
    void aSpentRenameIsHarmlessEvenWhenTheOldNameReturns() {
        String renamed = FIRST.replace("name: text", "title: {type: text, renamed_from: name}");
        shop.migrate(item(renamed));
        assertThat(shop.write(PLAIN)).isEmpty();
        shop.migrate(item(renamed + ", name: {type: text, default: new}"));
        shop.migrate(item(renamed + ", name: {type: text, default: newer}"));

        assertThat(stored("title, name")).containsExactly("old|new", "old|new", "apple|new", "bean|new");
        shop.assertLikeFresh();
    }

    @Test
    void twoColumnsSwapNames() {
        shop.migrate(item(FIRST) + "indexes: [[name], [price]]");
        shop.migrate(item("code: varchar(3), price: {type: text, renamed_from: name},"
                        + " name: {type: 'numeric(5,2)', nullable: true, renamed_from: price}")
                + "indexes: [[name], [price]]");

        assertThat(stored("code, price, name"))
                .containsExactly("A|old|null", "B|old|-1.00", "A|apple|1.25", "B|bean|2.00");
        shop.assertLikeFresh();
    }

    @Test
    void aSwapThatChangesNoFileMovesTheValues(@TempDir Path folder) {
        try (Evolving other = new Evolving(folder)) {
            String dataset = "---\n{dataset: items, entity: item}";
            other.migrate(item("code: text, a: text, b: text") + dataset);
            new Staging(other.database(), "items", "items")
                    .rows("code, a, b", "'k', 'x', 'y'")
                    .publish("upsert");
            other.migrate(
                    item("code: text, a: {type: text, renamed_from: b}, b: {type: text, renamed_from: a}") + dataset);

            assertThat(other.database().rows("select a, b from shop_items_vw")).containsExactly("y|x");
            other.assertLikeFresh();
        }
    }

    @Test
    void widenedTypesKeepTheirChecksAndDefaults() {
        String checks = "checks: [\"code <> ''\", price < 900]";
        shop.migrate(
                item(FIRST + ", unit: {type: varchar(2), default: kg}, weight: {type: real, default: 0.1}") + checks);
        shop.migrate(item("code: text, name: text, price: {type: 'numeric(9,3)', nullable: true},"
                        + " unit: {type: text, default: kg}, weight: {type: double precision, default: 0.1}")
                + checks);

        assertThat(database.rows(PAST)).isEqualTo(past);
        assertThat(items.rows("code, name, price", "'A', 'apple', 1.25", "'LONG', 'lime', 1.125")
                        .publish("upsert"))
                .isEqualTo("inserted 1, skipped 1");
        shop.assertLikeFresh();
    }

    @Test
    void newConstraintsBindLiveRowsAndLeaveClosedOnes() {
        String strict = item("code: varchar(3), name: {type: text, unique: true}, price: 'numeric(5,2)'")
                + "checks: [price > 0]";
        shop.migrate(strict);

        assertThat(stored("code, name, price")).startsWith("A|old|null", "B|old|-1.00");
        Map.of("price = null", "dq_required_", "price = 0", "_ck", "name = 'bean'", "_uq")
                .forEach((change, constraint) -> assertThatThrownBy(
                                () -> database.execute("update shop_items_tbl set " + change + " where code = 'A'"))
                        .hasMessageContaining(constraint));
        assertThat(items.rows("code, name, price", "'A', 'bean', 1", "'B', 'apple', 2")
                        .publish("upsert"))
                .isEqualTo("updated 2");
        shop.assertLikeFresh(Catalog.OF_LIVE_ROWS);

        shop.migrate(item(FIRST.replace("price: {", "cost: {renamed_from: price, ")));
        shop.assertLikeFresh();
    }

    @Test
    void aLiveNullStopsTheMigrationUntilItIsMended() {
        database.execute("update shop_items_tbl set price = null where code = 'A'");
        String sql = shop.model(item("code: varchar(3), name: text, price: 'numeric(5,2)'"))
                .next(PLAIN);

        assertThatThrownBy(() -> database.execute(sql))
                .hasMessageContaining(
                        "column price of shop_items_tbl becomes required, but is null in 1 of its live rows");
        items.publish("upsert");
        database.execute(sql);
    }

    @Test
    void aConfirmedDropTakesTheColumnAndNoRow() {
        shop.migrate(item(FIRST) + "indexes: [[price]]\nchecks: [price < 900]");

        assertThat(shop.model(item("code: varchar(3), name: text")).migrate(LOSSY))
                .contains("-- Confirmed: column 'price' is gone: its values in public.shop_items_tbl will be lost.");

        assertThat(database.rows(PAST)).isEqualTo(past);
        assertThat(items.publish("upsert")).isEqualTo("skipped 2");
        shop.assertLikeFresh();
    }

    @Test
    void aConfirmedNarrowingRoundsButCutsNoText() {
        shop.model(item(FIRST.replace("5,2", "5,1"))).migrate(LOSSY);
        assertThat(stored("price")).endsWith("1.3", "2.0");
        shop.assertLikeFresh();

        String sql = shop.model(item(FIRST.replace("5,2", "5,1").replace("name: text", "name: varchar(4)")))
                .next(LOSSY);
        assertThatThrownBy(() -> database.execute(sql)).hasMessageContaining("value too long");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            timestamp   | 2025-03-01 10:00     | timestamptz   | 2025-03-01 10:00+00
            text        | 2025-03-01 10:00     | timestamptz   | 2025-03-01 10:00+00
            date[]      | {2025-03-01}         | timestamptz[] | {2025-03-01 00:00+00}
            timestamptz | 2025-03-01 20:00+00  | date          | 2025-03-01
            timestamptz | 2025-03-01 20:00+00  | time          | 20:00
            """)
    void aTimeWithNoZoneIsUtcInAnySession(String from, String value, String to, String expected) {
        shop.migrate(item(FIRST + ", seen: {type: '%s', default: '%s'}".formatted(from, value)));
        database.execute("set timezone = 'Asia/Tokyo'");
        shop.model(item(FIRST + ", seen: {type: '%s', nullable: true}".formatted(to)))
                .migrate(LOSSY);

        assertThat(stored("seen = '" + expected + "'")).containsOnly("t");
    }

    @Test
    void theUsersSqlSplitsAColumnWithNoNewVersion() {
        shop.model(item("code: varchar(3), initial: text, price: {type: 'numeric(5,2)', nullable: true}"))
                .migrate(shop.using("""
                        update shop_items_tbl set initial = left(name, 1);  -- every version
                        select count(*) from shop_items_tbl;
                        update dq_items_artefact_tbl set initial = left(name, 1)""", true));

        assertThat(stored("initial")).containsExactly("o", "o", "a", "b");
        assertThat(database.rows(PAST)).isEqualTo(past);
        shop.assertLikeFresh();
    }

    @Test
    void theUsersSqlLeadsToANewKey() {
        shop.model(item(FIRST + ", shelf: integer").replace("key: code", "key: [code, shelf]"))
                .migrate(shop.using(
                        "update shop_items_tbl set shelf = 1; update dq_items_artefact_tbl set shelf = 2;", false));

        assertThat(items.publish("upsert")).isEqualTo("inserted 2");
        shop.assertLikeFresh();
    }

    @Test
    void aKeyThatOnlyPastVersionsHaveCountsOnFromTheLast() {
        database.execute("insert into shop_items_tbl (tenant_id, code, name, price) values ('" + Project.TENANT
                + "', 'Z', 'z', 1)");
        List.of("price = 2", "name = 'y'")
                .forEach(change -> database.execute("update shop_items_tbl set " + change + " where code = 'Z'"));
        shop.model(item(FIRST + ", shelf: text").replace("key: code", "key: [code, shelf]"))
                .migrate(shop.using(
                        "update shop_items_tbl set shelf = coalesce(name, ''); delete from dq_items_artefact_tbl;",
                        false));

        items.rows("code, shelf, name, price", "'Z', 'z', 'z', 3").publish("upsert");
        assertThat(database.rows("select version from shop_items_tbl where shelf = 'z' order by 1"))
                .containsExactly("1", "2", "3");
    }

    @Test
    void historyAndTenantAreSwitchedOffAndOnAgain() {
        String required = item("code: varchar(3), name: text, price: 'numeric(5,2)'");
        shop.migrate(required);
        shop.model(required + "history: false\ntenant: false").migrate(shop.using("", true));
        assertThat(database.rows("select code, name from shop_items_tbl order by 1"))
                .containsExactly("A|apple", "B|bean");
        shop.assertLikeFresh();

        shop.model(required)
                .migrate(shop.using(
                        "update shop_items_tbl set version = 1, valid_from = now(), tenant_id = '" + Project.TENANT
                                + "'",
                        false));
        assertThat(items.rows("code, name, price", "'A', 'apple', 3", "'B', 'bean', 2")
                        .publish("upsert"))
                .isEqualTo("skipped 1, updated 1");
        shop.assertLikeFresh();
    }

    @Test
    void descriptionsComeAndGo() {
        shop.migrate(item(FIRST.replace("name: text", "name: {type: text, description: \"It's ${a} $$\\n---\\nname\"}"))
                + "description: Items");
        shop.assertLikeFresh();
        shop.migrate(item(FIRST));
        shop.assertLikeFresh();
    }

    @Test
    void aUsersViewsOutlastChangesToColumnsThatTheyDoNotRead() {
        database.execute("""
                create view labels with (security_barrier) as
                select v.code, v.name collate "C", a.dq_row_id from shop_items_vw v join dq_items_artefact_vw a using (code);
                create view apples as select * from shop_items_vw where name = 'apple' with check option;
                create view first_label as select min(name) from labels""");
        String views = "select oid, reloptions from pg_class where relname in ('labels', 'apples') order by 1";
        List<String> before = database.rows(views);
        shop.migrate(item("size: {type: integer, default: 1}, " + FIRST));

        assertThat(database.rows(views)).isEqualTo(before);
        assertThat(database.value("select min, price from first_label, apples")).isEqualTo("apple|1.25");

        shop.model(item("size: {type: integer, default: 1}, " + FIRST + ", label: {type: text, nullable: true}"));
        assertThatThrownBy(
                        () -> shop.migrate(shop.using("update shop_items_tbl set label = (table first_label)", false)))
                .hasMessageContaining("view labels cannot be read");
    }

    @ParameterizedTest
    @ValueSource(strings = {"shop_items_tbl", "shop_items_vw", "dq_items_artefact_tbl"})
    void aUsersViewIsNamedAndNothingChanges(String source) {
        database.execute("create view price_list as select code, price from " + source);
        List<String> before = Catalog.EXACT.of(database);
        Map<String, String> files = shop.files();
        for (String model : List.of(item("code: varchar(3), name: text"), item(FIRST.replace("5,2", "9,2")), "")) {
            shop.project.file("items.yaml", "");
            Path written = shop.model(model).write(LOSSY).orElseThrow();

            assertThatThrownBy(() -> database.execute(Evolving.read(written))).hasMessageContaining("view price_list");
            assertThat(Catalog.EXACT.of(database)).isEqualTo(before);
            assertThat(written.toFile().delete()).isTrue();
            files.forEach(new Project(shop.migrations.folder())::file);
        }
    }
}
