package dev.stagecraft.existing;

import static dev.stagecraft.testing.Project.TENANT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that foreign key actions would delete or update when a publish writes their parent. */
@Tag("sql")
class ForeignKeyActionTest {
    @TempDir
    Path directory;

    @AutoClose
    private final TestDatabase database = TestDatabase.fresh();

    private Project buildProject(String storeOptions, String moreYaml) {
        return Project.of(directory, """
                        entity: branch
                        component: c
                        key: code
                        columns: {code: text, name: text}
                        artefact: true
                        store: {table: branches%s}
                        """.formatted(storeOptions) + moreYaml)
                .file("stagecraft.yaml", "defaults: {tenant: false, history: false}");
    }

    /** Creates the tables, and publishes the branches a and b. */
    private Staging publishBranches(String childTablesSql, String moreYaml) {
        database.execute("create table branches (code text primary key, name text unique); " + childTablesSql);
        buildProject("", moreYaml).apply(database);
        Staging branches = Staging.of(database, "branches", "branches").rows("code, name", "'a', 'A'", "'b', 'B'");
        branches.publish("upsert");
        return branches;
    }

    @ParameterizedTest
    @CsvSource({
        "code, on delete cascade",
        "code, on delete set null",
        "code, on delete set default",
        "name, on update cascade",
        "name, on update set null"
    })
    void refusesAnActionUnlessTheModelAllowsItAndThenCountsItsRows(String column, String action) {
        Staging branches = publishBranches(
                "create table orders (branch text references branches (%s) %s)".formatted(column, action), "");
        String parent = column.equals("code") ? "b" : "A";
        String countSql = "select count(*) from orders where branch = '" + parent + "'";
        database.execute("insert into orders select '" + parent + "' from generate_series(1, 500)");
        branches.rows("code, name", "'a', 'renamed'");
        assertThat(database.value("""
                        select observed from dq_validate_dataset_fn(%s, '%s', '{"mode": "replace_all"}')
                        where status <> 'passed'""".formatted(branches.id(), TENANT))).contains("500 rows of orders");
        for (String params : new String[] {"{}", "{\"dry_run\": true}"}) {
            assertThatThrownBy(() -> branches.publish(TENANT, "replace_all", params))
                    .hasMessageContainingAll(
                            "public.branches", "500 rows of orders", "orders_branch_fkey", action, "allow_cascade");
        }

        buildProject(", allow_cascade: true", "").apply(database);
        assertThat(branches.publish(TENANT, "replace_all", "{\"dry_run\": true}"))
                .isEqualTo("cascaded 500, deleted 1, updated 1");
        assertThat(database.value(countSql)).isEqualTo("500");
        assertThat(branches.publish("replace_all")).isEqualTo("cascaded 500, deleted 1, updated 1");
        assertThat(database.value(countSql)).isEqualTo("0");
    }

    @Test
    void publishesWhenNoRowRefersToWhatChanges() {
        Staging branches = publishBranches(
                "create table orders (branch text references branches on delete cascade on update cascade)", "");
        database.execute("insert into orders values ('a')");
        assertThat(branches.rows("code, name", "'a', 'renamed'").publish("replace_all"))
                .isEqualTo("deleted 1, updated 1");
    }

    @Test
    void followsCascadesThroughPartitionsAndCyclesAndCountsEachRowOnce() {
        Staging branches = publishBranches("""
                create table orders (id integer primary key, branch text references branches on delete cascade,
                                     previous integer references orders on delete cascade);
                create table lines (id integer, "Order" integer references orders on delete cascade,
                                    branch text references branches on delete set null) partition by list (id);
                create table lines_1 partition of lines for values in (1);
                create table lines_2 partition of lines default""", "");
        database.execute("""
                insert into orders values (1, 'b', 3), (2, 'a', 1), (3, 'a', 2), (4, 'a', null);
                insert into lines values (1, 3, 'b'), (2, 4, 'a'), (3, 2, 'a')""");
        assertThatThrownBy(() -> branches.rows("code, name", "'a', 'A'").publish("replace_all"))
                .hasMessageContaining("2 rows of lines (foreign key \"lines_Order_fkey\", on delete cascade)");
        buildProject(", allow_cascade: true", "").apply(database);
        assertThat(branches.publish("replace_all")).isEqualTo("cascaded 5, deleted 1, skipped 1");
        assertThat(database.rows("select id from orders union all select id from lines"))
                .containsExactly("4", "2");
    }

