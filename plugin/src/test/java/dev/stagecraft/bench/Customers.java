package dev.stagecraft.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.bench.Bench.Side;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;

/** The benchmark's entity in a database of its own, beside a table {@code source} of rows to stage. */
record Customers(TestDatabase database, Staging staging) implements AutoCloseable {
    static final String COLUMNS = "code, id, name, email, country, status, segment, amount, age, created_at";

    /** The model with its 20 rules. */
    static String withRules() {
        return Bench.resource("customer.yaml");
    }

    static String withoutRules() {
        return withoutRules(withRules());
    }

    static String withoutRules(String model) {
        return model.substring(0, model.indexOf("rules:\n"));
    }

    /** With {@code dirty}, one row in a hundred has a defect. */
    static Customers create(Path folder, String model, int rows, boolean dirty) {
        TestDatabase database = Project.of(folder, model).apply(Bench.database());
        String script = Bench.resource("rows.sql")
                .replace(":rows", String.valueOf(rows))
                .replace(":dirty", String.valueOf(dirty));
        database.execute(script.substring(0, script.indexOf("vacuum")));
        database.execute("vacuum analyze source");
        return new Customers(database, Staging.of(database, "customers", "customers"));
    }

    /** Gives the source a shape's further columns, and stages it. */
    Customers staged(Shape shape) {
        database.execute("create table shaped (%s) as %s; drop table source; alter table shaped rename to source"
                .formatted(shape.columns(), shape.rows()));
        database.execute("vacuum analyze source");
        stage("source");
        return this;
    }

    /** Stages the rows of a table or query afresh, with statistics, as the baselines' source has them. */
    void stage(String from) {
        database.execute("truncate dq_customers_artefact_tbl");
        stage(staging, from);
        database.execute("vacuum analyze dq_customers_artefact_tbl");
    }

    void stage(Staging dataset, String from) {
        database.execute("insert into dq_customers_artefact_tbl select %s, '%s', * from %s s"
                .formatted(dataset.id(), Project.SYSTEM, from));
    }

    /** Reports how many times faster work on the staged rows is than work on the source: after a vacuum, and before one. */
    void timesFaster(String row, Side work, Side other) {
        Bench.timesFaster(row, work, other);
        Bench.timesFaster(
                row + ", just staged", rewriting("dq_customers_artefact_tbl", work), rewriting("source", other));
    }

    private Side rewriting(String table, Side side) {
        return new Side(
                () -> {
                    side.prepare().run();
                    database.execute("""
                            create temporary table kept as table %1$s;
                            truncate %1$s;
                            insert into %1$s table kept;
                            drop table kept""".formatted(table));
                    database.execute("checkpoint");
                },
                side.work());
    }

    /** Work that publishes, and must give these counts. */
    Runnable publishing(String mode, String counts) {
        return () -> assertThat(staging.publish(mode)).isEqualTo(counts);
    }

    @Override
    public void close() {
        database.close();
    }
}
