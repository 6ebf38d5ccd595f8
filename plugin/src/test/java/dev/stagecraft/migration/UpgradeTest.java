package dev.stagecraft.migration;

import static dev.stagecraft.testing.ReleasedProject.OVERRIDE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.database.Schema;
import dev.stagecraft.database.Script;
import dev.stagecraft.database.Session;
import dev.stagecraft.generate.Generation;
import dev.stagecraft.testing.ReleasedProject;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A database of schema version 1 becomes what this release builds, and keeps everything that its user put there. */
@Tag("sql")
class UpgradeTest {
    /** What a user adds to the stores. */
    private static final String STORE_ADDITIONS = """
            grant select on geo_countries_vw to upgrade_reader, upgrade_service;
            grant insert on crm_cities_tbl to upgrade_reader;
            create materialized view country_count as select count(*) from geo_countries_vw;
            create function dq_audit_fn() returns trigger language plpgsql as 'begin return null; end';
            create trigger dq_audit after delete on crm_cities_tbl execute function dq_audit_fn();
            """;

    /** What a user adds to the objects that drop.sql removes. */
    private static final String REGISTRY_ADDITIONS = """
            grant select on dq_validation_failures_vw, dq_cities_artefact_vw to upgrade_reader with grant option;
            grant select (rule) on dq_validation_results_tbl to upgrade_reader;
            grant execute on function dq_rule_override_fn, crm_publish_cities_from_dq_fn to upgrade_reader, upgrade_service;
            grant execute on procedure dq_forget_pr to upgrade_reader;
            create view failed_rules with (security_invoker) as select rule from dq_validation_failures_vw;
            create materialized view staged_count as select count(*) from dq_countries_artefact_vw;
            create view city_dataset as select dq_dataset_id_fn('cities'), name from dq_cities_artefact_vw;
            """;

    enum Route {
        CREATE_SQL,
        APPLY,
        /** The released first migration built the database, and its snapshot gives the second. */
        NEXT_MIGRATION,
        /** The same, after create.sql has upgraded the database already. */
        CREATE_SQL_THEN_MIGRATION,
        /** The released create.sql built the database, and this release writes the first migration. */
        FIRST_MIGRATION
    }

    @TempDir
    Path root;

    private Evolving project;
    private TestDatabase database;

    @BeforeEach
    void createDatabase() {
        project = new Evolving(root);
        database = project.database();
        database.execute("""
                do $$ begin
                    create role upgrade_owner; create role upgrade_reader; create role upgrade_service;
                exception when duplicate_object then
                end $$""");
    }

    @AfterEach
    void dropDatabase() {
        project.close();
    }

    /** The owner is no superuser, and every table is published for logical replication once it has its rows. */
    private ReleasedProject buildReleasedDatabase(Route route, boolean hasExistingRegistry) throws IOException {
        ReleasedProject released = ReleasedProject.extract(root, hasExistingRegistry);
        prepareDatabase(database, released);
        if (route == Route.NEXT_MIGRATION || route == Route.CREATE_SQL_THEN_MIGRATION) {
            database.execute(released.read("migrations/V1__create_schema.sql"));
        } else {
            FileUtils.deleteDirectory(project.migrations.folder().toFile());
            database.execute(released.read("create.sql") + released.read("populate.sql"));
        }
        database.execute(ReleasedProject.WORKLOAD);
        database.execute(
                STORE_ADDITIONS + "reset role; create publication everything for all tables; set role upgrade_owner");
        return released;
    }

    private static void prepareDatabase(TestDatabase target, ReleasedProject released) {
        target.execute(
                "grant create on schema public to upgrade_owner; set role upgrade_owner;" + released.getSetupSql());
    }

    private void upgrade(Route route) throws SQLException {
        switch (route) {
            case CREATE_SQL -> project.project.apply(database);
            case APPLY -> {
                Generation generation = project.generate();
                try (Session session = Session.open(database.address())) {
                    new Schema(
                                    generation.model(),
                                    List.of(),
                                    getScripts(generation, "create.sql"),
                                    getScripts(generation, "populate.sql"))
                            .apply(session);
                }
            }
            case CREATE_SQL_THEN_MIGRATION -> {
                project.project.apply(database);
                project.migrate(Evolving.PLAIN);
            }
            case NEXT_MIGRATION, FIRST_MIGRATION -> project.migrate(Evolving.PLAIN);
        }
    }

    private static List<Script> getScripts(Generation generation, String entryPoint) {
        return generation.script(entryPoint).stream()
                .map(file -> new Script(file.path(), file.text()))
                .toList();
    }

