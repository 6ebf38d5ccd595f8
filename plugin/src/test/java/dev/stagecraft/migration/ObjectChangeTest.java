package dev.stagecraft.migration;

import static dev.stagecraft.migration.Evolving.LOSSY;
import static dev.stagecraft.migration.Evolving.PLAIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Entities, rules, mappings, datasets and grants change, and the functions, views and registry rows follow. */
@Tag("sql")
class ObjectChangeTest {
    private static final String ITEM =
            "entity: item\ncomponent: shop\nkey: code\nartefact: true\ncolumns: {code: text, name: text}\n";
    private static final String WIDER = ITEM.replace("name: text", "name: text, note: {type: text, nullable: true}");
    private static final String ORDER =
            "---\nentity: order\ncomponent: sales\nkey: id\nartefact: true\ncolumns: {id: integer, item: %s}\n";
    private static final String SEEDED = "---\n{dataset: items, entity: item, file: items.csv}\n";

    private Evolving shop;
    private TestDatabase database;

    @BeforeEach
    void start(@TempDir Path folder) {
        shop = new Evolving(folder);
        database = shop.database();
    }

    @AfterEach
    void close() {
        shop.close();
    }

    private Staging items() {
        return new Staging(database, "items", "items");
    }

    @Test
    void theMigrationsAloneGiveAWorkingDatabaseAndFollowTheSeeds() {
        shop.project.file("items.csv", "code,name\nA,${apple}\nB,\n");
        shop.migrate(ITEM.replace("name: text", "name: {type: text, nullable: true}") + SEEDED);
        assertThat(database.rows("select name from dq_items_artefact_tbl order by code"))
                .containsExactly("${apple}", "null");

        shop.project.file("items.csv", "code,name\nA,${apple}\nB,bean\n");
        shop.migrate(ITEM + SEEDED);
        assertThat(items().publish("upsert")).isEqualTo("inserted 2");
        shop.assertLikeFresh();

        items().rows("code, name", "'C', 'loaded'");
        shop.migrate(WIDER + SEEDED);
        assertThat(database.rows("select name from dq_items_artefact_tbl")).containsExactly("loaded");
    }

    @Test
    void placeholdersInTheUsersSqlReachTheServerAsTheyAre() {
        shop.project.file(
                "body.sql", "-- ${comment}\nraise notice '$~{ ${x}';\nreturn query select '${done}', 1::bigint;");
        shop.migrate(ITEM.replace("name: text", "name: {type: text, default_sql: \"'${a' || '}'\"}")
                + "checks: [\"code <> '${code}'\"]\npublish: {body: body.sql}\n---\n{dataset: items, entity: item}");

        assertThat(items().rows("code", "'A'").publish("upsert")).isEqualTo("${done} 1");
        assertThat(database.value("select name from dq_items_artefact_tbl")).isEqualTo("${a}");
        shop.assertLikeFresh();
    }

    @Test
    void changedRulesKeepTheirOverrides() {
        String rules = ITEM + "rules:\n  short: {type: length, column: name, max: %d}\n";
        shop.migrate(rules.formatted(3));
        database.execute("select dq_rule_override_fn('items', 'short', p_severity => 'info')");

        assertThat(shop.migrate(rules.formatted(5))).doesNotContain("create table", "alter table", "drop ");

        assertThat(database.value("select severity, sql from dq_validation_rules_tbl where rule = 'short'"))
                .startsWith("info|")
                .contains("5");
    }

