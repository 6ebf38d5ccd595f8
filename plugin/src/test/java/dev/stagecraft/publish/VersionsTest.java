package dev.stagecraft.publish;

import static dev.stagecraft.testing.Project.TENANT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No version repeats, although no index holds the version. */
@Tag("sql")
class VersionsTest {
    private static final String ADD = "insert into t_items_tbl (tenant_id, code, n) values ('" + TENANT + "', 'A', 0)";
    private static final String CHANGE = "update t_items_vw set n = n + 1 where code = 'A'";
    private static final String REMOVE = "delete from t_items_vw where code = 'A'";

    private TestDatabase database;
    private Staging items;

    @BeforeEach
    void start(@TempDir Path folder) {
        database = Project.of(
                        folder,
                        "{entity: item, component: t, key: code, columns: {code: text, n: integer}, artefact: true}")
                .database();
        items = Staging.of(database, "items", "items").rows("code, n", "'A', 100");
    }

    @AfterEach
    void close() {
        database.close();
    }

    private List<String> versions(String code) {
        return database.rows("select version from t_items_tbl where code = '" + code + "' order by valid_from");
    }

    @Test
    void anUpdateWritesToNoIndex() {
        database.execute(ADD + "; begin");
        items.publish("upsert");
        database.execute(CHANGE);
        assertThat(database.value("select pg_stat_get_xact_tuples_hot_updated('t_items_tbl'::regclass)"))
                .isEqualTo("2");
    }

    @Test
    void updateOfDatasetIdAloneMakesNoVersion() {
        database.execute(ADD + "; update t_items_tbl set dq_dataset_id = " + items.id());
        assertThat(database.value("select version, dq_dataset_id = " + items.id() + " from t_items_tbl"))
                .isEqualTo("1|t");
    }

    @Test
    void aKeyThatComesAndGoesCountsOnWhoeverWritesIt() {
        List.of(ADD, CHANGE, CHANGE, REMOVE, ADD, CHANGE, REMOVE).forEach(database::execute);
        items.publish("upsert");
        List.of(CHANGE, "update t_items_vw set code = 'B'", "update t_items_vw set code = 'A'", CHANGE)
                .forEach(database::execute);
        assertThat(versions("A")).containsExactly("1", "2", "3", "4", "5", "6", "7", "8", "9");
    }

    @Test
    void aWriterMayNumberItsOwnRows() {
        database.execute("""
                insert into t_items_tbl (tenant_id, code, n, version, valid_from, valid_to)
                values ('%1$s', 'A', 0, 7, '2001-01-01', '2002-01-01'), ('%1$s', 'A', 0, 8, '2002-01-01', 'infinity');
                update t_items_vw set n = 1, version = 9, valid_from = '2003-01-01';
                delete from t_items_vw""".formatted(TENANT));
        items.publish("upsert");
        assertThat(versions("A")).containsExactly("7", "8", "9", "10");
    }

    @ParameterizedTest
    @ValueSource(strings = {"version, valid_from", "1, now()", "4, valid_from"})
    void aDeletedRowThatIsPutBackFollowsItsPast(String numbers) {
        List.of(ADD, CHANGE, CHANGE, "create table saved as table t_items_vw", REMOVE)
                .forEach(database::execute);
        database.execute("insert into t_items_vw select tenant_id, code, n, " + numbers + " from saved");
        assertThat(versions("A")).containsExactly("1", "2", "3", "4");
        assertThat(database.value("select max(valid_from) > max(nullif(valid_to, 'infinity')) from t_items_tbl"))
                .isEqualTo("t");
    }

    @ParameterizedTest
    @ValueSource(strings = {"A", "B"})
    void aWholeRowThatIsCopiedFollowsThePastOfItsKey(String code) {
        List.of(
                        ADD,
                        CHANGE,
                        REMOVE,
                        ADD,
                        "create table saved as select * from t_items_tbl where valid_to = 'infinity'",
                        REMOVE)
                .forEach(database::execute);
        List.of(ADD, CHANGE, CHANGE, REMOVE).forEach(statement -> database.execute(statement.replace("'A'", "'B'")));

        database.execute("update saved set code = '" + code + "'; insert into t_items_tbl table saved");
        assertThat(versions(code)).containsExactly("1", "2", "3", "4");
    }

