package dev.stagecraft.publish;

import static dev.stagecraft.testing.Project.SYSTEM;
import static dev.stagecraft.testing.Project.TENANT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Bundles, and the references between the stores that they publish. */
@Tag("sql")
class BundleTest {
    static final String MODEL = """
            entity: country
            component: geo
            key: code
            columns: {code: text}
            artefact: true
            ---
            entity: city
            component: crm
            key: name
            columns: {name: text, country: {type: text, references: country}}
            artefact: true
            ---
            entity: zone
            component: geo
            key: code
            columns: {code: text}
            artefact: true
            publish: {system_only: true}
            ---
            {dataset: z.countries, entity: country}
            ---
            {dataset: a.cities, entity: city, depends_on: [z.countries]}
            ---
            {dataset: zones, entity: zone}
            ---
            {dataset: towns, entity: city, depends_on: [z.countries, zones]}
            ---
            {bundle: base, datasets: [a.cities, z.countries, {dataset: towns, optional: true}]}
            ---
            {bundle: cities, datasets: [a.cities]}
            ---
            {bundle: install, system: true, datasets: [zones]}
            """;

    private TestDatabase database;
    private Staging countries;
    private Staging cities;

    @BeforeEach
    void stage(@TempDir Path folder) {
        database = Project.of(folder, MODEL).database();
        countries = new Staging(database, "z.countries", "countries").rows("code", "'NO'", "'SE'");
        cities = new Staging(database, "a.cities", "cities").rows("name, country", "'Oslo', 'NO'", "'Lund', 'SE'");
    }

    @AfterEach
    void close() {
        database.close();
    }

    private List<String> publish(String bundle, String tenant, String mode, String params) {
        return database.rows(
                "select * from dq_publish_bundle_fn('%s', '%s', '%s', '%s')".formatted(bundle, tenant, mode, params));
    }

    @Test
    void dependenciesDecideTheOrderAndEachStepIsRecorded() {
        List<String> dryRun = publish("base", TENANT, "upsert", "{\"dry_run\": true}");
        assertThat(database.rows("select * from geo_countries_tbl")).isEmpty();
        assertThat(publish("base", TENANT, "upsert", "{}"))
                .containsExactly("z.countries|inserted|2", "a.cities|inserted|2")
                .isEqualTo(dryRun);
        assertThat(
                        database.value(
                                "select string_agg(dataset_code, ',' order by id), count(distinct publication_id), min(bundle_code) from dq_publications_tbl"))
                .isEqualTo("z.countries,a.cities|1|base");
    }

    @Test
    void noParameterMakesALonePublishABundlesStep() {
        countries.publish(TENANT, "upsert", "{\"dq_bundle\": {\"code\": \"base\", \"attempt\": 1}}");
        assertThat(database.value("select bundle_code from dq_publications_tbl"))
                .isEqualTo("null");
    }

    @Test
    void aDryRunKeepsItsResultsAndDropsOlderFailures() {
        cities.rows("name, country", "'Oslo', 'NO'", "'Rome', 'IT'");
        for (int run = 1; run <= 2; run++) {
            assertThat(publish("base", TENANT, "upsert", "{\"dry_run\": true, \"on_invalid\": \"skip\"}"))
                    .contains("a.cities|rejected|1");
            assertThat(database.value("select count(distinct run_id) from dq_validation_results_tbl"))
                    .isEqualTo(String.valueOf(2 * run));
            assertThat(database.rows("select row_ids from dq_validation_failures_tbl"))
                    .containsExactly("{2}");
        }
        assertThat(database.rows("select name from dq_cities_artefact_vw where not dq_is_valid"))
                .containsExactly("Rome");
    }

    @Test
    void aBundleIsAllOrNothingAndCanBeTriedFirst() {
        cities.rows("name, country", "'Oslo', 'NO'", "'Rome', 'IT'");
        assertThat(database.rows(
                        "select dataset, rule, status, failed from dq_validate_bundle_fn('base', '" + TENANT + "')"))
                .containsExactly(
                        "z.countries|model.key_unique|passed|0",
                        "a.cities|model.key_unique|passed|0",
                        "a.cities|model.references.country|failed|1");
        assertThatThrownBy(() -> publish("base", TENANT, "upsert", "{}")).hasMessageContaining("Rome = IT");
        assertThat(database.rows("select * from geo_countries_tbl")).isEmpty();
    }