    @Test
    void recreatedViewsAndFunctionsKeepTheirOwnersAndGrants() {
        shop.project.file("stagecraft.yaml", "grants: {shop: [migrate_clerk]}");
        shop.migrate(ITEM);
        database.execute("""
                create role migrate_owner; create role migrate_auditor; create role migrate_stranger;
                alter view shop_items_vw owner to migrate_owner;
                grant select (code) on shop_items_vw to migrate_auditor;
                grant select on dq_items_artefact_vw to migrate_auditor with grant option;
                grant execute on function shop_publish_items_from_dq_fn, shop_items_changes_fn to migrate_auditor;
                alter default privileges grant select on tables to migrate_stranger""");

        shop.migrate(WIDER + "publish: {function: load_items}");

        assertThat(database.rows("select proname from pg_proc where proname ~ 'publish_items|load_items'"))
                .containsExactly("load_items");
        assertThat(database.value("select viewowner from pg_views where viewname = 'shop_items_vw'"))
                .isEqualTo("migrate_owner");
        assertThat(database.rows("""
                        select role, has_column_privilege(role, 'shop_items_vw', 'code', 'select'),
                               has_table_privilege(role, 'shop_items_vw', 'select'),
                               has_table_privilege(role, 'dq_items_artefact_vw', 'select'),
                               has_table_privilege(role, 'dq_items_artefact_vw', 'select with grant option'),
                               has_function_privilege(role, 'load_items'::regproc, 'execute'),
                               has_function_privilege(role, 'shop_items_changes_fn'::regproc, 'execute')
                        from unnest('{migrate_auditor, migrate_clerk, migrate_stranger}'::name[]) role"""))
                .containsExactly(
                        "migrate_auditor|t|f|t|t|t|t", "migrate_clerk|f|f|t|f|t|f", "migrate_stranger|f|f|f|f|f|f");
    }

    @Test
    void aRoleThatLeavesTheModelGetsNothingBack() {
        shop.project.file("stagecraft.yaml", "grants: {shop: [migrate_leaver]}");
        shop.migrate(ITEM);
        shop.project.file("stagecraft.yaml", "");
        shop.migrate(WIDER + "publish: {function: load_items}");

        shop.assertLikeFresh();
    }

    @Test
    void aNewSignatureLeavesNoOldOverloadAndSparesTheUsersOwn() {
        String function = """
                <#ftl attributes={"scope": "project", "path": "create/greet.sql", "entry": "create"}>
                create or replace function public.greet(%s) returns text language sql
                begin atomic select case when true then 'hello' end; end;
                select 1;""";
        shop.template("greet.ftl", function.formatted("p_name varchar(9) default 'a, b'"));
        shop.migrate(ITEM);
        database.execute("""
                create role migrate_greeter;
                revoke all on function greet from public;
                grant execute on function greet to migrate_greeter;
                create function greet(boolean) returns text return 'mine'""");

        shop.template("greet.ftl", function.formatted("p_name text, p_times integer[] = array[1, 2]"));
        shop.migrate(PLAIN);

        assertThat(database.rows("""
                        select oid::regprocedure::text, has_function_privilege('migrate_greeter', oid, 'execute'),
                               has_function_privilege('public', oid, 'execute')
                        from pg_proc where proname = 'greet' order by 1""")).containsExactly("greet(boolean)|t|t", "greet(text,integer[])|t|f");
    }

    @Test
    void mappingsComeAndGo() {
        String tag =
                "---\nentity: tag\ncomponent: shop\nkey: [code, tag]\ncolumns: {code: {type: text, references: item}, tag: text}\n";
        String mapped = ITEM
                + "publish:\n  params: {suffix: {type: text, default: '!'}}\n  values: {name: {sql: staged.name || params.suffix}}\n"
                + "  also: [{entity: tag, each: {tag: \"string_to_array(staged.name, ' ')\"}}]\n";
        String dataset = "---\n{dataset: items, entity: item}\n";
        shop.migrate(ITEM + dataset);
        items().rows("code, name", "'A', 'red apple'").publish("upsert");

        shop.migrate(mapped + tag + dataset);
        assertThat(items().publish("upsert")).isEqualTo("inserted 2, updated 1");
        shop.assertLikeFresh();

        shop.model(ITEM + dataset).migrate(LOSSY);
        assertThat(items().publish("upsert")).isEqualTo("updated 1");
        shop.assertLikeFresh();
    }

