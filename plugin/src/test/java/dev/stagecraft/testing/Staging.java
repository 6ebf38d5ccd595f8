package dev.stagecraft.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.postgresql.util.PSQLWarning;

/** One dataset of a test's database, in a project with no {@code product}: stage it, validate it, publish it. */
public record Staging(TestDatabase database, String code, String artefactType) {
    /** Registers the dataset. */
    public static Staging of(TestDatabase database, String code, String artefactType) {
        database.execute("select dq_datasets_upsert_fn('%s', '%s')".formatted(code, artefactType));
        return new Staging(database, code, artefactType);
    }

    /** SQL for the dataset's id. */
    public String id() {
        return "dq_dataset_id_fn('" + code + "')";
    }

    /** Replaces the staged rows. Each row is a list of SQL values for the columns; they are numbered from 1. */
    public Staging rows(String columns, String... rows) {
        database.execute("select dq_dataset_clear_fn(" + id() + ")");
        insertRows(id(), columns, rows);
        return this;
    }

    /** Replaces a tenant's load in the same way, and returns SQL for its id. */
    public String loadRows(String tenant, String columns, String... rows) {
        String loadId = "'" + database.value("select dq_begin_load_fn('%s', '%s')".formatted(code, tenant)) + "'";
        insertRows(loadId, columns, rows);
        return loadId;
    }

    private void insertRows(String batchId, String columns, String... rows) {
        if (rows.length > 0) {
            database.execute("insert into dq_%s_artefact_tbl (dataset_id, dq_row_id, %s) values %s"
                    .formatted(
                            artefactType,
                            columns,
                            IntStream.range(0, rows.length)
                                    .mapToObj(i -> "(%s, %d, %s)".formatted(batchId, i + 1, rows[i]))
                                    .collect(joining(", "))));
        }
    }

    /** Publishes into {@link Project#TENANT}, and gives the counts as in {@code inserted 2, skipped 1}. */
    public String publish(String mode) {
        return publish(Project.TENANT, mode, "{}");
    }

    public String publish(String tenant, String mode, String params) {
        return String.join(", ", database.rows(publishing(tenant, mode, params)));
    }

    /** The query that {@link #publish} runs. */
    public String publishing(String tenant, String mode, String params) {
        return "select action || ' ' || record_count from dq_publish_dataset_fn(%s, '%s', '%s', '%s') order by action"
                .formatted(id(), tenant, mode, params);
    }

    /** Validates for {@link Project#TENANT}, and gives each failure as {@code row|rule}. */
    public List<String> failures(String params) {
        assertThat(database.rows(
                        "select rule, observed from dq_validate_dataset_fn(%s, '%s', '%s') where status = 'error'"
                                .formatted(id(), Project.TENANT, params)))
                .isEmpty();
        return database.rows(
                "select dq_row_id, rule from dq_validation_failures_vw where dataset_id = %s and tenant_id = '%s' order by 1, 2"
                        .formatted(id(), Project.TENANT));
    }

    /** The changes that a dry run shows, as JSON. */
    public List<String> samples(String mode) throws SQLException {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            statement.execute(publishing(Project.TENANT, mode, "{\"dry_run\": true, \"sample\": 100}"));
            return Stream.iterate(statement.getWarnings(), Objects::nonNull, SQLWarning::getNextWarning)
                    .map(notice ->
                            ((PSQLWarning) notice).getServerErrorMessage().getDetail())
                    .toList();
        }
    }
}
