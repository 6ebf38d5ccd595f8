package dev.stagecraft.publish;

import static dev.stagecraft.testing.Project.TENANT;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code insert ... on conflict} on a store with history. */
class StoreUpsertTest extends StoreFixture {
    private static final int SESSION_COUNT = 8;
    private static final int KEY_COUNT = 40;
    private static final String ON_CONFLICT = " on conflict (tenant_id, code) where valid_to = 'infinity' do ";
    private static final String INCREMENT = "update set n = item.n + 1";
    private static final String INSERT_KEY =
            "insert into t_items_vw as item (tenant_id, code, n) values ('" + TENANT + "', '{key}', 1)";

    /** Runs each session's statement for each key, all sessions at once, and returns the errors. */
    private List<String> executeConcurrently(IntFunction<String> statementOfSession) throws Exception {
        // A slow index keeps each write uncommitted for longer, so that the sessions overlap.
        database.execute("""
                create function delay(text) returns text language plpgsql immutable as $$
                begin perform pg_sleep(random() / 1000); return $1; end $$;
                create index on t_items_tbl (delay(code))""");
        CyclicBarrier barrier = new CyclicBarrier(SESSION_COUNT);
        List<Future<List<String>>> sessions = new ArrayList<>();
        try (ExecutorService executor = Executors.newFixedThreadPool(SESSION_COUNT)) {
            for (int session = 0; session < SESSION_COUNT; session++) {
                String sql = statementOfSession.apply(session);
                sessions.add(executor.submit(() -> executeForEachKey(sql, barrier)));
            }
        }
        List<String> errors = new ArrayList<>();
        for (Future<List<String>> session : sessions) {
            errors.addAll(session.get());
        }
        return errors;
    }

    private List<String> executeForEachKey(String sql, CyclicBarrier barrier) throws Exception {
        List<String> errors = new ArrayList<>();
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            for (int key = 0; key < KEY_COUNT; key++) {
                barrier.await(1, TimeUnit.MINUTES);
                try {
                    statement.execute(sql.replace("{key}", "K" + key));
                } catch (SQLException e) {
                    errors.add(e.toString());
                }
            }
        }
        return errors;
    }

    @ParameterizedTest
    @ValueSource(strings = {INCREMENT, "nothing"})
    void concurrentUpsertsOfNewKeysAllSucceed(String action) throws Exception {
        assertThat(executeConcurrently(_ -> INSERT_KEY + ON_CONFLICT + action)).isEmpty();
        int expectedVersion = action.equals(INCREMENT) ? SESSION_COUNT : 1;
        assertThat(database.value("select n, version, count(*) from t_items_vw group by 1, 2"))
                .isEqualTo(expectedVersion + "|" + expectedVersion + "|" + KEY_COUNT);
    }

    @ParameterizedTest
    @ValueSource(strings = {DELETE, "update t_items_vw set valid_to = now()"})
    void upsertsSucceedWhileOtherSessionsCloseTheKey(String close) throws Exception {
        assertThat(executeConcurrently(session ->
                        session % 3 == 0 ? close + " where code = '{key}'" : INSERT_KEY + ON_CONFLICT + INCREMENT))
                .isEmpty();
        assertThat(database.rows(
                        "select code, count(*), count(distinct version), max(version) from t_items_tbl group by 1"))
                .hasSize(KEY_COUNT)
                .allMatch(row -> row.endsWith("|5|5|5"));
    }

    @Test
    void doNothingLocksNoLiveRow() throws SQLException {
        database.execute(INSERT);
        database.execute("begin; " + INSERT + ON_CONFLICT + "nothing");
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("set lock_timeout = '1s'; " + INSERT + ON_CONFLICT + "nothing; " + UPDATE);
        }
        assertThat(getHistory()).hasSize(2);
    }

    @Test
    void conflictTargetWorksWithAGeneratedId() {
        project.file(
                        "tag.yaml",
                        "{entity: tag, component: t, key: code, columns: {id: {type: uuid, generated: true}, code: text}}")
                .apply(database);
        String insert = "insert into t_tags_vw (tenant_id, code) values ('" + TENANT + "', 'A')" + ON_CONFLICT;
        executeEach(insert + "nothing", insert + "nothing", insert + "update set code = excluded.code");
        assertThat(database.rows("select version from t_tags_tbl")).containsExactly("1");
    }

    @Test
    void bulkInsertHoldsNoLockForEachKey() {
        database.execute("begin; insert into t_items_vw (tenant_id, code, n) select '" + TENANT
                + "', i, i from generate_series(1, 1000) i");
        assertThat(Integer.parseInt(database.value("select count(*) from pg_locks where pid = pg_backend_pid()")))
                .isLessThan(50);
        assertThat(database.rows("table dq_key_locks_tbl")).isEmpty();
    }
}
