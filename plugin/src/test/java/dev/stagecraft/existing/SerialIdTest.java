package dev.stagecraft.existing;

import static dev.stagecraft.testing.Project.SYSTEM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Lookups of the numbers that an existing table gives its rows. */
class SerialIdTest {
    private static final String TABLES = """
            create table branches (id integer generated always as identity primary key, code text not null unique);
            create table desks (branch_id integer not null references branches, name text not null, unique (branch_id, name));
            insert into branches (code) values ('old')""";
    private static final String MODELS = """
            entity: branch
            component: club
            store: {table: branches}
            tenant: false
            history: false
            key: code
            columns: {id: {type: integer, generated: true}, code: text}
            artefact: true
            ---
            entity: desk
            component: club
            store: {table: desks}
            tenant: false
            history: false
            key: [branch_id, name]
            columns: {branch_id: {type: integer, references: branch.id}, name: text}
            artefact: {columns: {branch: text, name: text}, key: [branch, name]}
            publish: {values: {branch_id: {lookup: branch.id, match: {code: staged.branch}}}}
            ---
            {dataset: branches, entity: branch}
            ---
            {dataset: desks, entity: desk, depends_on: branches}
            ---
            {bundle: base, datasets: [branches, desks]}
            """;

    @TempDir
    Path folder;

    @Tag("sql")
    @Test
    void childrenAreValidatedAheadAndGetTheTablesNumbers() {
        try (TestDatabase database = TestDatabase.fresh()) {
            database.execute(TABLES);
            Project.of(folder, MODELS).apply(database);
            Staging branches = new Staging(database, "branches", "branches").rows("code", "'a'", "'b'", "'old'");
            Staging desks = new Staging(database, "desks", "desks")
                    .rows("branch, name", "'a', 'x'", "'b', 'x'", "'old', 'x'", "'none', 'y'");
            String failed =
                    "select rule, failed from dq_validate_bundle_fn('base', '" + SYSTEM + "') where status <> 'passed'";
            assertThat(database.rows(failed)).contains("model.lookup.branch_id|1");
            desks.rows("branch, name", "'a', 'x'", "'b', 'x'", "'old', 'x'");
            assertThat(database.rows(failed)).isEmpty();

            // The validations' trial writes were rolled back, which does not reset a sequence.
            database.execute("select setval(pg_get_serial_sequence('branches', 'id'), 1)");
            assertThat(branches.publish(SYSTEM, "upsert", "{}")).contains("inserted 2", "skipped 1");
            assertThat(desks.publish(SYSTEM, "upsert", "{}")).isEqualTo("inserted 3");
            assertThat(desks.publish(SYSTEM, "upsert", "{}")).isEqualTo("skipped 3");
            assertThat(database.rows("select id, code from desks join branches on id = branch_id order by id"))
                    .containsExactly("1|old", "2|a", "3|b");
        }
    }

    @Tag("sql")
    @Test
    void aBundleRemovesAParentWithItsChildrenIfTheForeignKeyWaits() {
        try (TestDatabase database = TestDatabase.fresh()) {
            database.execute(TABLES);
            Project.of(folder, MODELS).apply(database);
            Staging branches = new Staging(database, "branches", "branches").rows("code", "'a'");
            Staging desks = new Staging(database, "desks", "desks").rows("branch, name", "'a', 'x'");
            String publish = "select dq_publish_bundle_fn('base', null, 'replace_all')";
            database.execute(publish);
            branches.rows("code", "'b'");
            desks.rows("branch, name", "'b', 'x'");

            assertThatThrownBy(() -> database.execute(publish)).hasMessageContaining("desks_branch_id_fkey");
            database.execute("alter table desks alter constraint desks_branch_id_fkey deferrable initially deferred");
            database.execute(publish);
            assertThat(database.rows("select code from desks join branches on id = branch_id"))
                    .containsExactly("b");
        }
    }

    @Tag("sql")
    @Test
    void aSequenceMovesPastTheKeysThatAFileGives() {
        try (TestDatabase database = TestDatabase.fresh()) {
            database.execute("create table rooms (\"No\" serial primary key)");
            Project.of(folder, """
                    {entity: room, component: club, store: {table: rooms}, tenant: false, history: false,
                     key: No, columns: {No: integer}, artefact: true}""").apply(database);
            Staging rooms = Staging.of(database, "rooms", "rooms");
            String next = "insert into rooms default values returning *";

            rooms.rows("\"No\"", "1").publish("upsert");
            assertThat(database.value(next)).isEqualTo("2");
            rooms.rows("\"No\"", "70").publish(SYSTEM, "upsert", "{\"dry_run\": true}");
            assertThat(database.value(next)).isEqualTo("3");
            rooms.publish("upsert");
            assertThat(database.value(next)).isEqualTo("71");
            database.execute("delete from rooms where \"No\" = 71");
            rooms.publish("upsert");
            assertThat(database.value(next)).isEqualTo("72");
        }
    }

    @Test
    void aPublishCannotLookUpNumbersThatItHasYetToGet() {
        String hierarchy = MODELS.replace(
                "code: text}\nartefact: true",
                "code: text, up: {type: integer, nullable: true}}\nartefact: {columns: {code: text, parent: text}}\n"
                        + "publish: {values: {up: {lookup: branch.id, match: {code: staged.parent}}}}");
        assertThat(Project.of(folder, hierarchy).errors()).contains("'branch.id' cannot be looked up");
    }

    @Test
    void versionsWouldNotKeepTheirNumber() {
        assertThat(Project.of(folder, MODELS.replace("history: false", "history: true"))
                        .errors())
                .contains("only an existing table with no history can number its rows");
    }
}
