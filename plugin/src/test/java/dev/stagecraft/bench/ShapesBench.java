package dev.stagecraft.bench;

import dev.stagecraft.bench.Bench.Side;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whether a publish's time follows the dataset's size, and nothing else. */
class ShapesBench {
    private static final int ROWS = 100_000;

    @TempDir
    Path folder;

    private Customers published(int rows) {
        Customers customers = Customers.create(folder, Customers.withoutRules(), rows, false);
        customers.stage("source");
        customers.staging().publish("upsert");
        customers.database().execute("vacuum analyze");
        return customers;
    }

    private static Side unchanged(Customers customers, int rows) {
        return Side.of(customers.publishing("replace_all", "skipped " + rows));
    }

    @ParameterizedTest
    @EnumSource(names = {"HISTORY", "TENANTS", "DATASETS"})
    void otherRows(Shape what) {
        try (Customers crowded = published(ROWS);
                Customers alone = published(ROWS)) {
            what.crowd(crowded.database());
            crowded.database().execute("vacuum analyze");
            Bench.timesAsLong(
                    "100,000 rows unchanged among " + what + " (2,000,000 more rows), beside none",
                    unchanged(crowded, ROWS),
                    unchanged(alone, ROWS));
        }
    }

    @Test
    void noStatistics() {
        int rows = 2 * ROWS;
        try (Customers without = Customers.create(folder, Customers.withoutRules(), rows, false);
                Customers with = published(rows)) {
            Function<Customers, Runnable> twice = customers -> () -> {
                customers.publishing("upsert", "inserted " + rows).run();
                customers.publishing("replace_all", "skipped " + rows).run();
                customers.database().execute("rollback");
            };
            Bench.timesAsLong(
                    "200,000 rows published twice in the transaction that staged them, beside with statistics",
                    new Side(
                            () -> {
                                without.database()
                                        .execute("begin; truncate crm_customers_tbl, dq_customers_artefact_tbl");
                                without.stage(without.staging(), "source");
                            },
                            twice.apply(without)),
                    new Side(() -> with.database().execute("begin; truncate crm_customers_tbl"), twice.apply(with)));
        }
    }

    @Test
    void tenthCallOnOneConnection() {
        try (Customers tenth = Customers.create(folder, Customers.withoutRules(), ROWS, false);
                Customers first = published(ROWS)) {
            tenth.stage("(select * from source limit 1)");
            IntStream.range(0, 9).forEach(call -> tenth.staging().publish("replace_all"));
            tenth.database()
                    .execute("select dq_dataset_clear_fn(" + tenth.staging().id() + ")");
            tenth.stage(tenth.staging(), "source");
            tenth.staging().publish("upsert");
            Function<Customers, Side> changed = customers -> new Side(
                    () -> customers
                            .database()
                            .execute("update dq_customers_artefact_tbl set age = age + 1 where id % 10 = 0"),
                    customers.publishing("upsert", "skipped 90000, updated 10000"));
            Bench.timesAsLong(
                    "100,000 rows, 10% changed, after nine calls with one row, beside none",
                    changed.apply(tenth), changed.apply(first));
        }
    }
}