    @Test
    void acceptsChildrenThatThePublishDeletesButNotTheirOwnChildren() {
        Staging branches = publishBranches("""
                create table letters (code text references branches on delete cascade, letter text unique);
                create table notes (letter text references letters (letter) on delete cascade)""", """
                publish: {also: [{entity: letter, each: {letter: "string_to_array(staged.name, null)"}}]}
                ---
                {entity: letter, component: c, key: [code, letter], columns: {code: text, letter: text}, store: {table: letters}}""");
        database.execute("insert into notes values ('B')");
        assertThatThrownBy(() -> branches.rows("code, name", "'a', 'A'").publish("replace_all"))
                .hasMessageContaining("the write to public.letters would also delete or update 1 rows of notes");
        database.execute("delete from notes");
        assertThat(branches.publish("replace_all")).isEqualTo("deleted 2, skipped 2");
    }

    @Test
    void refusesToEraseTheVersionsOfAChildThatThePublishCloses() {
        Staging branches = publishBranches("""
                create table letters (code text references branches on delete cascade, letter text, version integer,
                                      valid_from timestamptz, valid_to timestamptz)""", """
                publish: {also: [{entity: letter, each: {letter: "string_to_array(staged.name, null)"}}]}
                ---
                {entity: letter, component: c, history: true, key: [code, letter], columns: {code: text, letter: text}, store: {table: letters}}""");
        assertThatThrownBy(() -> branches.rows("code, name", "'a', 'A'").publish("replace_all"))
                .hasMessageContaining("1 rows of public.letters");
    }

    @Test
    void acceptsARowOfTheSameTableThatMovesOrIsDeletedButNotOneThatStays() {
        Staging branches = publishBranches("alter table branches drop constraint branches_name_key", "");
        branches.rows("code, name", "'a', 'a'", "'b', 'a'", "'c', 'b'", "'d', 'b'")
                .publish("upsert");
        database.execute("alter table branches add foreign key (name) references branches on delete cascade");
        assertThatThrownBy(() ->
                        branches.rows("code, name", "'a', 'a'", "'c', 'b'").publish("replace_all"))
                .hasMessageContaining("1 rows of public.branches");
        assertThat(branches.rows("code, name", "'a', 'a'", "'c', 'a'").publish("replace_all"))
                .isEqualTo("deleted 2, skipped 1, updated 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cascade", "set null"})
    void acceptsInABundleOnlyTheRowsThatALaterDatasetManages(String action) {
        Staging branches = publishBranches(
                "create table rooms (code text primary key, branch text references branches on delete " + action + ")",
                """
                ---
                {entity: room, component: c, key: code, columns: {code: text, branch: text}, artefact: true, store: {table: rooms},
                 checks: [length(branch) = 1]}
                ---
                {dataset: branches, entity: branch}
                ---
                {dataset: rooms, entity: room, depends_on: branches}
                ---
                {bundle: base, datasets: [branches, rooms]}""");
        Staging rooms = new Staging(database, "rooms", "rooms");
        rooms.rows("code, branch", "'a1', 'a'", "'b1', 'b'").publish("upsert");
        database.execute("insert into rooms values ('manual', 'b')");
        branches.rows("code, name", "'a', 'A'");
        rooms.rows("code, branch", "'a1', 'a'");
        String publishSql = "select dq_publish_bundle_fn('base', '" + TENANT + "', 'replace_all')";
        assertThatThrownBy(() -> branches.publish("replace_all")).hasMessageContaining("2 rows of public.rooms");
        assertThatThrownBy(() -> database.execute(publishSql)).hasMessageContaining("1 rows of public.rooms");
        database.execute("delete from rooms where code = 'manual'");
        rooms.rows("code, branch", "'a1', 'a'", "'b1', 'invalid'");
        assertThatThrownBy(() -> database.execute("select dq_publish_bundle_fn('base', '" + TENANT
                        + "', 'replace_all', p_params => '{\"on_invalid\": \"skip\"}')"))
                .as("the live row of a rejected row must stay")
                .hasMessageContaining("1 rows of public.rooms");
        rooms.rows("code, branch", "'a1', 'a'");
        database.execute(publishSql);
        assertThat(database.rows("select code from rooms")).containsExactly("a1");
    }

    @Test
    void refusesWhenTheOwnerCannotReadTheReferencingTable() {
        database.execute("""
                do $$ begin create role cascade_owner; exception when duplicate_object then end $$;
                grant create on schema public to cascade_owner;
                create table branches (code text primary key, name text);
                create table orders (branch text references branches on delete cascade);
                grant all on branches to cascade_owner;
                set role cascade_owner""");
        buildProject("", "").apply(database);
        Staging branches = Staging.of(database, "branches", "branches");
        branches.rows("code, name", "'a', 'A'", "'b', 'B'").publish("replace_all");
        assertThatThrownBy(() -> branches.rows("code, name", "'a', 'A'").publish("replace_all"))
                .hasMessageContainingAll("orders_branch_fkey", "cascade_owner cannot read", "allow_cascade");
    }
}
