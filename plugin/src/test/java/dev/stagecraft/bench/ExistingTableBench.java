package dev.stagecraft.bench;

import static dev.stagecraft.testing.Project.TENANT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.bench.Bench.Side;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.SelfVersioned;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Publishing into a table that versions its own rows, beside the loop that one writes for it by hand. */
class ExistingTableBench {
    private static final int ROWS = 50_000;

    @TempDir
    Path folder;

    @Test
    void nothingChanged() {
        try (TestDatabase database = Bench.database()) {
            SelfVersioned.create(
                    database,
                    "customers",
                    "code",
                    "code text not null, name text not null, email text, amount numeric(12,2)",
                    "clock_timestamp()");
            Project.of(folder, """
                    entity: customer
                    component: crm
                    key: code
                    columns: {code: text, name: text, email: {type: text, nullable: true}, amount: {type: "numeric(12,2)", nullable: true}}
                    artefact: true
                    store:
                      table: customers
                      triggers: true
                      open_end: ores_utility_infinity_timestamp_fn()
                      audit: {modified_by: bench, performed_by: bench, change_reason_code: import, change_commentary: bench}
                    """).apply(database);
            Staging staging = Staging.of(database, "customers", "customers");
            database.execute("""
                    insert into dq_customers_artefact_tbl (dataset_id, code, name, email, amount)
                    select %s, 'C' || n, md5(n::text), 'user' || n || '@example.com', n / 100.0 from generate_series(1, %d) n""".formatted(staging.id(), ROWS));
            assertThat(staging.publish("upsert")).isEqualTo("inserted " + ROWS);
            String loop = """
                    begin;
                    do $$ declare r record; begin
                        for r in select * from dq_customers_artefact_tbl loop
                            insert into customers values ('%s', r.code, r.name, r.email, r.amount, 1, 'bench', 'bench', 'import', 'bench');
                        end loop;
                    end $$;
                    rollback""".formatted(TENANT);
            Runnable tidy = () -> database.execute("vacuum analyze customers, dq_customers_artefact_tbl");
            Bench.timesFaster(
                    "Publish with nothing changed into a trigger-versioned table, 50,000 rows, beside a loop that inserts every row",
                    new Side(tidy, () -> assertThat(staging.publish("upsert")).isEqualTo("skipped " + ROWS)),
                    new Side(tidy, () -> database.execute(loop)));
        }
    }
}
