package dev.stagecraft.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.javagen.CompiledJava;
import dev.stagecraft.publish.TenantUpload.Client;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Twenty tenants load and publish their own files through one dataset at once, by SQL and by generated Java, while
 * backends are terminated. {@code -Dfaults.uploads} makes it longer, and {@code -Dfaults.seed} different.
 */
@Tag("sql")
class TenantLoadFaultTest {
    private static final int TENANT_COUNT = 20;
    private static final int UPLOADS_PER_TENANT = Integer.getInteger("faults.uploads", 4);
    private static final int SEED = Integer.getInteger("faults.seed", 0);
    private static final String TERMINATED = "terminated";
    private static final String FOREIGN_ROWS = "select * from t_items_tbl where owner <> tenant_id";

    private final Map<String, Integer> outcomes = new ConcurrentSkipListMap<>();
    private final Set<String> errors = ConcurrentHashMap.newKeySet();
    private final Set<String> acknowledgedUploads = ConcurrentHashMap.newKeySet();
    private Project project;
    private TestDatabase database;

    @BeforeEach
    void createDatabase(@TempDir Path models) {
        project = Project.of(models, TenantUpload.MODEL).file("stagecraft.yaml", TenantUpload.SETTINGS);
        database = project.database();
    }

    @AfterEach
    void dropDatabase() {
        database.close();
    }

    @Test
    void noRowReachesAnotherTenant(@TempDir Path classes) throws Exception {
        try (CompiledJava java = new CompiledJava(project, classes)) {
            List<Client> clients = TenantUpload.createClients(java);
            runTenants(clients, UPLOADS_PER_TENANT, UPLOADS_PER_TENANT * TENANT_COUNT / 2);
            if (System.getProperty("faults.uploads") != null) {
                System.out.println("uploads by outcome: " + outcomes);
            }

            assertThat(database.rows(FOREIGN_ROWS)).as("rows in another tenant").isEmpty();
            assertThat(errors).isEmpty();
            assertUploadsAreAtomic();
            assertThat(outcomes).containsKey(TERMINATED);
            // Shared rows may be replaced before every one of their publishes.
            assertThat(clients).allMatch(client -> client.stagesSharedRows() || outcomes.containsKey(client.name()));
        }
    }

    /** The control: all tenants stage the shared rows, and then publish the dataset's id. */
    @Test
    void theCheckFindsRowsThatReachedAnotherTenant() throws Exception {
        CyclicBarrier staged = new CyclicBarrier(TENANT_COUNT);
        Client unsafe = new Client("unsafe", true, (connection, upload) -> {
            upload.stageSharedRows(connection);
            staged.await();
            upload.publishDataset(connection);
        });
        runTenants(List.of(unsafe), 1, 0);

        assertThat(database.rows("select distinct tenant_id from (" + FOREIGN_ROWS + ") r"))
                .hasSize(TENANT_COUNT - 1);
    }

    private void assertUploadsAreAtomic() {
        assertThat(database.rows("select distinct upload_id from t_items_tbl")).containsAll(acknowledgedUploads);
        assertThat(database.rows("""
                select p.id from dq_publications_tbl p left join t_items_tbl s on (s.tenant_id, s.valid_from) = (p.tenant_id, p.published_at)
                group by p.id having count(distinct upload_id) <> 1 or count(s.code) <> min(row_count) or p.skipped > 0"""))
                .as("publications that are not one whole upload")
                .isEmpty();
        assertThat(
                        database.rows(
                                "select tenant_id from t_items_vw group by 1 having count(distinct upload_id) = 1 and count(*) = min(row_count)"))
                .as("tenants whose live rows are one whole upload")
                .hasSize(TENANT_COUNT);
        assertThat(database.rows("""
                select a.dataset_id from dq_items_artefact_tbl a left join dq_loads_tbl l on l.batch_id = a.dataset_id
                group by 1 having bool_or(l.load_id is null or l.tenant_id <> a.owner) or count(distinct upload_id) > 1 or count(*) <> min(row_count)"""))
                .as("staged rows that are not one whole upload in its tenant's current load")
                .isEmpty();
    }

    private void runTenants(List<Client> clients, int uploadCount, int maxTerminations) throws Exception {
        Random random = new Random(SEED);
        ExecutorService threads = Executors.newFixedThreadPool(TENANT_COUNT);
        try {
            List<Future<Void>> tenants = IntStream.range(0, TENANT_COUNT)
                    .mapToObj(index -> threads.submit(() -> runTenant(index, clients, uploadCount)))
                    .toList();
            for (int i = 0; i < maxTerminations && !tenants.stream().allMatch(Future::isDone); i++) {
                database.execute("""
                        select pg_sleep(%d / 1000.0);
                        select pg_terminate_backend(pids[1 + %d %% cardinality(pids)]) from (
                            select array_agg(pid) from pg_stat_activity
                            where datname = current_database() and application_name = 'tenant' and backend_type = 'client backend'
                        ) a (pids)""".formatted(random.nextInt(200), random.nextInt(1000)));
            }
            for (Future<Void> tenant : tenants) {
                tenant.get(60L * uploadCount, TimeUnit.SECONDS);
            }
        } finally {
            threads.shutdownNow();
        }
    }

    /** Uploads by random clients until {@code uploadCount} uploads are acknowledged, or any tenant has an unexpected error. */
    private @Nullable Void runTenant(int index, List<Client> clients, int uploadCount) throws Exception {
        Random random = new Random(SEED * 100L + index);
        UUID tenant = new UUID(1, index);
        Connection connection = database.connect();
        for (int acknowledged = 0; acknowledged < uploadCount && errors.isEmpty(); ) {
            Client client = clients.get(random.nextInt(clients.size()));
            TenantUpload upload = new TenantUpload(tenant, UUID.randomUUID(), 1 + random.nextInt(40));
            try {
                TenantUpload.execute(connection, "set application_name = tenant; set role t_service");
                client.steps().run(connection, upload);
                connection.setAutoCommit(true);
                acknowledgedUploads.add(upload.id().toString());
                acknowledged++;
                outcomes.merge(client.name(), 1, Integer::sum);
            } catch (SQLException e) {
                String state = String.valueOf(e.getSQLState());
                if (state.matches("57P01|08...")) {
                    outcomes.merge(TERMINATED, 1, Integer::sum);
                } else if (state.equals("SC004") && client.stagesSharedRows()) {
                    outcomes.merge("replaced", 1, Integer::sum);
                } else {
                    errors.add(client.name() + ": " + state + " " + e.getMessage());
                }
                connection.abort(Runnable::run); // Unlike close, it does not fail on a terminated backend.
                connection = database.connect();
            }
        }
        connection.abort(Runnable::run);
        return null;
    }
}