    @Test
    void aNewReferenceBindsTheRowsThatAreThereAndAnOldOneLeavesNoGuard() {
        shop.migrate(ITEM + ORDER.formatted("text"));
        database.execute(
                "insert into sales_orders_tbl (tenant_id, id, item) values ('" + Project.TENANT + "', 1, 'A')");
        String sql = shop.model(ITEM + ORDER.formatted("{type: text, references: item}"))
                .next(PLAIN);

        assertThatThrownBy(() -> database.execute(sql)).hasMessageContaining("sales_orders_tbl.item refers to \"A\"");
        database.execute(
                "insert into shop_items_tbl (tenant_id, code, name) values ('" + Project.TENANT + "', 'A', 'apple')");
        database.execute(sql);
        shop.assertLikeFresh();

        shop.migrate(ITEM + ORDER.formatted("text"));
        shop.assertLikeFresh();
    }

    @Test
    void whatIsGoneLeavesTheRegistryAndCanComeBack() {
        shop.project.file("items.csv", "code,name\nA,apple\n");
        String all = ITEM + SEEDED + ORDER.formatted("{type: text, references: item}")
                + "---\n{dataset: orders, entity: order, depends_on: [items]}\n---\n{bundle: all, datasets: [items, orders]}";
        shop.migrate(all);
        items().publish("upsert");
        Staging.of(database, "by.hand", "orders").rows("id, item", "1, 'A'").publish("upsert");

        shop.model(ITEM).migrate(LOSSY);
        assertThat(database.value("select (select count(*) from dq_items_artefact_tbl), count(*) from shop_items_vw"))
                .isEqualTo("0|1");
        shop.assertLikeFresh();

        shop.migrate(all);
        assertThat(items().publish("upsert")).isEqualTo("skipped 1");
        shop.assertLikeFresh();
    }

    @Test
    void anEntityOptsInAndOutAndChangesItsName() {
        String unstaged = ITEM.replace("artefact: true\n", "");
        shop.migrate(unstaged);
        shop.migrate(ITEM);
        shop.assertLikeFresh();
        shop.model(unstaged.replace("entity: item", "entity: article\nplural: items"))
                .migrate(LOSSY);
        shop.assertLikeFresh();
    }

    @Test
    void grantsFollowTheEntityWhenAnotherTakesItsFunctionsName() {
        shop.project.file("stagecraft.yaml", "grants: {shop: [migrate_shop], sales: [migrate_sales]}");
        String both = ITEM + "publish: {function: %s}\n" + ORDER.formatted("text") + "publish: {function: %s}\n";
        shop.migrate(both.formatted("one", "two"));
        shop.migrate(both.formatted("two", "one"));

        shop.assertLikeFresh();
    }

    @Test
    void anExistingTablesLedgerFollowsItsKey() {
        database.execute("create table legacy (code text primary key, name text)");
        String existing =
                ITEM + "tenant: false\nhistory: false\nstore: {table: legacy}\n---\n{dataset: items, entity: item}";
        shop.migrate(existing);
        items().rows("code, name", "'A', 'apple'", "'B', 'bean'").publish("upsert");

        database.execute("alter table legacy rename code to sku");
        shop.migrate(existing.replace("key: code", "key: sku")
                .replace("code: text", "sku: {type: text, renamed_from: code}"));

        assertThat(items().rows("sku, name", "'A', 'apple'").publish("replace_all"))
                .isEqualTo("deleted 1, skipped 1");
    }

    @Test
    void aProductAndASchemaOfOddNamesWork() {
        shop.project.file("stagecraft.yaml", "product: acme\nschema: Ref Data\ngrants: {shop: [migrate_odd]}");
        shop.migrate(ITEM + ORDER.formatted("{type: text, references: item}"));
        shop.model(WIDER + "publish: {function: Load Items}").migrate(LOSSY);

        shop.project.apply(database);
        assertThat(
                        database.value(
                                "select has_function_privilege('migrate_odd', '\"Ref Data\".\"Load Items\"'::regproc, 'execute')"))
                .isEqualTo("t");
    }

