package dev.stagecraft.testing;

/** Creates tables that version their own rows, as those behind org models do. */
public final class SelfVersioned {
    public static final String LIVE = "valid_to = ores_utility_infinity_timestamp_fn()";

    private SelfVersioned() {}

    /**
     * A table with an insert trigger, a delete rule and row-level security.
     *
     * @param key its key columns, with commas between them
     * @param clock the SQL that its trigger and its rule stamp rows with
     */
    public static void create(TestDatabase database, String table, String key, String columns, String clock) {
        database.execute("""
                create extension if not exists btree_gist;
                create or replace function ores_utility_infinity_timestamp_fn() returns timestamptz
                language sql immutable return timestamptz '9999-12-31 23:59:59+00';

                create table {table} (
                    tenant_id uuid not null, {columns}, version integer not null,
                    modified_by text not null, performed_by text not null,
                    change_reason_code text not null, change_commentary text not null,
                    valid_from timestamptz not null, valid_to timestamptz not null,
                    primary key (tenant_id, {key}, valid_from, valid_to),
                    exclude using gist (tenant_id with =, {key with}, tstzrange(valid_from, valid_to) with &&),
                    check (valid_from < valid_to));
                create unique index {table}_live on {table} (tenant_id, {key}) where {live};

                create function {table}_versioning() returns trigger language plpgsql as $$
                declare
                    caller constant uuid := nullif(current_setting('app.current_tenant_id', true), '');
                    held integer;
                begin
                    if new.tenant_id = '{system}' and caller is not null then
                        new.tenant_id := caller;
                    end if;
                    held := (select version from {table} t where {new} and {live} for update);
                    if new.version <> coalesce(held, 0) then
                        raise exception 'stale version % for %', new.version, held;
                    elsif held is not null then
                        update {table} t set valid_to = {clock} where {new} and {live} and valid_from < {clock};
                    end if;
                    new.version := new.version + 1;
                    new.valid_from := {clock};
                    new.valid_to := ores_utility_infinity_timestamp_fn();
                    return new;
                end $$;
                create trigger versioning before insert on {table} for each row execute function {table}_versioning();
                create rule closing as on delete to {table} do instead
                    update {table} t set valid_to = {clock} where {old} and t.{live};

                alter table {table} enable row level security;
                create policy own on {table} using (tenant_id::text = current_setting('app.current_tenant_id', true));
                """.replace("{table}", table)
                .replace("{columns}", columns)
                .replace("{key}", key)
                .replace("{key with}", key.replaceAll("\\w+", "$0 with ="))
                .replace("{new}", same("new", key))
                .replace("{old}", same("old", key))
                .replace("{live}", LIVE)
                .replace("{clock}", clock)
                .replace("{system}", Project.SYSTEM));
    }

    private static String same(String row, String key) {
        return ("tenant_id, " + key).replaceAll("\\w+", "t.$0 = " + row + ".$0").replace(",", " and");
    }
}
