package dev.stagecraft.bench;

import static dev.stagecraft.testing.Project.TENANT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.stagecraft.bench.Bench.Side;
import dev.stagecraft.javagen.CompiledJava;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Staging, validating and publishing through the generated Java and through the goals, beside psql's copy and plain SQL.
 * Maven runs in a 256 MB heap, and its start, which a skipped build shows, is taken off before the ratio.
 * {@code -Dbench.large=true} adds the millions of rows.
 */
class InterfacesBench {
    private static final int ROWS = Integer.getInteger("bench.rows", 100_000);

    /** Holds the rows as objects, so that making them is not timed. */
    private static final String SERVICE = """
            import com.acme.data.*;
            import com.acme.data.crm.*;
            import java.lang.invoke.MethodType;
            import java.sql.*;
            import java.util.*;

            public class Service implements java.util.function.UnaryOperator<String> {
                private final List<CustomerRow> rows = new ArrayList<>();
                private final UUID tenant = UUID.fromString("%s");
                private final CustomerStaging staging;
                private final UUID dataset;

                public Service(Connection connection, String query) throws Exception {
                    staging = new CustomerStaging(connection);
                    dataset = staging.dataset("customers");
                    var constructor = CustomerRow.class.getConstructors()[0];
                    Class<?>[] types = MethodType.methodType(void.class, constructor.getParameterTypes()).wrap().parameterArray();
                    connection.setAutoCommit(false);
                    try (Statement statement = connection.createStatement()) {
                        statement.setFetchSize(10_000);
                        for (ResultSet row = statement.executeQuery(query); row.next(); ) {
                            Object[] values = new Object[types.length];
                            for (int i = 0; i < types.length; i++) {
                                values[i] = row.getObject(i + 1, types[i]);
                            }
                            rows.add((CustomerRow) constructor.newInstance(values));
                        }
                    }
                    connection.setAutoCommit(true);
                }

                @Override
                public String apply(String work) {
                    try {
                        return switch (work) {
                            case "load" -> "staged " + staging.stage(dataset, rows);
                            case "validate" -> "failed " + staging.validate(dataset, tenant).failures().size();
                            default -> staging.publish(dataset, tenant, PublishMode.REPLACE_ALL).toString();
                        };
                    } catch (SQLException e) {
                        throw new IllegalStateException(e);
                    }
                }
            }
            """.formatted(TENANT);

    private static Maven maven;

    @BeforeAll
    static void install(@TempDir Path home) throws IOException {
        maven = Maven.install(home);
        Bench.report("| Work | SQL | Java | Beside SQL | Goal | Skipped build | Beside SQL, less the skipped build |");
    }

    static Stream<Arguments> shapes() {
        return Stream.of(Shape.values())
                .flatMap(shape -> shape == Shape.PLAIN
                        ? Stream.of(arguments(shape, 100), arguments(shape, 3 * ROWS))
                        : Stream.of(arguments(shape, ROWS)));
    }

    @ParameterizedTest
    @MethodSource
    void shapes(Shape shape, int rows) throws Exception {
        try (Trial trial = new Trial(shape, rows)) {
            if (shape != Shape.PLAIN) {
                trial.populate();
            }
            trial.stage();
            trial.validate("20 rules", 0);
            if (shape == Shape.PLAIN) {
                trial.publish("first publish", "truncate crm_customers_tbl", Map.of("inserted", rows));
                // The first reader of new rows marks them as committed, which no side should pay for.
                trial.publish("nothing changed", "select count(name) from crm_customers_tbl", Map.of("skipped", rows));
            }
            trial.publish(
                    "10% changed",
                    "update dq_customers_artefact_tbl set name = name || '.' where id % 10 = 0 and " + trial.staged,
                    Map.of("updated", rows / 10, "skipped", rows - rows / 10));
        }
    }

    /** Files that are large enough for a goal's fixed cost not to hide the cost of each row. */
    @ParameterizedTest
    @CsvSource({"PLAIN, 10", "COMPOSITE_KEY, 10", "UUID_KEY, 10", "WIDE, 3"})
    @EnabledIfSystemProperty(named = "bench.large", matches = "true")
    void stagingLargeFiles(Shape shape, int times) throws Exception {
        try (Trial trial = new Trial(shape, times * ROWS)) {
            trial.stage();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 50})
    @EnabledIfSystemProperty(named = "bench.large", matches = "true")
    void tenTimesTheRows(int times) throws Exception {
        shapes(Shape.PLAIN, times * ROWS);
    }

    @Test
    @EnabledIfSystemProperty(named = "bench.large", matches = "true")
    void aMillionFailures() throws Exception {
        try (Trial trial = new Trial(Shape.PLAIN, 10 * ROWS)) {
            trial.customers.stage("(select " + Customers.COLUMNS.replace(" age,", " 200,") + " from source)");
            trial.validate("20 rules, one failing on every row, which the goal lists", 1);
            try (Stream<String> lines = Files.lines(trial.project.resolve("target/stagecraft/report/failures.csv"))) {
                assertThat(lines.filter(line -> line.contains("\"age\",\"200\""))
                                .count())
                        .isEqualTo(trial.rows);
            }
        }
    }

    /** One shape's project, database and service. */
    private static final class Trial implements AutoCloseable {
        private final Path project = maven.project();
        private final Shape shape;
        private final int rows;
        private final Customers customers;
        private final TestDatabase database;
        private final String dataset;
        private final String staged;
        private final CompiledJava java;
        private final Connection connection;
        private final UnaryOperator<String> service;
        private final double skipped;

