package dev.stagecraft.publish;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A user's triggers, foreign keys and generated columns on a store with history. */
class UserTriggerTest extends StoreFixture {
    private static final String OUTBOX_TRIGGER =
            "trigger outbox after insert or update or delete on t_items_tbl for each row execute function emit()";

    @BeforeEach
    void createTriggerFunctions() {
        database.execute("""
                create table outbox (id serial, event text);
                create function emit() returns trigger language plpgsql security definer as $$
                begin insert into outbox (event) values (concat(tg_op, tg_argv[0])); return null; end $$;
                create sequence ticks;
                create function touch() returns trigger language plpgsql as $$
                begin new.note := nextval('ticks'); return new; end $$""");
    }

    private List<String> getEvents() {
        return database.rows("select event from outbox order by id");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a_touch", "zz_touch"})
    void historyKeepsTheValuesThatABeforeTriggerSet(String name) {
        database.execute("create trigger " + name
                + " before insert or update on t_items_tbl for each row execute function touch()");
        executeEach(INSERT, UPDATE, "update t_items_vw set n = n", DELETE, INSERT);
        items.rows("code, n", "'A', 5").publish("upsert");
        items.rows("code, n", "'B', 6").publish("replace_all");
        assertThat(getHistory()).startsWith("1|0|1|f", "2|1|2|f", "3|1|3|f", "4|0|4|f", "5|5|5|f");
    }

    @Test
    void keyThatABeforeTriggerSetsContinuesItsVersions() {
        database.execute("""
                create function normalize_code() returns trigger language plpgsql as $$
                begin new.code := upper(new.code); return new; end $$;
                create trigger normalize before insert on t_items_tbl for each row execute function normalize_code()""");
        executeEach(INSERT, DELETE, INSERT.replace("'A'", "'a'"));
        assertThat(getHistory()).containsExactly("1|0|null|f", "2|0|null|t");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void afterTriggerSeesEachChangeOnce(boolean runsCreateSql) {
        database.execute("create " + OUTBOX_TRIGGER + "; grant all on t_items_vw to " + user);
        if (runsCreateSql) {
            project.apply(database);
        }
        executeEach("set role " + user, INSERT, UPDATE, DELETE + "; " + INSERT, "set role " + owner);
        items.rows("code, n", "'A', 5").publish("upsert");
        assertThat(getEvents()).containsExactly("INSERT", "UPDATE", "DELETE", "INSERT", "UPDATE");
        assertThat(getHistory()).hasSize(4);
    }

    @Test
    void publishAddsTheConditionToALaterTrigger() {
        executeEach(INSERT, "create " + OUTBOX_TRIGGER);
        assertThat(items.rows("code, n", "'A', 5", "'B', 6").publish("upsert")).isEqualTo("inserted 1, updated 1");
        assertThat(getEvents()).containsExactlyInAnyOrder("INSERT", "UPDATE");
    }

    @Test
    void triggerKeepsItsConditionArgumentsAndComment() {
        database.execute("""
                create trigger " FOR EACH ROW 'x" after insert on t_items_tbl for each row
                    when (new.n = 0 or new.note = ') EXECUTE FUNCTION "\\') execute function emit(' it''s WHEN (');
                comment on trigger " FOR EACH ROW 'x" on t_items_tbl is 'kept';
                create trigger by_statement after insert on t_items_tbl referencing new table inserted execute function emit('s')""");
        executeEach(INSERT, UPDATE, INSERT.replace("'A', 0", "'B', 1"));
        assertThat(getEvents()).containsExactly("INSERT it's WHEN (", "INSERTs", "INSERTs");
        assertThat(database.rows("select description from pg_description where classoid = 'pg_trigger'::regclass"))
                .containsExactly("kept");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "create constraint " + OUTBOX_TRIGGER,
                "create " + OUTBOX_TRIGGER + "; alter table t_items_tbl enable always trigger outbox"
            })
    void triggerThatAWriteCannotReplaceIsNamedUntilTheProcedureRuns(String definition) {
        String state = "select tgenabled, tgconstraint <> 0 from pg_trigger where tgname = 'outbox'";
        executeEach(definition, INSERT);
        String expectedState = database.value(state);
        assertRefused(UPDATE, "55006", "trigger outbox on t_items_tbl", "dq_add_trigger_conditions_pr('t_items_tbl')");

        executeEach("call dq_add_trigger_conditions_pr('t_items_tbl')", UPDATE);
        assertThat(getEvents()).containsExactly("INSERT", "UPDATE");
        assertThat(database.value(state)).isEqualTo(expectedState);
    }

    @Test
    void settingDoesNotSuppressATriggerForAnotherRole() {
        executeEach("create " + OUTBOX_TRIGGER, "grant all on t_items_vw to " + user);
        project.apply(database);
        executeEach("set role " + user, "set stagecraft.is_archiving = true", INSERT, "set role " + owner);
        assertThat(getEvents()).containsExactly("INSERT");
    }

    @ParameterizedTest
    @ValueSource(strings = {"on delete cascade", "on delete set null", "on update cascade", "on update set default"})
    void foreignKeyActionOnHistoryIsRefused(String action) {
        String statement = action.contains("delete") ? "delete from notes" : "update notes set id = 'y'";
        executeEach(
                "create table notes (id text primary key); insert into notes values ('x')",
                "alter table t_items_tbl add constraint note_fk foreign key (note) references notes " + action,
                INSERT,
                "update t_items_vw set note = 'x'");
        assertRefused(statement, "23503", "key (x) of notes", "history of t_items_tbl", "note_fk");
        database.execute(DELETE);
        assertRefused(statement, "23503", "key (x) of notes", "disable trigger user");
        assertThat(getHistory()).containsExactly("1|0|null|f", "2|0|x|f");

        database.execute("alter table t_items_tbl disable trigger user; " + statement
                + "; alter table t_items_tbl enable trigger user");
        assertThat(getHistory()).doesNotContain("2|0|x|f");
    }

    @Test
    void writeFromAUserTriggerSkipsClosedRowsDespiteAForeignKey() {
        executeEach(INSERT, UPDATE, """
                create table tenants as select distinct tenant_id as id from t_items_tbl;
                alter table tenants add primary key (id);
                alter table t_items_tbl add foreign key (tenant_id) references tenants on delete cascade on update cascade;
                create function relay() returns trigger language plpgsql as $$
                begin update t_items_tbl set n = 7; delete from t_items_tbl; return null; end $$;
                create trigger relay after insert on outbox execute function relay();
                insert into outbox default values""");
        assertThat(getHistory()).containsExactly("1|0|null|f", "2|1|null|f", "3|7|null|f");
    }

    @Test
    void generatedColumnOfTheUserWorks() {
        database.execute("alter table t_items_tbl add doubled integer generated always as (n * 2) stored");
        project.apply(database);
        executeEach(INSERT, UPDATE, "update t_items_vw set n = n");
        assertThat(items.rows("code, n", "'A', 1").publish("upsert")).isEqualTo("skipped 1");
        items.rows("code, n", "'A', 5").publish("upsert");
        database.execute(DELETE);
        assertThat(database.rows("select doubled from t_items_tbl order by version"))
                .containsExactly("0", "2", "10");
    }
}
