package dev.stagecraft.testing;

import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A database with all that production has and a fresh one lacks. As an extension, it makes {@link Project#database}
 * return one.
 */
public final class HostileDatabase implements BeforeEachCallback, AfterEachCallback {
    /** Owns every object, and is no superuser. */
    public static final String OWNER = "hostile_owner";

    /** The grantee of the default privileges, which no model lists. */
    public static final String BYSTANDER = "hostile_bystander";

    private static final ThreadLocal<Boolean> ACTIVE = ThreadLocal.withInitial(() -> false);

    /** The JDBC driver accepts ISO date styles only. */
    private static final List<String> SETTINGS = List.of(
            "timezone = 'Asia/Kathmandu'",
            "datestyle = 'ISO, DMY'",
            "intervalstyle = sql_standard",
            "standard_conforming_strings = " + TestServer.getOddStringSyntax(),
            "extra_float_digits = -3",
            "bytea_output = escape",
            "array_nulls = off",
            "transform_null_equals = on",
            "xmloption = document",
            "timezone_abbreviations = 'Australia'",
            "enable_hashjoin = off",
            "role = " + OWNER);

    @Override
    public void beforeEach(ExtensionContext context) {
        ACTIVE.set(true);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        ACTIVE.remove();
    }

    static boolean isActive() {
        return ACTIVE.get();
    }

    /** Creates the database and the project's schema. Every connection to it has the odd settings, and acts as the owner. */
    public static TestDatabase create(Project project) {
        TestDatabase database = TestDatabase.fresh();
        String name = database.value("select current_database()");
        database.execute(
                """
                do $$ begin create role {owner} createrole; create role {bystander}; exception when duplicate_object then end $$;
                alter database {name} owner to {owner};
                create schema extensions;
                create extension citext schema extensions;
                grant usage on schema extensions to public;
                create publication everything for all tables;
                set role {owner};
                create schema audit;
                create table audit.outbox (id bigint generated always as identity primary key, store text, operation text);
                create function audit.write_outbox() returns trigger language plpgsql as $$
                begin
                    insert into outbox (store, operation) values (tg_table_name, tg_op);
                    return null;
                end $$;
                alter default privileges grant select on tables to {bystander};
                alter default privileges grant execute on routines to {bystander};
                reset role""".replace("{owner}", OWNER).replace("{bystander}", BYSTANDER).replace("{name}", name));
        SETTINGS.forEach(setting -> database.execute("alter database " + name + " set " + setting));
        database.execute("set search_path = public, audit; alter database " + name + " set search_path from current");
        SETTINGS.forEach(setting -> database.execute("set " + setting));
        project.apply(database);
        for (String store : database.rows("select tgrelid::regclass from pg_trigger where tgname = 'dq_truncate'")) {
            database.execute("""
                    alter table %1$s enable row level security;
                    create policy hidden on %1$s using (false);
                    create trigger outbox after insert or update or delete on %1$s
                        for each row execute function audit.write_outbox()""".formatted(store));
        }
        return database;
    }
}
