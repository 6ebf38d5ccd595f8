package dev.stagecraft.publish;

import static dev.stagecraft.testing.Project.OTHER_TENANT;
import static dev.stagecraft.testing.Project.TENANT;
import static dev.stagecraft.testing.Statements.runStatement;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.Statements;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Two connections, each at a known point. */
@Tag("sql")
class ConcurrencyTest {
    private static final String NAMED =
            BundleTest.MODEL.replaceFirst("code: text", "code: text, name: {type: text, nullable: true}");

    private Project project;
    private TestDatabase database;
    private Connection other;
    private Staging countries;
    private Staging cities;

    @BeforeEach
    void stage(@TempDir Path folder) {
        project = Project.of(folder, NAMED);
        database = project.database();
        other = database.connect();
        countries = new Staging(database, "z.countries", "countries").rows("code", "'NO'", "'SE'");
        cities = new Staging(database, "a.cities", "cities").rows("name, country", "'Lund', 'SE'");
    }

    @AfterEach
    void close() throws SQLException {
        other.close();
        database.close();
    }

    private CompletableFuture<String> blocked(Connection connection, String sql) {
        return Statements.startBlocked(database, connection, sql);
    }

    private String publishing(String mode) {
        return countries.publishing(TENANT, mode, "{}");
    }

    @Test
    void publishesIntoOneTenantQueueAndOtherTenantsDoNotWait() {
        database.execute("begin");
        countries.publish("upsert");
        assertThat(runStatement(other, countries.publishing(OTHER_TENANT, "upsert", "{}")))
                .isEqualTo("inserted 2");
        CompletableFuture<String> second = blocked(other, publishing("upsert"));
        database.execute("commit");
        assertThat(second.join()).isEqualTo("skipped 2");
    }

