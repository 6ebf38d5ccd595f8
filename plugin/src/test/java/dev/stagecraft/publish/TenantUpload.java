package dev.stagecraft.publish;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.javagen.CompiledJava;
import java.io.IOException;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.postgresql.PGConnection;

/** One file of one tenant in {@link TenantLoadFaultTest}, and the ways to load and publish it. */
public record TenantUpload(UUID tenant, UUID id, int rowCount) {
    /** Every row names its tenant, its upload and that upload's size. All tenants use the same keys. */
    static final String MODEL = """
            {entity: item, component: t, key: code, artefact: true,
             columns: {code: integer, owner: uuid, upload_id: uuid, row_count: integer}}
            ---
            {dataset: items, entity: item}
            ---
            {bundle: all, datasets: [items]}
            """;

    static final String SETTINGS = "{java_package: data, grants: {t: [t_service]}}";

    private static final String DATASET = "dq_dataset_id_fn('items')";

    /** Loads an upload and publishes it with {@code replace_all}, on a connection that is under auto-commit at first. */
    public interface Steps {
        void run(Connection connection, TenantUpload upload) throws Exception;
    }

    record Client(String name, boolean stagesSharedRows, Steps steps) {}

    static List<Client> createClients(CompiledJava java) throws Exception {
        return List.of(
                new Client("SQL, one transaction", false, (connection, upload) -> {
                    execute(
                            connection,
                            "begin; select dq_lock_loads_fn(array[%s], '%s')".formatted(DATASET, upload.tenant));
                    upload.publishId(connection, "'" + upload.stageOwnRows(connection) + "'");
                    execute(connection, "commit");
                }),
                new Client("SQL, dataset id", false, (connection, upload) -> {
                    upload.commitOwnRows(connection);
                    assertThat(queryValue(
                                    connection,
                                    "select max(evaluated) from dq_validate_dataset_fn(%s, '%s')"
                                            .formatted(DATASET, upload.tenant)))
                            .isEqualTo(String.valueOf(upload.rowCount));
                    upload.publishDataset(connection);
                }),
                new Client("SQL, bundle", false, (connection, upload) -> {
                    String load = upload.commitOwnRows(connection);
                    execute(
                            connection,
                            "select dq_publish_bundle_fn('all', '%s', 'replace_all')".formatted(upload.tenant));
                    execute(connection, "select dq_discard_load_fn('%s')".formatted(load));
                }),
                new Client("Java, one transaction", false, compileSteps(java, "InTransaction", """
                        connection.setAutoCommit(false);
                        items.lockLoads(tenant, dataset);
                        items.publish(items.stage(dataset, tenant, rows), tenant, PublishMode.REPLACE_ALL);
                        connection.commit();""")),
                new Client("Java, auto-commit", false, compileSteps(java, "UnderAutoCommit", """
                        items.stage(dataset, tenant, rows);
                        items.publish(items.validate(dataset, tenant).load(), tenant, PublishMode.REPLACE_ALL);""")),
                new Client("Java, shared rows", true, compileSteps(java, "WithSharedRows", """
                        items.stage(dataset, rows);
                        items.publish(dataset, tenant, PublishMode.REPLACE_ALL);""")));
    }

    private static Steps compileSteps(CompiledJava java, String className, String statements) throws Exception {
        return (Steps) java.with(className, """
                import data.*;
                import data.t.*;
                import dev.stagecraft.publish.TenantUpload;

                public class %s implements TenantUpload.Steps {
                    public void run(java.sql.Connection connection, TenantUpload upload) throws Exception {
                        var tenant = upload.tenant();
                        var items = new ItemStaging(connection);
                        var dataset = items.dataset("items");
                        var rows = java.util.stream.IntStream.range(0, upload.rowCount())
                                .mapToObj(code -> new ItemRow(code, tenant, upload.id(), upload.rowCount()));
                        %s
                    }
                }
                """.formatted(className, statements))
                .getConstructor()
                .newInstance();
    }

    void stageSharedRows(Connection connection) throws SQLException, IOException {
        execute(connection, "begin; select dq_dataset_clear_fn(" + DATASET + ")");
        copyRows(connection, queryValue(connection, "select " + DATASET));
        execute(connection, "commit");
    }

    void publishDataset(Connection connection) throws SQLException {
        publishId(connection, DATASET);
    }

    private void publishId(Connection connection, String idSql) throws SQLException {
        execute(connection, "select t_publish_items_from_dq_fn(%s, '%s', 'replace_all')".formatted(idSql, tenant));
    }

    private String commitOwnRows(Connection connection) throws SQLException, IOException {
        execute(connection, "begin");
        String load = stageOwnRows(connection);
        execute(connection, "commit");
        return load;
    }

    private String stageOwnRows(Connection connection) throws SQLException, IOException {
        String load = queryValue(connection, "select dq_begin_load_fn('items', '%s', '%s.csv')".formatted(tenant, id));
        copyRows(connection, load);
        return load;
    }

    private void copyRows(Connection connection, String batchId) throws SQLException, IOException {
        String csv = IntStream.range(0, rowCount)
                .mapToObj(code -> "%s,%d,%s,%s,%d\n".formatted(batchId, code, tenant, id, rowCount))
                .collect(joining());
        connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn(
                        "copy dq_items_artefact_tbl (dataset_id, code, owner, upload_id, row_count) from stdin (format csv)",
                        new StringReader(csv));
    }

    static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static String queryValue(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            row.next();
            return row.getString(1);
        }
    }
}
