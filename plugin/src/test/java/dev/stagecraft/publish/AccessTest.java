package dev.stagecraft.publish;

import static dev.stagecraft.testing.Project.TENANT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a role can do with a grant of one component, and with none. */
@Tag("sql")
class AccessTest {
    private Project project;
    private TestDatabase database;
    private Staging countries;
    private Staging cities;

    @BeforeEach
    void stage(@TempDir Path folder) {
        project = Project.of(folder, BundleTest.MODEL)
                .file("stagecraft.yaml", "grants: {geo: [access_geo], crm: [access_crm]}");
        database = project.database();
        countries = new Staging(database, "z.countries", "countries");
        cities = new Staging(database, "a.cities", "cities").rows("name, country", "'Secret', 'XX'");
        cities.failures("{}");
    }

    @AfterEach
    void close() {
        database.close();
    }

    private void assertDenied(String... statements) {
        for (String sql : statements) {
            assertThatThrownBy(() -> database.execute(sql), "%s", sql).hasMessageContaining("permission denied");
        }
    }

    @Test
    void aGrantCoversStagingValidatingAndPublishingItsComponent() {
        database.execute(
                "select dq_dataset_bundles_upsert_fn('geo'), dq_dataset_bundle_members_upsert_fn('geo', 'z.countries'); set role access_geo");
        assertThat(countries.rows("code", "'NO'", "'NO'").failures("{}")).hasSize(2);
        assertThat(countries.rows("code", "'NO'").publish("upsert")).isEqualTo("inserted 1");
        assertThat(database.rows("select * from dq_validate_bundle_fn('geo', '" + TENANT + "')"))
                .hasSize(1);
        assertThat(database.rows("select * from dq_publish_bundle_fn('geo', '" + TENANT + "')"))
                .containsExactly("z.countries|skipped|1");
        assertThat(database.value("select dq_is_valid from dq_countries_artefact_vw"))
                .isEqualTo("t");
        database.execute("reset role");
        assertThat(database.value("select dq_written_by from geo_countries_vw")).isEqualTo("access_geo");
    }

    @Test
    void itGivesNothingOfAnotherComponentAndNoOverride() {
        countries.rows("code", "'XX'");
        database.execute("set role access_geo");
        assertDenied(
                cities.publishing(TENANT, "upsert", "{}"),
                "select dq_publish_bundle_fn('base', '" + TENANT + "')",
                "select dq_validate_bundle_fn('base', '" + TENANT + "')",
                "select dq_validate_dataset_fn(" + cities.id() + ", '" + TENANT + "')",
                "select dq_dataset_clear_fn(" + cities.id() + ")",
                "select * from dq_cities_artefact_tbl",
                "select * from dq_cities_artefact_vw",
                "select * from dq_validation_failures_tbl",
                "select dq_rule_override_fn('countries', 'any', false)",
                "update dq_validation_rules_tbl set enabled_override = false",
                "update dq_entities_tbl set write_function = 'x'",
                "select dq_datasets_upsert_fn('a.cities', 'countries')");
        assertThatThrownBy(() ->
                        database.execute("select geo_countries_validate_fn(" + cities.id() + ", '" + TENANT + "')"))
                .hasMessageContaining("is of artefact type \"cities\"");
        assertThat(database.rows("select * from dq_validation_failures_vw")).isEmpty();
        assertThat(database.rows("select * from dq_validation_results_tbl where failed > 0"))
                .isEmpty();
        assertThat(database.rows("select * from dq_validation_rules_tbl where artefact_type = 'cities'"))
                .isEmpty();
        database.execute("set role access_crm");
        assertThat(database.rows("select rule from dq_validation_failures_vw"))
                .containsExactly("model.references.country");
    }

    @Test
    void aBundleIsPublishedWithTheRightsOfItsCallerAlone() {
        countries.rows("code", "'XX'");
        database.execute("""
                create function nightly() returns bigint language sql security definer
                as $$ select count(*) from dq_publish_bundle_fn('base', '%s') $$;
                set role access_geo""".formatted(TENANT));
        String call = "select dq_execute_bundle_fn(%s, 'base', '" + TENANT + "', 'upsert', '{}', false)";
        assertDenied(call.formatted("current_user"), call.formatted("null"));
        assertThatThrownBy(() -> database.execute(call.formatted("session_user")))
                .hasMessageContaining("dq_caller");
        assertThat(database.value("select nightly()")).isEqualTo("2");
        database.execute("reset role; alter function nightly owner to access_geo");
        assertDenied("select nightly()");
    }

