package dev.stagecraft.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Eight connections load, validate and publish at once, while others write by plain SQL, apply the models and end backends. {@code
 * -Dfaults.steps} makes it longer, and {@code -Dfaults.seed} different.
 */
@Tag("sql")
class FaultTest {
    private static final int STEPS = Integer.getInteger("faults.steps", 25);
    private static final int SEED = Integer.getInteger("faults.seed", 0);

    /** A backend that was ended, and a reference that was kept true. */
    private static final String EXPECTED = "57P01|08...|23503";

    private final Set<String> failures = ConcurrentHashMap.newKeySet();
    private final Map<String, Integer> outcomes = new ConcurrentSkipListMap<>();
    private TestDatabase database;

    @ParameterizedTest
    @ValueSource(strings = {"read committed", "repeatable read"})
    void theStoresStayWhole(String isolation, @TempDir Path folder) throws Exception {
        Project project = Project.of(folder, Workload.MODEL).file("notes.csv", Workload.SEED);
        String create = project.script("create.sql");
        String populate = project.script("populate.sql");
        try (TestDatabase opened = project.database()) {
            database = opened;
            Workload.DATASETS.forEach(name -> database.execute(workload(0).load(name)));
            ExecutorService threads = Executors.newCachedThreadPool();
            List<Future<?>> publishers = IntStream.range(0, 8)
                    .mapToObj(this::workload)
                    .<Future<?>>map(workload -> threads.submit(() ->
                            work(isolation, Stream.generate(workload::step).limit(STEPS))))
                    .toList();
            // One writer for each store: two would deadlock each other in any table.
            List<Future<?>> writers = Workload.DATASETS.stream()
                    .<Future<?>>map(name -> {
                        Workload workload = workload(name.hashCode());
                        return threads.submit(() -> work(
                                isolation,
                                Stream.generate(() -> workload.write(name)).takeWhile(sql -> !done(publishers))));
                    })
                    .toList();
            Workload deployer = workload(-1);
            Future<?> deployments = threads.submit(() -> work(
                    isolation,
                    Stream.generate(() -> deployer.deploy(create, populate))
                            .takeWhile(sql -> !done(publishers))
                            .flatMap(sql -> sql)));
            for (int kills = 0; kills < STEPS && !done(publishers); kills++) {
                database.execute("""
                        select pg_sleep(0.2), pg_terminate_backend((select pid from pg_stat_activity
                        where datname = current_database() and application_name = 'worker' and state = 'active'
                          and backend_type = 'client backend' order by pid offset %d limit 1))""".formatted(kills % 8));
            }
            for (Future<?> worker :
                    Stream.concat(publishers.stream(), writers.stream()).toList()) {
                worker.get(STEPS * 10L, TimeUnit.SECONDS);
            }
            deployments.get(STEPS * 10L, TimeUnit.SECONDS);
            threads.shutdown();
            if (System.getProperty("faults.steps") != null) {
                System.out.printf(
                        "%s: publishes|deadlocks %s; transactions by outcome %s%n",
                        isolation, database.value("""
                                select (select count(*) from dq_publications_tbl), deadlocks
                                from pg_stat_database where datname = current_database()"""), outcomes);
            }

            failures.removeIf(failure -> failure.startsWith("40001") && isolation.equals("repeatable read"));
            assertThat(failures).isEmpty();
            assertWhole();
            if (isolation.equals("read committed")) {
                assertThat(database.rows("select distinct dataset_code from dq_publications_tbl where updated > 0"))
                        .hasSameElementsAs(Workload.DATASETS);
            }
            assertThat(database.rows("select 1 from dq_publications_tbl")).isNotEmpty();
        }
    }

    private Workload workload(int worker) {
        return new Workload(new Random(SEED * 100L + worker));
    }

    private static boolean done(List<Future<?>> workers) {
        return workers.stream().allMatch(Future::isDone);
    }

    private void assertWhole() {
        database.execute(
                """
                create temporary view stored as
                select 'lands' as store, 'lands' as dataset, code::text as key, * from t_lands_tbl
                union all select 'notes', 'notes', code::text, * from t_notes_tbl
                union all select 'towns', 'towns', code::text, COLUMNS from t_towns_tbl
                union all select 'tags', 'towns', code || '/' || tag, COLUMNS from t_tags_tbl""".replace(
                                "COLUMNS",
                                "tenant_id, code, load, tenant, version, valid_from, valid_to, dq_dataset_id, dq_written_by, dq_slot"));
        assertNone("lost versions, overlaps and second live rows", """
                select * from (select store, tenant_id, key, version, valid_from, row_number() over w as n, lag(valid_to) over w as previous
                               from stored window w as (partition by store, tenant_id, key order by version)) v
                where version <> n or previous > valid_from""");
        assertNone("rows in the wrong tenant", "select * from stored where tenant <> tenant_id");
        assertNone("live orphans", """
                select tenant_id, land from t_towns_vw except select tenant_id, code from t_lands_vw
                union all (select tenant_id, code from t_tags_vw except select tenant_id, code from t_towns_vw)""");
        assertNone("half publishes", """
                select p.id, p.inserted + p.updated, count(s.code), count(distinct s.load)
                from dq_publications_tbl p left join stored s
                    on (s.dataset, s.tenant_id, s.valid_from) = (p.dataset_code, p.tenant_id, p.published_at) and s.load not like 'direct%'
                group by p.id having count(s.code) <> p.inserted + p.updated or count(distinct s.load) > 1""");
        assertNone("rows of no publish", """
                select * from stored where load not like 'direct%' and valid_from not in (select published_at from dq_publications_tbl)""");
        assertNone("half bundles", """
                select publication_id from dq_publications_tbl where bundle_code is not null
                group by publication_id, bundle_code having string_agg(dataset_code, '-' order by dataset_code) <> bundle_code""");
    }

    private void assertNone(String what, String query) {
        assertThat(database.rows(query)).as(what).isEmpty();
    }

    private Void work(String isolation, Stream<String> transactions) throws SQLException {
        Connection connection = database.connect();
        for (String sql : (Iterable<String>) transactions::iterator) {
            try (Statement statement = connection.createStatement()) {
                statement.setEscapeProcessing(false);
                statement.execute("rollback; set application_name = worker; set default_transaction_isolation = '"
                        + isolation + "'");
                // The driver would commit in the middle of a long script.
                statement.execute("begin;" + sql + ";commit");
                outcomes.merge(sql.contains("create table") ? "applied" : "done", 1, Integer::sum);
            } catch (SQLException e) {
                outcomes.merge(e.getSQLState(), 1, Integer::sum);
                boolean keyWasLive = e.getSQLState().equals("23505") && sql.contains("insert into t_");
                if (!e.getSQLState().matches(EXPECTED) && !keyWasLive) {
                    failures.add(e.getSQLState() + " " + e.getMessage() + "\n"
                            + sql.substring(0, Math.min(sql.length(), 1000)));
                }
                if (!connection.isValid(0)) {
                    connection = database.connect();
                }
            }
        }
        connection.close();
        return null;
    }
}
