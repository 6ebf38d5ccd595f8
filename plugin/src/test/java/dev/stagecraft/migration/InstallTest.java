package dev.stagecraft.migration;

import static dev.stagecraft.migration.Evolving.LOSSY;
import static dev.stagecraft.migration.Evolving.PLAIN;
import static dev.stagecraft.testing.Project.TENANT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.database.DowngradeCheck;
import dev.stagecraft.database.Session;
import dev.stagecraft.model.Model;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** create.sql, migrations and the drop scripts on a database that has its own objects, roles and settings. */
@Tag("sql")
class InstallTest {
    private static final String ITEM =
            "entity: item\ncomponent: shop\nkey: code\nartefact: true\ncolumns: {code: text, name: text}\n";
    private static final String RULE = "rules: {short: {type: length, column: name, max: %d}}\n";
    private static final String DATASET = "---\n{dataset: items, entity: item}\n";
    private static final String TAG =
            "---\n{entity: tag, component: shop, key: name, columns: {name: text}, tenant: false, history: false, store: {table: tags}, artefact: true}\n";
    private static final String ORDER =
            "---\n{entity: order, component: shop, key: id, columns: {id: integer, item: {type: text, references: item}}, artefact: true}\n";
    private static final String OBJECTS = """
            select relname as name, relowner as owner, relacl as acl from pg_class where relnamespace = 'public'::regnamespace
            union all select proname, proowner, proacl from pg_proc where pronamespace = 'public'::regnamespace""";

    private Evolving shop;
    private TestDatabase database;
    private Staging items;

    @BeforeEach
    void createDatabase(@TempDir Path root) {
        shop = new Evolving(root).model(ITEM + DATASET);
        database = shop.database();
        items = new Staging(database, "items", "items");
        database.execute("""
                do $$ begin
                    create role install_owner; create role install_member in role install_owner;
                    create role install_stranger; create role install_analyst;
                exception when duplicate_object then
                end $$;
                grant create on schema public to install_owner, install_member, install_stranger""");
    }

    @AfterEach
    void dropDatabase() {
        shop.close();
    }

    private void install(String yaml, boolean usesMigration) {
        if (usesMigration) {
            shop.migrate(yaml);
        } else {
            shop.model(yaml).project.apply(database);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "dq_datasets_tbl | create table %s as select 1 as id",
                "dq_registry_tbl | create table %s as select 1 as version",
                "dq_references_tbl | create table %s ()",
                "dq_caller | create domain %s as text",
                "dq_lock_fn | create function %s() returns integer return 1",
                "dq_items_artefact_tbl | create table %s (code text)",
                "shop_items_tbl | create table %s (code text)",
                "shop_items_vw | create view %s as select null::uuid as tenant_id",
                "shop_publish_items_from_dq_fn | create function %s(uuid, uuid, text, jsonb) returns integer return 1"
            })
    void noScriptTakesOrDropsAnObjectThatStagecraftDidNotCreate(String name, String ddl) {
        database.execute(ddl.formatted(name));
        List<String> expected = database.rows(OBJECTS);

        for (String entryPoint : List.of("drop.sql", "drop_stores.sql")) {
            assertThatThrownBy(() -> shop.project.run(database, entryPoint))
                    .hasMessageContaining(
                            "Stagecraft has no record of creating these objects, but its SQL uses their names: public."
                                    + name);
        }
        assertThatThrownBy(() -> shop.project.apply(database)).hasMessageContaining("public." + name);
        assertThatThrownBy(() -> shop.migrate(PLAIN)).hasMessageContaining("public." + name);
        assertThat(database.rows(OBJECTS)).isEqualTo(expected);
    }

    @Test
    void aTableThatTheUserCreatesAfterADropIsTheUsers() {
        shop.project.run(database, "create.sql", "drop.sql");
        database.execute("create table dq_datasets_tbl (id integer)");

        for (String entryPoint : List.of("drop.sql", "create.sql")) {
            assertThatThrownBy(() -> shop.project.run(database, entryPoint))
                    .hasMessageContaining("their names: public.dq_datasets_tbl\n");
        }
    }

    @Test
    void anOverloadOfTheUsersIsNeverDropped() {
        shop.project.apply(database);
        database.execute("create function shop_publish_items_from_dq_fn(integer) returns integer return 1");
        shop.project.run(database, "create.sql", "drop.sql");
        assertThat(database.value("select shop_publish_items_from_dq_fn(0)")).isEqualTo("1");

        database.execute("drop function shop_publish_items_from_dq_fn");
        shop.project.apply(database);
        database.execute("create function dq_dataset_id_fn(integer) returns integer return 1");
        assertThatThrownBy(() -> shop.project.apply(database))
                .hasMessageContaining("their names: public.dq_dataset_id_fn");
    }

