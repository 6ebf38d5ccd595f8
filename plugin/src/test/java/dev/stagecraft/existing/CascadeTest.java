package dev.stagecraft.existing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A bundle removes a branch, whose foreign keys cascade to rooms and on to desks. */
@Tag("sql")
class CascadeTest {
    private static final String PUBLISH = "select dq_publish_bundle_fn('base', '" + Project.TENANT + "', '%s')";

    @ParameterizedTest
    @CsvSource({"'', false", "deferrable initially deferred, true"})
    void aRowThatMovesAwayIsNotDeletedAndInsertedAgain(String timing, boolean tenant, @TempDir Path folder) {
        try (TestDatabase database = TestDatabase.fresh()) {
            database.execute("""
                    create table branches (tenant_id uuid, code text primary key);
                    create table rooms (tenant_id uuid, code text primary key, branch text references branches on delete cascade %1$s,
                                       annex_of text references rooms on delete cascade);
                    create table desks (tenant_id uuid, code text primary key, room text references rooms on delete cascade %1$s, remark text)""".formatted(timing));
            Project.of(folder, """
                    {entity: branch, component: c, key: code, columns: {code: text}, artefact: true, store: {table: branches}}
                    ---
                    {entity: room, component: c, key: code, columns: {code: text, branch: text}, artefact: true, store: {table: rooms}}
                    ---
                    {entity: desk, component: c, key: code, columns: {code: text, room: text}, artefact: true, store: {table: desks}}
                    ---
                    {dataset: branches, entity: branch}
                    ---
                    {dataset: rooms, entity: room, depends_on: branches}
                    ---
                    {dataset: desks, entity: desk, depends_on: rooms}
                    ---
                    {bundle: base, datasets: [branches, rooms, desks]}
                    """)
                    .file("stagecraft.yaml", "defaults: {tenant: " + tenant + ", history: false}")
                    .apply(database);
            Staging branches = new Staging(database, "branches", "branches").rows("code", "'a'", "'b'", "'c'");
            Staging rooms =
                    new Staging(database, "rooms", "rooms").rows("code, branch", "'a1', 'a'", "'b1', 'b'", "'c1', 'c'");
            Staging desks = new Staging(database, "desks", "desks").rows("code, room", "'x', 'a1'", "'y', 'c1'");
            database.execute(PUBLISH.formatted("replace_all"));
            database.execute("update desks set remark = 'kept'");

            branches.rows("code", "'a'", "'b'");
            rooms.rows("code, branch", "'a1', 'a'", "'b1', 'b'");
            desks.rows("code, room", "'x', 'a1'", "'z', 'b1'");
            database.execute(PUBLISH.formatted("replace_all"));

            branches.rows("code", "'b'");
            rooms.rows("code, branch", "'b1', 'b'");
            desks.rows("code, room", "'x', 'b1'", "'z', 'b1'");
            assertThatThrownBy(() -> database.execute(PUBLISH.formatted("replace_all")))
                    .hasMessageContainingAll("row (x) of public.desks", "cascade", "upsert");
            database.execute(PUBLISH.formatted("upsert"));
            database.execute(PUBLISH.formatted("replace_all"));
            assertThat(database.rows("select code, room, remark from desks order by 1"))
                    .containsExactly("x|b1|kept", "z|b1|null");
        }
    }
}