    @ParameterizedTest
    @ValueSource(strings = {"version", "version desc", "version % 2, version"})
    void aDumpIsRestoredAsItWasInAnyOrder(String order) {
        String all = "select code, n, version, valid_from, valid_to, dq_written_by from t_items_tbl order by version";
        List.of(ADD, CHANGE, CHANGE, REMOVE, ADD, CHANGE).forEach(database::execute);
        database.execute("""
                set session_replication_role = replica;
                update t_items_tbl set dq_written_by = 'another';
                reset session_replication_role;
                create table saved as table t_items_tbl""");
        List<String> dumped = database.rows(all);

        database.execute("set stagecraft.allow_truncate = on; truncate t_items_tbl");
        database.execute("insert into t_items_tbl select * from saved order by " + order);
        assertThat(database.rows(all)).isEqualTo(dumped);
        List.of(CHANGE, REMOVE, ADD).forEach(database::execute);
        assertThat(versions("A")).containsExactly("1", "2", "3", "4", "5", "6", "7");
    }

    @Test
    void aWriterWhoCountsFromZeroStartsAtOne() {
        database.execute("insert into t_items_vw values ('" + TENANT + "', 'A', 0, 0, now())");
        database.execute(CHANGE);
        assertThat(versions("A")).containsExactly("1", "2");
    }

    @Test
    void aWriterWhoNumbersItsUpdatesMayChangeTheKeyOrOverwriteTheSlot() {
        List.of(ADD, CHANGE, CHANGE).forEach(database::execute);
        for (String change : List.of("code = 'B'", "code = 'A'", "dq_slot = 0")) {
            database.execute("update t_items_tbl set version = version + 1, valid_from = now(), " + change
                    + " where valid_to = 'infinity'");
        }
        List.of("update t_items_vw set valid_to = now()", ADD).forEach(database::execute);
        assertThat(versions("A")).containsExactly("1", "2", "3", "4", "5", "6");
        assertThat(versions("B")).containsExactly("1");
    }

    @Test
    void aRowThatWasLoadedWithTheTriggersOffCounts() {
        database.execute("""
                set session_replication_role = replica;
                insert into t_items_vw values ('%s', 'A', 0, 1, '2001-01-01', '2002-01-01');
                reset session_replication_role""".formatted(TENANT));
        database.execute(ADD);
        assertThat(versions("A")).containsExactly("1", "2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"money", "bit(32)"})
    void aKeyWithNoHashIsNotJoinedRowByRow(String type, @TempDir Path folder) {
        String model =
                "{entity: price, component: t, key: k, columns: {k: '%s', n: integer}, artefact: true}".formatted(type);
        try (TestDatabase prices = Project.of(folder, model).database()) {
            Staging staging = Staging.of(prices, "prices", "prices");
            prices.execute("set statement_timeout = '30s'");
            prices.execute(
                    "insert into dq_prices_artefact_tbl (dataset_id, k, n) select %s, i::%s, 0 from generate_series(1, 40000) i"
                            .formatted(staging.id(), type));
            staging.publish("upsert");
            prices.execute(
                    "update dq_prices_artefact_tbl set n = 1; delete from dq_prices_artefact_tbl where k = 1::" + type);
            assertThat(staging.publish("replace_all")).isEqualTo("deleted 1, updated 39999");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void aClosedRowCannotRepeatAVersion(int version) {
        List.of(ADD, CHANGE, CHANGE, REMOVE, ADD, CHANGE).forEach(database::execute);
        assertThatThrownBy(() ->
                        database.execute("insert into t_items_tbl values ('%s', 'A', 0, %d, '2001-01-01', '2002-01-01')"
                                .formatted(TENANT, version)))
                .hasMessageContaining("duplicate key");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aWriterWhoMissedAWholeLifeOfItsKeyIsStopped(boolean publishes) throws SQLException {
        List.of(ADD, CHANGE, REMOVE).forEach(database::execute);
        try (Connection stale = database.connect();
                Statement statement = stale.createStatement()) {
            statement.execute("begin isolation level repeatable read; select from t_items_tbl");
            List.of(ADD, CHANGE, CHANGE, REMOVE).forEach(database::execute);
            assertThatThrownBy(() -> statement.execute(publishes ? items.publishing(TENANT, "upsert", "{}") : ADD))
                    .isInstanceOfSatisfying(
                            SQLException.class,
                            e -> assertThat(e.getSQLState()).isEqualTo(publishes ? "40001" : "23505"));
        }
        assertThat(versions("A")).containsExactly("1", "2", "3", "4", "5");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "with gone as (" + REMOVE
                        + " returning *) insert into t_items_tbl (tenant_id, code, n) select tenant_id, code, 9 from gone",
                "update t_items_vw set code = case code when 'A' then 'C' else 'A' end",
                "update t_items_vw set code = 'A', valid_to = case code when 'A' then now() else valid_to end"
            })
    void oneStatementCannotFreeAKeyAndTakeIt(String statement) {
        List.of(ADD, CHANGE, CHANGE, ADD.replace("'A'", "'B'")).forEach(database::execute);
        assertThatThrownBy(() -> database.execute(statement)).hasMessageContaining("duplicate key");
        assertThat(versions("A")).containsExactly("1", "2", "3");
    }
}