        @SuppressWarnings("unchecked") // The service is compiled while the benchmark runs.
        Trial(Shape shape, int rows) throws Exception {
            this.shape = shape;
            this.rows = rows;
            Path models = project.resolve("src/main/models");
            customers = Customers.create(models, shape.model(), rows, false);
            database = customers.database();
            dataset = database.value("select " + customers.staging().id());
            staged = "dataset_id = '" + dataset + "'";
            java = new CompiledJava(
                    new Project(models).file("stagecraft.yaml", "java_package: com.acme.data"),
                    project.resolve("classes"));
            connection = database.connect();
            service = (UnaryOperator<String>) java.with("Service", SERVICE)
                    .getConstructor(Connection.class, String.class)
                    .newInstance(connection, shape.rows());
            database.execute("""
                    alter table crm_customers_tbl set (autovacuum_enabled = off);
                    alter table dq_customers_artefact_tbl set (autovacuum_enabled = off)""");
            skipped = Bench.medians(Side.of(
                    () -> assertThat(goal("validate", "-Dstagecraft.skip=true")).contains("Skipped")))[0];
        }

        /** Stages and publishes the rows, and surrounds them with the shape's others. */
        void populate() {
            assertThat(service.apply("load")).isEqualTo("staged " + rows);
            assertThat(service.apply("publish")).isEqualTo("inserted " + rows);
            shape.crowd(database);
        }

        void stage() {
            String withDataset = "(dataset_id, " + shape.columns() + ")";
            psql("\\copy (select '%s', * from (%s) r) to 'copy.csv' csv header".formatted(dataset, shape.rows()));
            psql("\\copy (select * from (%s) r (%s)) to 'load.csv' csv header"
                    .formatted(shape.rows(), shape.columns()));
            time(
                    "staging",
                    this::unstage,
                    () -> psql("\\copy dq_customers_artefact_tbl " + withDataset + " from 'copy.csv' csv header"),
                    () -> assertThat(service.apply("load")).isEqualTo("staged " + rows),
                    () -> assertThat(goal("load", "-Dstagecraft.file=load.csv"))
                            .contains("Loaded " + grouped(rows) + " rows"));
            if (shape != Shape.NO_STATISTICS) {
                database.execute("vacuum analyze");
            }
        }

        private void unstage() {
            if (shape == Shape.DATASETS) {
                database.execute("delete from dq_customers_artefact_tbl where " + staged);
                database.execute("vacuum dq_customers_artefact_tbl");
            } else {
                database.execute("truncate dq_customers_artefact_tbl");
            }
        }

        void validate(String work, int failed) {
            String query = "select count(*) from dq_validate_dataset_fn('%s', '%s') where status <> 'passed'"
                    .formatted(dataset, TENANT);
            time(
                    work,
                    () -> {},
                    () -> assertThat(database.value(query)).isEqualTo(String.valueOf(failed)),
                    () -> assertThat(service.apply("validate")).isEqualTo("failed " + failed),
                    () -> assertThat(goal("validate")).contains(failed == 0 ? "Validated" : "failed validation"));
        }

        void publish(String work, String before, Map<String, Integer> counts) {
            String[] told = counts.entrySet().stream()
                    .map(count -> count.getKey() + " " + count.getValue())
                    .sorted()
                    .toArray(String[]::new);
            time(
                    work,
                    () -> database.execute(before),
                    customers.publishing("replace_all", String.join(", ", told)),
                    () -> assertThat(service.apply("publish").split(", ")).containsExactlyInAnyOrder(told),
                    () -> assertThat(goal("publish", "-Dstagecraft.mode=replace_all"))
                            .contains("Published")
                            .contains(
                                    counts.values().stream().map(Trial::grouped).toList()));
        }

        private void time(String work, Runnable prepare, Runnable... sqlJavaAndGoal) {
            Runnable settle = () -> {
                prepare.run();
                database.execute("checkpoint");
            };
            double[] seconds = Bench.medians(
                    Stream.of(sqlJavaAndGoal).map(way -> new Side(settle, way)).toArray(Side[]::new));
            Bench.report(String.format(
                    Locale.ROOT,
                    "| %,d rows, %s: %s | %.3f s | %.3f s | %.2fx | %.2f s | %.2f s | %.2fx |",
                    rows,
                    shape,
                    work,
                    seconds[0],
                    seconds[1],
                    seconds[1] / seconds[0],
                    seconds[2],
                    skipped,
                    (seconds[2] - skipped) / seconds[0]));
        }

        private String goal(String goal, String... properties) {
            Stream<String> common = Stream.of(
                    "stagecraft:" + goal,
                    "-Dstagecraft.url=" + database.url(),
                    "-Dstagecraft.dataset=customers",
                    "-Dstagecraft.tenant=" + TENANT);
            return maven.run(
                    project, 256, Stream.concat(common, Stream.of(properties)).toArray(String[]::new));
        }

        private void psql(String command) {
            ProcessBuilder psql = new ProcessBuilder(
                    "psql", "-X", "-c", command, database.url().substring("jdbc:".length()));
            assertThat(Bench.output(psql.directory(project.toFile()))).startsWith("COPY " + rows);
        }

        private static String grouped(int number) {
            return String.format(Locale.ROOT, "%,d", number);
        }

        @Override
        public void close() throws IOException, SQLException {
            connection.close();
            java.close();
            customers.close();
        }
    }
}