    private void assertCatalogIsFresh(ReleasedProject released, String additions) {
        try (TestDatabase fresh = TestDatabase.fresh()) {
            prepareDatabase(fresh, released);
            project.project.apply(fresh).execute(additions);
            Evolving.assertSame(Catalog.EXACT.of(database), Catalog.EXACT.of(fresh));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "CREATE_SQL, false",
        "APPLY, false",
        "NEXT_MIGRATION, false",
        "CREATE_SQL_THEN_MIGRATION, false",
        "FIRST_MIGRATION, false",
        "CREATE_SQL, true",
        "NEXT_MIGRATION, true"
    })
    void keepsDataAndGrantsAndLeavesNoObsoleteObject(Route route, boolean hasExistingRegistry)
            throws IOException, SQLException {
        ReleasedProject released = buildReleasedDatabase(route, hasExistingRegistry);
        database.execute(REGISTRY_ADDITIONS);
        String query = hasExistingRegistry ? ReleasedProject.STAGING_DATA : ReleasedProject.USER_DATA;
        List<String> expected = database.rows(query);
        assertThat(expected).anyMatch(line -> line.startsWith("failure")).anyMatch(line -> line.contains("Norge"));

        upgrade(route);

        assertThat(database.rows(query)).containsExactlyInAnyOrderElementsOf(expected);
        assertCatalogIsFresh(released, STORE_ADDITIONS + REGISTRY_ADDITIONS + OVERRIDE);
        database.execute("set role upgrade_service");
        assertThat(new Staging(database, "countries", "countries")
                        .rows("code, name", "'NO', 'Kingdom of Norway'", "'DK', 'Denmark'")
                        .publish("replace_all"))
                .isEqualTo("deleted 1, inserted 1, skipped 1");
    }

    @ParameterizedTest
    @EnumSource(names = {"CREATE_SQL", "FIRST_MIGRATION"})
    void upgradesTheStoresAndGuardsThatTheReleasedDropSqlLeft(Route route) throws IOException, SQLException {
        ReleasedProject released = buildReleasedDatabase(route, false);
        database.execute(released.read("drop.sql"));
        List<String> expected = database.rows(ReleasedProject.PUBLISHED_DATA);

        upgrade(route);

        assertThat(database.rows(ReleasedProject.PUBLISHED_DATA)).containsExactlyInAnyOrderElementsOf(expected);
        assertCatalogIsFresh(released, STORE_ADDITIONS);
        assertThat(new Staging(database, "countries", "countries").publish("upsert"))
                .isEqualTo("skipped 1, updated 1");
    }

    @Test
    void refusesToDisableAUsersPolicyOnTheResults() throws IOException {
        buildReleasedDatabase(Route.CREATE_SQL, false);
        database.execute("create policy one_tenant on dq_validation_runs_tbl as restrictive using (false)");

        assertThatThrownBy(() -> upgrade(Route.CREATE_SQL))
                .hasMessageContaining("one_tenant on dq_validation_runs_tbl");
        assertThat(database.value("select version from dq_registry_tbl")).isEqualTo("1");
    }

    @Test
    void aSchemaThatWasRestoredWithoutItsRowsIsStillStagecrafts() throws IOException, SQLException {
        ReleasedProject released = buildReleasedDatabase(Route.CREATE_SQL, false);
        for (int version = 1; version <= 2; version++) {
            database.execute("set stagecraft.allow_truncate = on; truncate "
                    + database.value("select string_agg(tablename, ', ') from pg_tables where schemaname = 'public'"));

            upgrade(Route.CREATE_SQL);

            assertCatalogIsFresh(released, STORE_ADDITIONS);
        }
    }

    @Test
    void oneMigrationUpgradesAndChangesTheModels() throws IOException {
        ReleasedProject released = buildReleasedDatabase(Route.NEXT_MIGRATION, false);
        String models = released.read("models/model.yaml");
        project.model(models.substring(0, models.lastIndexOf("---"))
                .replace("entity: city", "entity: city\nplural: towns")
                .replace("label: text", "label: text, size: {type: integer, nullable: true}")
                .replace("upper(staged.name)\"}", "upper(staged.name)\"}, size: {sql: length(staged.name)}"));
        project.project.file(
                "datasets.yaml", "{dataset: cities, entity: city}\n---\n{dataset: nations, entity: country}");

        project.migrate(project.using(
                "update crm_towns_tbl set size = 4; delete from dq_towns_artefact_tbl where country = 'DE'", true));

        assertCatalogIsFresh(released, STORE_ADDITIONS.replace("crm_cities", "crm_towns") + OVERRIDE);
        assertThat(new Staging(database, "cities", "towns").publish("upsert")).isEqualTo("skipped 1");
    }

