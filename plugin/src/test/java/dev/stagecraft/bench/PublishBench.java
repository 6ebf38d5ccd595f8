package dev.stagecraft.bench;

import static dev.stagecraft.testing.Project.TENANT;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.bench.Bench.Side;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Publishing, with its built-in validation, beside a bare insert and a dbt-style snapshot. */
class PublishBench {
    private static final int ROWS = 300_000;

    @TempDir
    Path folder;

    private Customers customers(Shape shape, int rows) {
        return Customers.create(folder, Customers.withoutRules(shape.model()), rows, false)
                .staged(shape);
    }

    static Side first(Customers customers, int rows) {
        return new Side(
                () -> customers.database().execute("truncate crm_customers_tbl; checkpoint"),
                customers.publishing("upsert", "inserted " + rows));
    }

    @ParameterizedTest
    @EnumSource(names = {"PLAIN", "WIDE", "COMPOSITE_KEY", "UUID_KEY"})
    void threeRows(Shape shape) {
        try (Customers customers = customers(shape, ROWS)) {
            TestDatabase database = customers.database();
            database.execute("create table copy (like crm_customers_tbl including all)");
            Bench.timesAsLong(
                    "First publish, 300,000 rows, " + shape + ", beside insert ... select",
                    first(customers, ROWS),
                    new Side(
                            () -> database.execute("truncate copy; checkpoint"),
                            () -> database.execute(
                                    "insert into copy select '%s', *, 1, now(), 'infinity', '%1$s', 'bench' from source"
                                            .formatted(TENANT))));

            database.execute("""
                    drop table copy;
                    create table published as select * from crm_customers_tbl;
                    create table snapped as select *, md5(code) as row_hash, now() as valid_from, null::timestamptz as valid_to from source;
                    create table snapshot (like snapped)""");
            republish(customers, shape, "nothing changed", "skipped " + ROWS);

            database.execute("update source set amount = amount + 1 where id % 100 < 10");
            database.execute("vacuum (full, analyze) source");
            customers.stage("source");
            republish(customers, shape, "10% changed", "skipped 270000, updated 30000");
        }
    }

    private static void republish(Customers customers, Shape shape, String what, String counts) {
        TestDatabase database = customers.database();
        String snapshot = snapshot(shape);
        customers.timesFaster(
                "Publish with " + what + ", " + shape + ", beside the snapshot",
                new Side(
                        () -> restore(database, "crm_customers_tbl", "published"),
                        customers.publishing("replace_all", counts)),
                new Side(() -> restore(database, "snapshot", "snapped"), () -> database.execute(snapshot)));
    }

    /** The baseline, with a shape's key and columns in place of the plain ones. */
    private static String snapshot(Shape shape) {
        List<String> compared = Stream.of(shape.columns().split(", "))
                .filter(column -> !shape.key().contains(column))
                .toList();
        return Bench.resource("baseline_snapshot.sql")
                .replaceAll("[sl].code = [sl].code", Sql.equal("l", "s", shape.key()))
                .replaceAll(
                        "\\(([sl])\\.id, [^)]*",
                        "(" + compared.stream().map(column -> "$1." + column).collect(joining(", ")))
                .replace(Customers.COLUMNS, shape.columns());
    }

    private static void restore(TestDatabase database, String table, String from) {
        database.execute("truncate " + table + "; insert into " + table + " select * from " + from);
        database.execute("vacuum analyze " + table);
        database.execute("checkpoint");
    }

    @Test
    void fewRowsIntoALargeStore() {
        try (Customers large = customers(Shape.PLAIN, ROWS);
                Customers empty = customers(Shape.PLAIN, 100)) {
            large.staging().publish("upsert");
            large.database().execute("vacuum analyze");
            Bench.timesAsLong(
                    "100 rows into a store of 300,000, beside an empty store",
                    few(large, ""),
                    few(empty, "truncate crm_customers_tbl;"));
        }
    }

    /** A hundred new keys, scattered over the store's. */
    private static Side few(Customers customers, String reset) {
        Staging few = Staging.of(customers.database(), "few", "customers");
        return new Side(
                () -> {
                    customers.database().execute(reset + "select dq_dataset_clear_fn(" + few.id() + ")");
                    customers.stage(
                            few, "(select code || random() as " + Customers.COLUMNS + " from source limit 100)");
                },
                () -> assertThat(few.publish("upsert")).isEqualTo("inserted 100"));
    }
}
