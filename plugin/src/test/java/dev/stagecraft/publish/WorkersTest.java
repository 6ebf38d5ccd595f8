package dev.stagecraft.publish;

import static dev.stagecraft.testing.Project.TENANT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.database.Session;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A publish uses parallel workers where it can, and does without them where it must. */
@Tag("sql")
class WorkersTest {
    private static final String MODEL = """
            entity: item
            component: t
            key: code
            columns: {code: text, n: integer}
            artefact: true
            """;

    @TempDir
    Path folder;

    @Test
    void workersShareOneHashOfAStoreThatWasNeverAnalyzed() throws SQLException {
        try (TestDatabase database = Project.of(folder, MODEL).database();
                Session session = Session.open(database.address())) {
            Staging items = Staging.of(database, "items", "items");
            database.execute("""
                    alter table t_items_tbl set (autovacuum_enabled = off);
                    insert into dq_items_artefact_tbl (dataset_id, code, n) select %s, i, i from generate_series(1, 150000) i;
                    analyze dq_items_artefact_tbl""".formatted(items.id()));
            items.publish("upsert");

            session.execute("""
                    load 'auto_explain';
                    set auto_explain.log_min_duration = 0;
                    set auto_explain.log_nested_statements = on;
                    set auto_explain.log_level = notice""");
            session.execute(items.publishing(TENANT, "upsert", "{}"));
            assertThat(session.notices())
                    .extracting(Throwable::getMessage)
                    .filteredOn(plan -> plan.contains("with staged as"))
                    .singleElement()
                    .asString()
                    .containsPattern("Parallel Hash (Left|Right) Join");
        }
    }

    /** A full /dev/shm cannot be had in a test, so a function raises its error: in a rule, or in the write alone. */
    @ParameterizedTest
    @ValueSource(strings = {"rules: {roomy: {type: check, sql: 'room()'}}", ""})
    void workThatRunsOutOfSharedMemoryGoesOnAlone(String rules) {
        try (TestDatabase database = TestDatabase.fresh()) {
            database.execute("""
                    create function room() returns boolean language plpgsql as $$
                    begin
                        if current_setting('max_parallel_workers_per_gather') <> '0' or current_setting('test.crammed', true) = 'on' then
                            raise disk_full;
                        end if;
                        return true;
                    end $$""");
            Project.of(folder, MODEL + rules).apply(database);
            database.execute("alter table t_items_tbl add check (room())");
            Staging items = Staging.of(database, "items", "items").rows("code, n", "'A', 1");

            assertThat(items.publish("upsert")).isEqualTo("inserted 1");
            assertThat(database.value("show max_parallel_workers_per_gather")).isEqualTo("2");
            items.rows("code, n", "'B', 2");
            database.execute("set test.crammed = on");
            assertThatThrownBy(() -> items.publish("upsert")).hasMessageContaining("disk_full");
        }
    }
}