    @Test
    void aRoleThatLeavesTheModelsDuringTheUpgradeGetsNothingBack() throws IOException, SQLException {
        ReleasedProject released = buildReleasedDatabase(Route.CREATE_SQL, false);
        project.project.file("stagecraft.yaml", "");

        upgrade(Route.CREATE_SQL);

        assertCatalogIsFresh(released, STORE_ADDITIONS + OVERRIDE);
    }

    @Test
    void aMaterializedViewOnARegistryViewSurvives() throws IOException, SQLException {
        buildReleasedDatabase(Route.CREATE_SQL, false);
        database.execute("create materialized view failures as select rule from dq_validation_failures_vw");

        upgrade(Route.CREATE_SQL);

        database.execute("refresh materialized view failures");
        assertThat(database.rows("select * from failures")).contains("short_name");
    }

    @Test
    void aStoreThatTheModelsLackKeepsItsHistoryAndIsUpgradedByItsOwnScript() throws IOException, SQLException {
        ReleasedProject released = buildReleasedDatabase(Route.CREATE_SQL, false);
        String models = released.read("models/model.yaml");
        project.model(models.substring(models.lastIndexOf("---")))
                .project
                .file("stagecraft.yaml", "")
                .file("datasets.yaml", "");

        upgrade(Route.CREATE_SQL);
        database.execute("update geo_countries_vw set name = 'Sverige' where code = 'SE'");
        assertThat(database.rows("select version, name from geo_countries_tbl where code = 'SE' order by 1"))
                .containsExactly("1|Sweden", "2|Sverige");

        FileUtils.copyDirectory(
                Path.of("src/test/resources/upgrade/models").toFile(),
                root.resolve("models").toFile());
        upgrade(Route.CREATE_SQL);
        assertCatalogIsFresh(released, STORE_ADDITIONS + OVERRIDE);
    }

    @Test
    void theReleasedSqlDoesNotDowngradeAndThisReleaseDoesNotDropWhatItHasNotUpgraded()
            throws IOException, SQLException {
        ReleasedProject released = buildReleasedDatabase(Route.CREATE_SQL, false);
        assertThatThrownBy(() -> project.project.run(database, "drop.sql"))
                .hasMessageContaining("run create.sql first");
        assertThatThrownBy(() -> project.project.run(database, "create/dq/dq_create.sql"))
                .hasMessageContaining("this file alone cannot upgrade it");

        upgrade(Route.CREATE_SQL);

        String releasedCreateSql = released.read("create.sql");
        assertThatThrownBy(() -> database.execute(releasedCreateSql)).hasMessageContaining("generated for version 1");
        database.execute("drop materialized view country_count");
        project.project.run(database, "drop.sql", "drop_stores.sql");
        assertThat(database.rows("""
                        select relname from pg_class where relnamespace = 'public'::regnamespace and relkind <> 'i'
                        union all select proname from pg_proc where pronamespace = 'public'::regnamespace""")).containsExactlyInAnyOrder("tags", "dq_close_fn", "dq_nightly_pr", "dq_audit_fn");
    }

    /** A later release is simulated by templates that add a routine and a view, and by another stamp in the database. */
    @Test
    void aLaterReleaseRenamesARoutineOrChangesItsSignatureOrItsResult() {
        String template = """
                <#include "registry/registry_casts.ftl">

                create or replace function ${dq}%s_fn() returns integer language sql as 'select 1';
                create or replace function ${dq}signature_fn(%s) returns integer language sql as 'select 1';
                create or replace function ${dq}result_fn() returns %s language sql as 'select 1';
                create or replace view ${dq}columns_vw as select %s, ${dq}result_fn() as result;""";
        project.model("{entity: item, component: shop, key: code, columns: {code: text}, artefact: true}");
        project.template(
                "registry_casts.ftl", template.formatted("old_name", "p_old text", "integer", "1 as old_column"));
        project.generate().installation().forEach(file -> database.execute(file.text()));
        String additions = """
                revoke all on function dq_signature_fn, dq_result_fn from public;
                grant execute on function dq_signature_fn, dq_result_fn to upgrade_reader;
                grant select on dq_columns_vw to upgrade_reader;
                create view results as select result is null from dq_columns_vw""";
        database.execute(additions + "; comment on table dq_installed_objects_tbl is 'an earlier release'");

        project.template(
                "registry_casts.ftl", template.formatted("new_name", "p_new uuid", "bigint", "'' as new_column"));
        StringBuilder script = new StringBuilder();
        project.generate().installation().forEach(file -> script.append(file.text()));
        database.execute("begin;" + script + "commit");

        try (TestDatabase fresh = TestDatabase.fresh()) {
            fresh.execute(script + additions);
            Evolving.assertSame(Catalog.EXACT.of(database), Catalog.EXACT.of(fresh));
        }
    }
}