    @Test
    void stagingUnderAnotherComponentsDatasetNeitherShowsNorVoidsItsVerdict() {
        database.execute(
                "set role access_geo; insert into dq_countries_artefact_tbl (dataset_id, dq_row_id, code) values ("
                        + cities.id() + ", 1, 'XX')");
        assertThat(database.value("select dq_is_valid, dq_broken_rules from dq_countries_artefact_vw"))
                .isEqualTo("null|null");
        database.execute("set role access_crm");
        assertThat(database.value("select dq_is_valid from dq_cities_artefact_vw"))
                .isEqualTo("f");
    }

    /** The role's rules read another component's staged rows, whose own rules and mapping fail on a value. */
    @ParameterizedTest
    @ValueSource(strings = {"staged.code::integer", "current_setting(staged.code)::integer", "length(staged.code)"})
    void noResultMessageOrRelationQuotesAnotherComponentsRows(String mapping, @TempDir Path folder) {
        database.close();
        database = Project.of(folder, """
                entity: vault
                component: geo
                key: number
                columns: {number: integer, code: text}
                artefact: {columns: {code: text}}
                publish: {values: {number: {sql: "%s"}}}
                rules:
                  breaks: {type: check, sql: "code::integer > 0"}
                  quotes: {type: query, description: Lists codes, sql: "select code from {batch}"}
                ---
                entity: box
                component: crm
                key: name
                columns: {name: text, vault: {type: integer, references: vault}}
                artefact: true
                rules:
                  in_vault: {type: parent_valid, entity: vault, match: {code: name}}
                ---
                {dataset: vaults, entity: vault}
                ---
                {dataset: boxes, entity: box, depends_on: [vaults]}
                ---
                {bundle: all, datasets: [vaults, boxes]}
                """.formatted(mapping))
                .file("stagecraft.yaml", "grants: {geo: [access_geo], crm: [access_crm]}")
                .database();
        Staging vaults = new Staging(database, "vaults", "vaults").rows("code", "'Secret'");
        database.execute("set role access_crm");
        Staging boxes = new Staging(database, "boxes", "boxes").rows("name, vault", "'a', 6");
        List<String> seen = new ArrayList<>();
        for (String call : List.of(
                "dq_validate_dataset_fn(" + boxes.id(),
                "dq_validate_dataset_fn(" + vaults.id(),
                "dq_publish_dataset_fn(" + boxes.id(),
                "dq_validate_bundle_fn('all'",
                "dq_publish_bundle_fn('all'")) {
            try {
                seen.addAll(database.rows("select * from " + call + ", '" + TENANT + "')"));
            } catch (TestDatabase.Failure e) {
                seen.add(e.getMessage());
            }
        }
        seen.addAll(database.rows("select dq_results_fn(run) from generate_series(1, 20) run"));
        database.rows("""
                select relname from pg_class where relnamespace = 'public'::regnamespace and has_table_privilege(oid, 'select')""").forEach(relation -> seen.addAll(database.rows("select * from " + relation)));
        assertThat(seen).anyMatch(text -> text.contains("breaks of dataset \"vaults\" could not run"));
        assertThat(seen).filteredOn(text -> text.contains("Secret")).isEmpty();
        database.execute("set role access_geo");
        assertThat(database.rows("select observed from dq_validation_results_tbl"))
                .anyMatch(text -> text.contains("Secret"));
    }

    @Test
    void aRoleWritesOnlyItsArtefactTablesAndBorrowsRightsOnlyForItsComponent() {
        assertThat(database.rows("""
                select relname from pg_class where relnamespace = 'public'::regnamespace
                  and has_table_privilege('access_crm', oid, 'insert, update, delete, truncate, trigger, references')
                union all
                select proname from pg_proc where prosecdef and has_function_privilege('access_crm', oid, 'execute')"""))
                .containsExactlyInAnyOrder(
                        "dq_cities_artefact_tbl",
                        "crm_cities_validate_fn",
                        "crm_publish_cities_from_dq_fn",
                        "dq_execute_bundle_fn",
                        "dq_write_load_fn");
    }

    @Test
    void noFunctionIsExecutableByPublicAndEachDefinerFixesItsSearchPath() {
        assertThat(database.rows("""
                select proname from pg_proc where pronamespace = 'public'::regnamespace
                  and (has_function_privilege('public', oid, 'execute')
                       or prosecdef and not 'search_path=public, pg_temp' = any (coalesce(proconfig, '{}')))""")).isEmpty();
    }

    @Test
    void aRoleThatLeavesTheSettingsLosesItsGrant() {
        project.file("stagecraft.yaml", "grants: {crm: [access_crm]}").apply(database);
        database.execute("set role access_geo");
        assertDenied(
                "select geo_publish_countries_from_dq_fn(" + countries.id() + ", '" + TENANT + "')",
                "select * from dq_countries_artefact_tbl");
    }
}