    @Test
    void createSqlDropsTheRoutinesThatAnEntityNoLongerHas() {
        install(ITEM + "publish: {function: load_items, values: {name: {sql: upper(staged.name)}}}\n" + DATASET, false);
        install(ITEM + DATASET, false);

        shop.assertLikeFresh();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void defaultPrivilegesReachNoObjectOfStagecraftsAndStayInForce(boolean usesMigration) {
        database.execute("""
                set role install_owner;
                create table tags (name text primary key);
                alter default privileges grant select on tables to install_analyst with grant option;
                alter default privileges grant usage on sequences to install_analyst;
                alter default privileges in schema public grant select on tables to public;
                alter default privileges in schema public grant execute on functions to install_analyst""");
        String defaults =
                "select defaclnamespace, defaclobjtype, aclexplode(defaclacl)::text from pg_default_acl order by 1, 2, 3";
        List<String> expected = database.rows(defaults);

        install(ITEM, usesMigration);
        database.execute("grant select on shop_items_vw to install_analyst");
        install(ITEM + RULE.formatted(3) + TAG + ORDER, usesMigration);

        assertThat(database.rows("select name from (" + OBJECTS + ") o, aclexplode(acl) where grantee <> owner"))
                .containsExactly("shop_items_vw");
        assertThat(database.rows(defaults)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"install_member, false", "install_member, true", "none, false", "none, true"})
    void anotherAdminCreatesObjectsAsTheOwner(String admin, boolean usesMigration) {
        database.execute("set role install_owner");
        install(ITEM + DATASET, usesMigration);

        database.execute("set role " + admin + "; begin");
        String role = database.value("select current_user");
        shop.model(ITEM + RULE.formatted(9) + ORDER + DATASET);
        database.execute(usesMigration ? shop.next(PLAIN) : shop.project.script("create.sql"));
        assertThat(database.value("select current_user")).isEqualTo(role);
        database.execute("commit; set role install_owner");

        assertThat(database.rows("select distinct owner::regrole from (" + OBJECTS + ") o"))
                .containsExactly("install_owner");
        assertThat(items.rows("code, name", "'A', 'apple'").publish("upsert")).isEqualTo("inserted 1");
    }

    @Test
    void anAdminWhoIsNoMemberOfTheOwnerIsRefused() {
        database.execute("set role install_owner");
        shop.project.apply(database).execute("set role install_stranger");

        assertThatThrownBy(() -> shop.project.apply(database))
                .hasMessageContaining(
                        "role install_owner owns the registry, and role install_stranger is not a member of it");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPublicationForAllTablesAllowsStagingValidatingAndPublishing(boolean usesMigration) {
        database.execute("create publication everything for all tables; create table tags (name text primary key)");
        shop.project.file("items.csv", "code,name\nA,apple\nB,bean\n");
        install(
                ITEM + RULE.formatted(5) + TAG + ORDER + "---\n{dataset: items, entity: item, file: items.csv}",
                usesMigration);

        assertThat(items.publish("upsert")).isEqualTo("inserted 2");
        assertThat(items.rows("code, name", "'A', 'apricot'").failures("{}")).containsExactly("1|short");
        assertThat(items.rows("code, name", "'A', 'acorn'").publish("replace_all"))
                .isEqualTo("deleted 1, updated 1");
        // PostgreSQL 18 and later refuse a generated column in a replica identity of the whole row.
        assertThat(database.rows("""
                        select oid::regclass from pg_class c where relnamespace = 'public'::regnamespace and relkind = 'r' and case relreplident
                            when 'f' then exists (select from pg_attribute where attrelid = c.oid and attgenerated <> '')
                            else not exists (select from pg_index where indrelid = c.oid and indisprimary and indimmediate) end""")).isEmpty();
    }

    @Test
    void aPublicationForAllTablesAllowsAMigrationToAnotherKey() {
        database.execute("create publication everything for all tables");
        shop.migrate(ITEM + DATASET);
        items.rows("code, name", "'A', 'apple'").publish("upsert");

        shop.model(ITEM.replace("key: code", "key: name") + DATASET)
                .migrate(shop.using(
                        "update shop_items_tbl set name = 'Apple'; update dq_items_artefact_tbl set name = 'Apple'",
                        false));
        assertThat(items.publish(TENANT, "upsert", "{}")).isEqualTo("skipped 1");
        shop.assertLikeFresh();

        shop.model(ITEM.replace("key: code", "key: name")).migrate(LOSSY);
        shop.assertLikeFresh();
    }

    @Test
    void theSqlOfAnEarlierMigrationIsRefused() throws IOException, SQLException {
        shop.migrate(ITEM);
        shop.migrate(ITEM + RULE.formatted(9));
        int checkoutMigration = shop.migrations.getLatestNumber();
        shop.migrate(ITEM + RULE.formatted(3));
        List<String> expected = Catalog.EXACT.of(database);

        shop.model(ITEM + RULE.formatted(9));
        assertThatThrownBy(() -> shop.project.apply(database))
                .hasMessageContainingAll(
                        "the database is newer", "migration 3 in the database, and those of migration 2 here");
        assertThat(Catalog.EXACT.of(database)).isEqualTo(expected);
        Model model = shop.generate().model();
        try (Session session = Session.open(database.address())) {
            assertThatThrownBy(() -> DowngradeCheck.rejectNewerDatabase(session, model, checkoutMigration))
                    .hasMessageContaining("The database is at migration 3, and the checkout is at migration 2");
            DowngradeCheck.rejectNewerDatabase(session, model, 3);
        }

        // A migration may take a change back, and create.sql may run ahead of the migrations.
        shop.migrate(PLAIN);
        shop.assertLikeFresh();
        install(ITEM + RULE.formatted(4), false);
        assertThat(database.value("select sql from dq_validation_rules_tbl where rule = 'short'"))
                .endsWith("4");
    }
}