    @Test
    void anOwnerWhoIsNoSuperuserMigratesATerminalTableUnderAnExistingRegistry() {
        database.execute("""
                create role migrate_dba;
                grant create on schema public to migrate_dba;
                set role migrate_dba;
                create table sets (id uuid, code text, artefact_type text);
                insert into sets values (gen_random_uuid(), 'items', 'items')""");
        shop.project.file("stagecraft.yaml", "registry: {table: sets}");
        UnaryOperator<String> terminal =
                model -> model.replace("shop", "dq").replace("artefact: true", "artefact: {terminal: true}");
        shop.migrate(terminal.apply(ITEM) + ORDER.formatted("text"));
        items().rows("code, name", "'A', 'apple'");

        shop.model(terminal.apply(WIDER)).migrate(LOSSY);

        shop.project.apply(database);
        assertThat(database.rows("select code, name, note from dq_items_artefact_vw"))
                .containsExactly("A|apple|null");
    }

    /** As after an upgrade of Stagecraft: the registry's views are rebuilt under the artefact views that read them. */
    @Test
    void theRegistrysOwnFilesChange() {
        shop.project.file("stagecraft.yaml", "grants: {shop: [migrate_upgraded]}");
        shop.migrate(ITEM);
        for (String part : List.of("schema", "migration", "datasets", "results", "guards")) {
            shop.template("registry_" + part + ".ftl", """
                    <#assign text><#include "registry/registry_%s.ftl"></#assign>
                    -- Later.
                    ${text?replace("replace view ", "replace  view ")}""".formatted(part));
        }

        assertThat(shop.migrate(PLAIN)).contains("set_aside_pr('view', 'public.dq_items_artefact_vw')");
        shop.assertLikeFresh();
    }

    @Test
    void theExampleModelsGetAFirstMigration() throws IOException {
        FileUtils.copyDirectory(
                new File("../models/src/main/models"),
                shop.migrations.folder().resolveSibling("models").toFile());
        shop.migrate(PLAIN);

        shop.assertLikeFresh();
    }

    @Test
    void aMigrationOutOfTurnIsRefused() {
        String first = shop.migrate(ITEM);
        String second = shop.model(ITEM + "description: Two").next(PLAIN);
        String third = shop.model(WIDER).next(PLAIN);

        assertThatThrownBy(() -> database.execute(third))
                .hasMessageContaining("migration 3, but the last one that ran here is 1");
        database.execute(second);
        assertThatThrownBy(() -> database.execute(first))
                .hasMessageContaining("migration 1, but the last one that ran here is 2");
    }

    @Test
    void aNewerRegistryIsRefusedByMigrationsAndByCreateSql() {
        shop.migrate(ITEM);
        database.execute("update dq_registry_tbl set version = 99");
        String sql = shop.model(ITEM + "description: Two").next(PLAIN);

        assertThatThrownBy(() -> database.execute(sql)).hasMessageContaining("the registry has schema version 99");
        assertThatThrownBy(() -> shop.project.apply(database))
                .hasMessageContainingAll("the registry has schema version 99", "Upgrade Stagecraft");
    }

    @Test
    void createSqlStopsOnTablesThatDifferAndPointsToMigrate() {
        shop.migrate(ITEM);
        shop.model(ITEM.replace("code: text, name: text", "code: varchar(9), title: text"));

        assertThatThrownBy(() -> shop.project.apply(database))
                .hasMessageContainingAll(
                        "differs from its model",
                        "column code is \"text not null\", but the model has \"character varying(9) not null\"",
                        "column name is not in the model",
                        "column title is missing",
                        "mvn stagecraft:migrate");
    }

    @Test
    void aTableThatWasAlteredByHandStopsTheMigration() {
        shop.migrate(ITEM);
        database.execute("alter table shop_items_tbl alter name set default 'x'");

        assertThatThrownBy(() -> shop.migrate(WIDER))
                .hasMessageContaining("shop_items_tbl differs from its model: column name");
    }
}
