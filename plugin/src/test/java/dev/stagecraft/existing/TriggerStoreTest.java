package dev.stagecraft.existing;

import static dev.stagecraft.testing.Project.OTHER_TENANT;
import static dev.stagecraft.testing.Project.SYSTEM;
import static dev.stagecraft.testing.Project.TENANT;
import static dev.stagecraft.testing.SelfVersioned.LIVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.SelfVersioned;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to tables that version their own rows. */
@Tag("sql")
class TriggerStoreTest {
    private static final String AUDIT_TRIGGER = """
            create table audit_log (code text);
            create function log_delete() returns trigger language plpgsql as $$ begin insert into audit_log values (old.code); return old; end $$;
            create trigger log_delete before delete on money for each row execute function log_delete()""";

    @TempDir
    Path folder;

    private final TestDatabase database = Kind.TRIGGER.database();

    @AfterEach
    void close() {
        database.close();
    }

    private Staging open(String more) {
        Project.of(folder, Kind.TRIGGER.model + more).apply(database);
        return Staging.of(database, "iso", "currencies").rows("code, name", "'A', '1'", "'B', '1'");
    }

    @Test
    void passesTheLiveVersionAndFillsTheAuditColumns() {
        new Project(folder).file("stagecraft.yaml", "audit: {performed_by: everywhere, extra: shared}");
        Staging iso = open("");
        iso.publish("upsert");
        database.execute("update money set change_reason_code = 'edited'");
        iso.rows("code, name", "'A', '2'", "'B', '1'").publish("upsert");
        assertThat(database.rows("select code, version, modified_by = current_user, performed_by, change_reason_code, "
                        + "change_commentary, extra from money where " + LIVE + " order by 1"))
                .containsExactly("A|2|t|import|load|iso|shared", "B|1|t|import|edited|iso|shared");
    }

    @Test
    void raisesWhenTheTriggerSendsARowToTheCallersTenant() {
        Staging iso = open("");
        database.execute("set app.current_tenant_id = '" + TENANT + "'");
        assertThatThrownBy(() -> iso.publish(SYSTEM, "upsert", "{}"))
                .hasMessageContainingAll("another tenant", "app.current_tenant_id");
        assertThat(database.rows("select code from money")).isEmpty();
        database.execute("reset app.current_tenant_id");
        assertThat(iso.publish(SYSTEM, "upsert", "{}")).isEqualTo("inserted 2");
    }

    @Test
    void keepsToTheTargetTenantThoughRowLevelSecurityDoesNotBindIt() {
        new Project(folder).file("stagecraft.yaml", "grants: {refdata: [secured_service]}");
        Staging iso = open("publish: {replace_scope: tenant}");
        iso.publish(OTHER_TENANT, "upsert", "{}");
        database.execute(
                "grant select on money to secured_service; set role secured_service; set app.current_tenant_id = '"
                        + OTHER_TENANT + "'");
        assertThat(iso.rows("code, name", "'A', '2'").publish("replace_all")).isEqualTo("inserted 1");
        assertThat(database.rows("select code, name from money where " + LIVE + " order by 1"))
                .containsExactly("A|1", "B|1");
    }