    @Test
    void restagingByPlainSqlWaitsForThePublishThatValidatedTheRows() throws SQLException {
        database.execute("begin; lock geo_countries_tbl in share mode");
        CompletableFuture<String> publish = blocked(other, publishing("upsert"));
        try (Connection third = database.connect()) {
            CompletableFuture<String> restage = blocked(third, "update dq_countries_artefact_tbl set code = 'XX'");
            database.execute("commit");
            assertThat(publish.join()).isEqualTo("inserted 2");
            assertThat(restage.join()).isEmpty();
        }
        assertThat(database.rows("select code from geo_countries_vw order by 1"))
                .containsExactly("NO", "SE");
        assertThat(database.rows("select distinct dq_is_valid from dq_countries_artefact_vw"))
                .containsExactly("null");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "update geo_countries_vw set name = 'direct' where code = 'NO'|inserted 1, updated 1|3",
                "delete from geo_countries_vw where code = 'NO'|inserted 2|2",
                "insert into geo_countries_vw (tenant_id, code) select tenant_id, 'DK' from geo_countries_vw limit 1|skipped 1, updated 1|2"
            })
    void aDirectWriteDuringAPublishLosesNoVersion(String write, String counts, String version) {
        countries.publish("upsert");
        countries.rows("code, name", "'NO', 'Norway'", "'DK', null");
        database.execute("begin;" + write);
        CompletableFuture<String> publish = blocked(other, publishing("upsert"));
        database.execute("commit");
        assertThat(publish.join()).isEqualTo(counts);
        assertThat(database.value("select name, version from geo_countries_vw where code = 'NO'"))
                .isEqualTo("Norway|" + version);
    }

    @Test
    void aDirectUpdateThatWaitedForAPublishStillFindsItsRow() {
        countries.publish("upsert");
        countries.rows("code, name", "'NO', 'Norway'");
        database.execute("begin");
        countries.publish("upsert");
        CompletableFuture<String> update = blocked(
                other, "update geo_countries_vw set name = name || '!' where code = 'NO' returning name || version");
        database.execute("commit");
        assertThat(update.join()).isEqualTo("Norway!3");
    }

    @Test
    void anInsertThatWaitedForItsKeyToCloseRepeatsNoVersion() {
        countries.publish("upsert");
        database.execute("update geo_countries_vw set name = 'second'");
        database.execute("begin; delete from geo_countries_vw");
        CompletableFuture<String> insert = blocked(
                other,
                "insert into geo_countries_vw (tenant_id, code, version, valid_from) values ('%s', 'NO', 2, '2001-01-01')"
                        .formatted(TENANT));
        database.execute("commit");
        assertThat(insert.join()).startsWith("23505");
        assertThat(database.rows("select version from geo_countries_tbl where code = 'NO' order by 1"))
                .containsExactly("1", "2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aParentDoesNotCloseWhileAChildIsBeingAdded(boolean byPublish) {
        countries.publish("upsert");
        countries.rows("code", "'NO'");
        database.execute("begin;" + (byPublish ? cities.publishing(TENANT, "upsert", "{}") : addLund()));
        CompletableFuture<String> close = blocked(other, publishing("replace_all"));
        database.execute("commit");
        assertThat(close.join()).contains("\"SE\"", "\"Lund\"");
    }

    @Test
    void aChildIsNotAddedWhileItsParentIsBeingClosed() {
        countries.publish("upsert");
        countries.rows("code", "'NO'");
        database.execute("begin");
        countries.publish("replace_all");
        CompletableFuture<String> add = blocked(other, cities.publishing(TENANT, "upsert", "{}"));
        database.execute("commit");
        assertThat(add.join()).contains("crm_cities_tbl.country would refer to \"SE\"");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSnapshotThatMissedAPublishOrAChildFailsToSerialize(boolean missedPublish) {
        countries.publish("upsert");
        countries.rows("code", "'NO'");
        assertThat(runStatement(other, "begin isolation level repeatable read; select from geo_countries_tbl"))
                .isEmpty();
        database.execute(missedPublish ? publishing("upsert") : addLund());
        assertThat(runStatement(other, publishing("replace_all"))).startsWith("40001");
        runStatement(other, "rollback");
        database.execute("delete from crm_cities_tbl");
        runStatement(other, "begin isolation level repeatable read");
        assertThat(runStatement(other, publishing("replace_all"))).isEqualTo("deleted 1, skipped 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"NO SE", "SE NO"})
    void aPublishGivesWayToASlowWriterWhoComesForItsRows(String order) {
        countries.publish("upsert");
        countries.rows("code, name", "'NO', 'Norway'", "'SE', 'Sweden'");
        database.execute("begin;" + rename(order.substring(0, 2)));
        CompletableFuture<String> publish = blocked(other, publishing("upsert"));
        database.execute("select pg_sleep(1.2);" + rename(order.substring(3)) + "; commit");
        assertThat(publish.join()).isEqualTo("updated 2");
        assertThat(database.rows("select name, version from geo_countries_vw")).containsOnly("Norway|3", "Sweden|3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "1.2"})
    void aBundleGivesUpItsEarlierStepsWheneverAWriterComesForThem(String pause) {
        runStatement(other, "set deadlock_timeout = '10s'");
        String bundle = "select dataset || ' ' || action from dq_publish_bundle_fn('base', '" + TENANT + "')";
        database.execute(bundle);
        countries.rows("code, name", "'NO', 'Norway'", "'SE', 'Sweden'");
        cities.rows("name, country", "'Lund', 'NO'");
        database.execute("begin; delete from crm_cities_vw");
        CompletableFuture<String> publish = blocked(other, bundle);
        database.execute("select pg_sleep(" + pause + ");" + rename("NO") + "; commit");
        assertThat(publish.join()).isEqualTo("z.countries updated, a.cities inserted");
    }

    @Test
    void aStatementThatAddsChildrenGivesWayToTheirParentsWriter() {
        countries.publish("upsert");
        for (List<String> order : List.of(List.of("NO", "SE"), List.of("SE", "NO"))) {
            database.execute("delete from crm_cities_vw");
            database.execute("begin;" + rename(order.get(0)));
            CompletableFuture<String> add = blocked(other, addLund() + ", ('" + TENANT + "', 'Oslo', 'NO')");
            database.execute(rename(order.get(1)) + "; commit");
            assertThat(add.join()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "delete from geo_countries_vw",
                "insert into geo_countries_vw (tenant_id, code) values ('" + TENANT + "', 'DK')",
                "lock geo_countries_tbl"
            })
    void theCallersLockTimeoutHoldsAndStaysAsItWas(String write) {
        countries.publish("upsert");
        countries.rows("code, name", "'NO', 'Norway'", "'DK', null");
        database.execute("begin;" + write);
        assertThat(runStatement(
                        other,
                        "set deadlock_timeout = '300ms'; set lock_timeout = '300ms'; set statement_timeout = '20s'"))
                .isEmpty();
        assertThat(runStatement(other, publishing("upsert"))).startsWith("55P03");
        database.execute("rollback");
        runStatement(other, "begin");
        assertThat(runStatement(other, publishing("upsert"))).isEqualTo("inserted 1, updated 1");
        assertThat(runStatement(other, "show lock_timeout")).isEqualTo("300ms");
    }

    @Test
    void clearingADatasetGivesWayToPlainSqlThatHoldsItsRows() throws SQLException {
        database.execute("begin");
        countries.publish("upsert");
        try (Connection third = database.connect()) {
            CompletableFuture<String> clear = blocked(other, "select dq_dataset_clear_fn(" + countries.id() + ")");
            CompletableFuture<String> restage = blocked(third, "update dq_countries_artefact_tbl set code = 'XX'");
            database.execute("commit");
            assertThat(restage.join() + clear.join()).isEmpty();
        }
        assertThat(database.rows("select code from dq_countries_artefact_tbl")).isEmpty();
    }

    @Test
    void transactionsThatLockFirstMayStageInAnyOrder() {
        String lock = "select dq_lock_datasets_fn(array[%s, %s], '" + TENANT + "')";
        database.execute("begin;" + lock.formatted(countries.id(), cities.id()));
        countries.rows("code", "'SE'").publish("upsert");
        runStatement(other, "begin");
        CompletableFuture<String> second = blocked(other, lock.formatted(cities.id(), countries.id()));
        assertThat(cities.rows("name, country", "'Lund', 'SE'").publish("upsert"))
                .isEqualTo("inserted 1");
        database.execute("commit");
        assertThat(second.join()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "geo_countries_vw crm_cities_vw",
                "crm_cities_vw geo_countries_vw",
                "dq_cities_artefact_tbl dq_countries_artefact_tbl"
            })
    void applyingGivesWayToAWriterOfSeveralTables(String tables) {
        database.execute("begin; delete from " + tables.split(" ", -1)[0]);
        CompletableFuture<String> apply = blocked(other, project.script("create.sql"));
        database.execute("delete from " + tables.split(" ", -1)[1] + "; commit");
        assertThat(apply.join()).isEmpty();
    }

    @Test
    void applyingWaitsForAPublishThatHasBegun() {
        database.execute(
                "begin; select dq_entity_fn(" + countries.id() + "); lock dq_validation_runs_tbl in access share mode");
        CompletableFuture<String> apply = blocked(other, project.script("create.sql"));
        assertThat(countries.publish("upsert")).isEqualTo("inserted 2");
        database.execute("commit");
        assertThat(apply.join()).isEmpty();
    }

    @Test
    void restagingByPlainSqlDoesNotQueueBehindAnApplyThatWaits() throws SQLException {
        database.execute("begin");
        countries.publish("upsert");
        CompletableFuture<String> apply = blocked(other, project.script("create.sql"));
        try (Connection third = database.connect()) {
            assertThat(runStatement(third, "set lock_timeout = '5s'; delete from dq_cities_artefact_tbl"))
                    .isEmpty();
        }
        database.execute("commit");
        assertThat(apply.join()).isEmpty();
    }

    @Test
    void plainSqlOnStagedRowsWaitsForATransactionThatLockedTheirDataset() {
        database.execute("begin; select dq_lock_datasets_fn(array[" + countries.id() + "])");
        CompletableFuture<String> restage = blocked(other, "delete from dq_countries_artefact_tbl where code = 'SE'");
        countries.rows("code", "'DK'");
        database.execute("commit");
        assertThat(restage.join()).isEmpty();
    }

    private static String rename(String country) {
        return "update geo_countries_vw set name = concat(name, '!') where code = '" + country + "'";
    }

    private static String addLund() {
        return "insert into crm_cities_tbl (tenant_id, name, country) values ('" + TENANT + "', 'Lund', 'SE')";
    }
}