    @Test
    void aRetryLeavesTheCallersSettingsAndAFailureAfterItWritesNothing() {
        database.execute("""
                create sequence tries;
                create function trip() returns trigger language plpgsql as $$
                begin
                    case nextval('tries') when 1, 3, 5 then raise lock_not_available; when 4 then raise 'broken'; else return null; end case;
                end $$;
                create trigger trip after insert on crm_cities_tbl for each row when (new.name = 'Oslo') execute function trip();
                begin; set local lock_timeout = '7s'""");
        String settings = "select name, setting from pg_settings";
        List<String> before = database.rows(settings);
        assertThat(publish("base", TENANT, "upsert", "{\"dry_run\": true}")).hasSize(2);
        assertThatThrownBy(() -> database.execute("savepoint s; select dq_publish_bundle_fn('base', '" + TENANT + "')"))
                .hasMessageContaining("broken");
        database.execute("rollback to s");
        assertThat(countries.publish("upsert")).isEqualTo("inserted 2");
        assertThat(cities.publish(TENANT, "upsert", "{\"dry_run\": true}")).isEqualTo("inserted 2");
        assertThat(database.rows(settings)).containsAll(before);
        assertThat(database.rows("select dataset_code, last_value from dq_publications_tbl, tries"))
                .containsExactly("z.countries|6");
        assertThat(database.rows("select * from crm_cities_tbl")).isEmpty();
    }

    @Test
    void aDependencyThatIsNoMemberIsOnlyInserted() {
        countries.publish("upsert");
        countries.rows("code", "'NO'", "'DK'");
        assertThat(publish("cities", TENANT, "replace_all", "{}"))
                .containsExactly("z.countries|inserted|1", "z.countries|skipped|1", "a.cities|inserted|2");
    }

    @Test
    void anOptionalMemberRunsWhenAskedAndNeedsItsSystemDataPublished() {
        new Staging(database, "towns", "cities").rows("name, country", "'Voss', 'NO'");
        String optIn = "{\"opted_in_datasets\": [\"towns\"]}";
        assertThatThrownBy(() -> publish("base", TENANT, "upsert", optIn))
                .hasMessageContaining("system_only dataset \"zones\"");
        assertThatThrownBy(() -> publish("install", TENANT, "upsert", "{}")).hasMessageContaining("is a system bundle");
        assertThatThrownBy(() -> publish("base", TENANT, "upsert", optIn.replace("towns", "town")))
                .hasMessageContaining("unknown dataset \"town\"");
        publish("install", SYSTEM, "upsert", "{}");
        assertThat(publish("base", TENANT, "upsert", optIn)).contains("towns|inserted|1");
    }

    @Test
    void anUnknownBundleAndACycleAreNamed() {
        assertThatThrownBy(() -> publish("none", TENANT, "upsert", "{}"))
                .hasMessageContaining("unknown bundle \"none\"");
        database.execute("select dq_dataset_dependencies_upsert_fn('z.countries', 'a.cities')");
        assertThatThrownBy(() -> publish("base", TENANT, "upsert", "{}"))
                .hasMessageContaining("a.cities -> z.countries -> a.cities");
    }

    @Test
    void aParentClosesOnlyTogetherWithItsChildren() {
        publish("base", TENANT, "upsert", "{}");
        countries.rows("code", "'NO'");
        assertThatThrownBy(() -> countries.publish("replace_all"))
                .hasMessageContainingAll("\"SE\" of geo_countries_tbl", "\"Lund\" of crm_cities_tbl");
        cities.rows("name, country", "'Oslo', 'NO'");
        assertThat(publish("base", TENANT, "replace_all", "{}"))
                .contains("z.countries|deleted|1", "a.cities|deleted|1");
    }

    @Test
    void plainSqlCannotBreakAReferenceEither() {
        publish("base", TENANT, "upsert", "{}");
        assertThatThrownBy(() -> database.execute("delete from geo_countries_tbl"))
                .hasMessageContaining("cannot be closed");
        assertThatThrownBy(() -> database.execute("update crm_cities_vw set country = 'IT'"))
                .hasMessageContaining("would refer to \"IT\"");
    }
}