    @Test
    void raisesWhenTheTableLeavesARowLive() {
        Staging iso = open("");
        iso.publish("upsert");
        database.execute("create or replace rule closing as on delete to money do instead nothing");
        assertThatThrownBy(() -> iso.rows("code, name", "'A', '1'").publish("replace_all"))
                .hasMessageContaining("the delete rule of money left 1 of the rows live");
        database.execute(
                "drop trigger versioning on money; drop index money_live; alter table money drop constraint money_tenant_id_code_tstzrange_excl");
        assertThatThrownBy(() -> iso.rows("code, name", "'A', '2'").publish("upsert"))
                .hasMessageContaining("the insert trigger of money left 1 of the rows live");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                AUDIT_TRIGGER,
                AUDIT_TRIGGER + "; create rule closing as on delete to money where false do instead nothing",
                "create rule closing as on delete to money do instead (update money set valid_to = clock_timestamp() "
                        + "where (tenant_id, code, valid_to) = (old.tenant_id, old.code, old.valid_to); select length(old.code))",
                "create function closing() returns trigger language plpgsql as $$ begin update money set valid_to = clock_timestamp() "
                        + "where ctid = old.ctid; return null; end $$; create trigger closing before delete on money for each row execute function closing()"
            })
    void keepsTheClosedRowHoweverTheTableTakesADelete(String closing) {
        database.execute("drop rule closing on money; " + closing);
        Staging iso = open("");
        iso.publish("upsert");
        assertThat(iso.rows("code, name", "'A', '1'").publish("replace_all")).isEqualTo("deleted 1, skipped 1");
        assertThat(database.rows("select code, " + LIVE + " from money order by 1"))
                .containsExactly("A|t", "B|f");
    }

    @Test
    void closesAReferencedRowWithoutFiringTheAuditTrigger() {
        database.execute("drop rule closing on money; alter table money add id serial unique; " + AUDIT_TRIGGER);
        Staging iso = open("");
        iso.publish("upsert");
        database.execute(
                "create table payments (money_id integer references money (id)); insert into payments select id from money");
        assertThat(iso.rows("code, name", "'A', '1'").publish("replace_all")).isEqualTo("deleted 1, skipped 1");
        assertThat(database.rows("select code, " + LIVE + " from money order by 1"))
                .containsExactly("A|t", "B|f");
        assertThat(database.rows("table audit_log")).isEmpty();
    }

    @Test
    void startsNoCascadeThroughATriggerThatCopiesTheDeletedRow() {
        database.execute("""
                drop rule closing on money;
                drop trigger versioning on money;
                alter table money add id serial unique, drop constraint money_tenant_id_code_tstzrange_excl;
                create function copy_row() returns trigger language plpgsql as $$ declare closed public.money := old; begin
                    closed.id := -old.id;
                    closed.valid_to := clock_timestamp();
                    insert into public.money select closed.*;
                    return old;
                end $$;
                create trigger copy_row before delete on money for each row execute function copy_row()""");
        Staging iso = open("");
        iso.publish("upsert");
        database.execute(
                "create table payments (money_id integer references money (id) on delete cascade); insert into payments select id from money");
        assertThat(iso.rows("code, name", "'A', '1'").publish("replace_all")).isEqualTo("deleted 1, skipped 1");
        assertThat(database.rows("table payments")).hasSize(2);
    }

    @Test
    void refusesADeleteRuleThatErasesSomeRows() {
        database.execute("""
                drop rule closing on money;
                create rule closing as on delete to money where old.code = 'A' do instead
                    update money set valid_to = clock_timestamp() where code = old.code""");
        Staging iso = open("");
        iso.publish("upsert");
        assertThatThrownBy(() -> iso.rows("code, name", "'C', '1'").publish("replace_all"))
                .hasMessageContaining("money erased the version with key (B)");
        assertThat(database.rows("select code from money where " + LIVE)).containsExactlyInAnyOrder("A", "B");
    }

    @Test
    void refusesAnInsertTriggerThatErasesTheLiveVersion() {
        database.execute("""
                drop rule closing on money;
                create or replace function money_versioning() returns trigger language plpgsql as $$ begin
                    delete from money where code = new.code;
                    new.valid_from := current_timestamp;
                    return new;
                end $$""");
        Staging iso = open("");
        iso.publish("upsert");
        assertThatThrownBy(() -> iso.rows("code, name", "'A', '2'").publish("upsert"))
                .hasMessageContainingAll("money erased the version with key (A)", "history: false");
        assertThat(database.rows("select name from money")).containsExactly("1", "1");
    }

    @Test
    void freesAUniqueValueBeforeANewRowTakesIt() {
        database.execute("create unique index on money (tenant_id, name) where " + LIVE);
        Staging iso = open("unique: [name]");
        iso.rows("code, name", "'A', '1'", "'B', '2'").publish("upsert");
        assertThat(iso.rows("code, name", "'C', '1'", "'D', '2'", "'A', '3'").publish("replace_all"))
                .isEqualTo("deleted 1, inserted 2, updated 1");
    }

    @Test
    void passesUniqueValuesAlongInEitherDirectionButCannotSwapThem() {
        database.execute("create unique index on money (tenant_id, name) where " + LIVE);
        Staging iso = open("unique: [name]");
        iso.rows("code, name", "'A', '1'", "'B', '2'", "'C', '3'").publish("upsert");
        assertThat(iso.rows("code, name", "'A', '2'", "'B', '3'", "'C', '4'").publish("upsert"))
                .isEqualTo("updated 3");
        assertThat(iso.rows("code, name", "'A', '1'", "'B', '2'", "'C', '3'").publish("upsert"))
                .isEqualTo("updated 3");
        assertThatThrownBy(() -> iso.rows("code, name", "'A', '2'", "'B', '1'").publish("upsert"))
                .hasMessageContaining("money_tenant_id_name_idx");
    }

    @Test
    void ordersRowsByEveryReferenceToTheirOwnTable() {
        SelfVersioned.create(
                database,
                "staff",
                "id",
                "id integer not null, desk text not null, boss integer, mentor integer",
                "clock_timestamp()");
        database.execute("create unique index on staff (desk) where " + LIVE);
        Project.of(folder, """
                entity: employee
                component: refdata
                key: id
                columns:
                  id: integer
                  desk: {type: text, unique: true}
                  boss: {type: integer, nullable: true, references: employee}
                  mentor: {type: integer, nullable: true, references: employee}
                artefact: true
                """ + store("staff")).apply(database);
        Staging staff = Staging.of(database, "staff", "employees");
        String columns = "id, desk, boss, mentor";
        staff.rows(
                        columns,
                        "1, 'a', 4, 2",
                        "2, 'b', null, 3",
                        "3, 'c', 5, null",
                        "4, 'd', null, null",
                        "5, 'e', null, 4")
                .publish("upsert");
        assertThat(database.value("select string_agg(id::text, '' order by valid_from) from staff"))
                .isEqualTo("45321");
        assertThat(staff.rows(columns, "4, 'z', null, null", "6, 'd', 4, null").publish("upsert"))
                .isEqualTo("inserted 1, updated 1");
    }

    @Test
    void writesParentsBeforeChildrenForATriggerThatLooksForThem() {
        SelfVersioned.create(
                database, "units", "id", "id uuid not null, code text not null, parent_id uuid", "clock_timestamp()");
        database.execute("""
                create function parent_first() returns trigger language plpgsql as $$ begin
                    assert new.parent_id is null or exists (select from units where id = new.parent_id), 'no parent';
                    return new;
                end $$;
                create trigger parent_first before insert on units for each row execute function parent_first()""");
        Project.of(folder, """
                entity: unit
                component: refdata
                key: code
                columns: {id: {type: uuid, generated: true}, code: text, parent_id: {type: uuid, nullable: true}}
                artefact: {columns: {code: text, parent: {type: text, nullable: true}}}
                publish: {values: {parent_id: {lookup: unit.id, match: {code: staged.parent}}}}
                """ + store("units")).apply(database);
        Staging units = Staging.of(database, "units", "units");
        assertThat(units.rows("code, parent", "'a', 'c'", "'b', 'a'", "'c', 'd'", "'d', null", "'e', 'b'")
                        .publish("upsert"))
                .isEqualTo("inserted 5");
        assertThat(units.rows("code, parent", "'d', 'y'", "'y', 'z'", "'z', null")
                        .publish("upsert"))
                .isEqualTo("inserted 2, updated 1");
        assertThat(database.value(
                        "select string_agg(c.code || p.code, ' ' order by c.code) from units c join units p on p.id = c.parent_id "
                                + "where c." + LIVE + " and p." + LIVE))
                .isEqualTo("ac ba cd dy eb yz");
    }

    @Test
    void ordersADeepHierarchyThatItsReferencesGive() {
        SelfVersioned.create(database, "units", "id", "id integer not null, parent_id integer", "clock_timestamp()");
        Project.of(folder, """
                entity: unit
                component: refdata
                key: id
                columns: {id: integer, parent_id: {type: integer, nullable: true, references: unit}}
                artefact: true
                """ + store("units")).apply(database);
        Staging units = Staging.of(database, "units", "units");
        database.execute("insert into dq_units_artefact_tbl (dataset_id, id, parent_id) select " + units.id()
                + ", n, nullif(n + 1, 1001) from generate_series(1, 1000) n order by md5(n::text)");
        assertThat(units.publish("upsert")).isEqualTo("inserted 1000");
        assertThat(
                        database.value(
                                "select count(*) from units c join units p on p.id = c.parent_id and p.valid_from < c.valid_from"))
                .isEqualTo("999");
    }

    private static String store(String table) {
        return Kind.TRIGGER
                .model
                .substring(Kind.TRIGGER.model.indexOf("store:"))
                .replace("money", table);
    }

    @Test
    void writesAndClosesChildrenInATableOfTheirOwn() {
        SelfVersioned.create(
                database, "letters", "code, letter", "code text not null, letter text not null", "current_timestamp");
        Staging iso = open("""
                publish: {also: [{entity: letter, each: {letter: "string_to_array(staged.name, null)"}}]}
                ---
                entity: letter
                component: refdata
                key: [code, letter]
                columns: {code: text, letter: text}
                """ + store("letters"));
        assertThat(iso.rows("code, name", "'A', 'xy'", "'B', 'z'").publish("upsert"))
                .isEqualTo("inserted 5");
        assertThat(iso.rows("code, name", "'A', 'wx'").publish("replace_all"))
                .isEqualTo("deleted 3, inserted 1, skipped 1, updated 1");
        assertThat(database.rows("select code, letter from letters where " + LIVE + " order by 2"))
                .containsExactly("A|w", "A|x");
    }
}
