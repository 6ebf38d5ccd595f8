<@private>
<#assign quotedDq = dq?replace("'", "''")>
-- What the migrations of "mvn stagecraft:migrate" call.

-- Starts a migration. One that is out of turn would leave other functions than the models', so it is refused.
create or replace procedure ${dq}start_migration_pr(p_migration integer, p_registry_version integer)
language plpgsql
as $$
declare
    v_registry ${dq}registry_tbl;
begin
    select * into v_registry from ${dq}registry_tbl for update;
    if v_registry.version > p_registry_version then
        raise exception 'the registry has schema version %, but this migration was written for version %',
            v_registry.version, p_registry_version using hint = 'A later Stagecraft has upgraded this database.';
    elsif v_registry.migration is null and p_migration > 1 then
        raise exception 'this database was built by create.sql, so it does not know which migrations it holds'
            using hint = 'Apply the first migration, or name the last one whose models it has: update ${quotedDq}registry_tbl set migration = N.';
    elsif v_registry.migration <> p_migration - 1 then
        raise exception 'this is Stagecraft migration %, but the last one that ran here is %', p_migration, v_registry.migration
            using hint = 'Apply each migration once, in the order of their numbers.';
    end if;
    update ${dq}registry_tbl set migration = p_migration;
    perform set_config('stagecraft.migrating', 'on', true);
end $$;

-- The hash of an entity's rules and publish SQL after each migration that changed them.
create table if not exists ${dq}migrated_entities_tbl (
    artefact_type text,
    migration integer,
    sql_hash text not null,
    primary key (artefact_type, migration)
);

-- Ends a migration that wrote the rules of p_artefact_types.
create or replace procedure ${dq}finish_migration_pr(p_artefact_types text[])
language plpgsql
as $$
begin
    insert into ${dq}migrated_entities_tbl
    select artefact_type, migration, sql_hash from ${dq}entities_tbl, ${dq}registry_tbl where artefact_type = any (p_artefact_types)
    on conflict (artefact_type, migration) do update set sql_hash = excluded.sql_hash;
    perform set_config('stagecraft.migrating', 'off', true);
end $$;

-- Raises if create.sql has given an entity back the SQL that a later migration replaced.
create or replace procedure ${dq}reject_downgrade_pr()
language plpgsql
as $$
declare
    v record;
begin
    select artefact_type, max(m.migration) filter (where m.sql_hash = e.sql_hash) as script_migration, max(m.migration) as database_migration into v
    from ${dq}migrated_entities_tbl m join ${dq}entities_tbl e using (artefact_type)
    group by 1 having max(m.migration) filter (where m.sql_hash = e.sql_hash) < max(m.migration) order by 1 limit 1;
    if found and current_setting('stagecraft.migrating', true) is distinct from 'on' then
        raise object_not_in_prerequisite_state using
            message = format('the database is newer than this SQL: artefact type "%s" has the rules and publish function of migration %s '
                             'in the database, and those of migration %s here', v.artefact_type, v.database_migration, v.script_migration),
            hint = 'Update the checkout. To take a change back, write a migration with "mvn stagecraft:migrate" and apply it.';
    end if;
end $$;

-- Stops the first migration if create.sql built the database from other models, whose published rows it would leave behind.
create or replace procedure ${dq}expect_stores_pr(p_stores text[])
language plpgsql
as $$
declare
    v record;
    v_has_rows boolean;
begin
    if to_regclass('${quotedDq}entity_stores_tbl') is null then
        return;
    end if;
    for v in select * from ${dq}entity_stores_tbl where store <> all (p_stores) and to_regclass(store) is not null order by store loop
        execute format('select exists (select from %s)', v.store) into v_has_rows;
        if v_has_rows then
            raise exception 'artefact type "%" has rows in %, which this first migration does not know', v.artefact_type, v.store
                using hint = format('Write it from the models that built this database, or give the type up: call ${quotedDq?replace("%", "%%")}forget_pr(array[%L]).', v.artefact_type);
        end if;
    end loop;
end $$;

-- Turns a store's triggers off, or back on, so that filling a column adds no version and no trigger of the user's
-- rewrites a closed row.
create or replace procedure ${dq}triggers_pr(p_store regclass, p_enabled boolean)
language plpgsql
as $$
declare
    v record;
begin
    if p_enabled then
        for v in delete from pg_temp.dq_disabled_triggers where store = p_store returning * loop
            execute format('alter table %s enable %s trigger %I', p_store, v.mode, v.name);
        end loop;
    else
        create temporary table if not exists dq_disabled_triggers (store regclass, name name, mode text) on commit drop;
        insert into pg_temp.dq_disabled_triggers
        select p_store, tgname, case tgenabled when 'A' then 'always' when 'R' then 'replica' end
        from pg_catalog.pg_trigger where tgrelid = p_store and not tgisinternal and tgenabled <> 'D';
        execute format('alter table %s disable trigger user', p_store);
    end if;
end $$;

-- Sets or drops "not null" in a store with history. Where closed rows hold nulls, a check binds the live rows instead.
create or replace procedure ${dq}require_pr(p_store regclass, p_column text, p_required boolean)
language plpgsql
as $$
declare
    v_check name;
    v_live bigint;
begin
    for v_check in
        select conname from pg_catalog.pg_constraint join pg_catalog.pg_attribute on attrelid = conrelid and attnum = any (conkey)
        where conrelid = p_store and attname = p_column and starts_with(conname, 'dq_required_')
    loop
        execute format('alter table %s drop constraint %I', p_store, v_check);
    end loop;
    execute format('alter table %s alter %I %s not null', p_store, p_column, case when p_required then 'set' else 'drop' end);
exception when not_null_violation then
    execute format('select count(*) from %s where valid_to = ''infinity'' and num_nulls(%I) = 1', p_store, p_column) into v_live;
    if v_live > 0 then
        raise not_null_violation using hint = 'Give them values, and apply this migration again.',
            message = format('column %I of %s becomes required, but is null in %s of its live rows', p_column, p_store, v_live);
    end if;
    execute format('alter table %s add constraint %I check (valid_to < ''infinity'' or num_nulls(%I) = 0)',
                   p_store, 'dq_required_' || left(gen_random_uuid()::text, 8), p_column);
end $$;

-- Makes columns unique in a store with history. Where rows that were closed together share a value, an exclusion
-- constraint binds the live rows instead.
create or replace procedure ${dq}unique_pr(p_store regclass, p_constraint text, p_columns text)
language plpgsql
as $$
begin
    execute format('alter table %s add constraint %I unique (%s, valid_to) deferrable', p_store, p_constraint, p_columns);
exception when unique_violation then
    execute format('alter table %s add constraint %I exclude (%s) where (valid_to = ''infinity'') deferrable',
                   p_store, p_constraint, regexp_replace(p_columns, '("[^"]*")+|\w+', '\& with =', 'g'));
end $$;

-- Takes artefact types, datasets and bundles out of the registry, with their staged rows and validation results.
-- The log of publications stays.
create or replace procedure ${dq}forget_pr(
    p_artefact_types text[] default '{}', p_datasets text[] default '{}', p_bundles text[] default '{}'
)
language plpgsql
as $$
declare
    v_ids constant uuid[] := array(
        select id from ${dq}known_datasets_vw where code = any (p_datasets) or artefact_type = any (p_artefact_types));
    v_component text;
begin
    perform ${dq}discard_load_fn(load_id) from ${dq}loads_tbl l join ${dq}known_datasets_vw d on d.id = l.dataset_id
    where l.tenant_id is not null and code = any (p_datasets) and artefact_type <> all (p_artefact_types);
    perform ${dq}dataset_clear_fn(id) from ${dq}known_datasets_vw where code = any (p_datasets) and artefact_type <> all (p_artefact_types);
    delete from ${dq}validation_failures_tbl where dataset_id = any (v_ids || array(select batch_id from ${dq}loads_tbl where dataset_id = any (v_ids)));
    delete from ${dq}run_records_tbl where dataset_id = any (v_ids);
    delete from ${dq}loads_tbl where dataset_id = any (v_ids);
    delete from ${dq}rule_records_tbl where artefact_type = any (p_artefact_types);
    delete from ${dq}entities_tbl where artefact_type = any (p_artefact_types);
    delete from ${dq}migrated_entities_tbl where artefact_type = any (p_artefact_types);
    for v_component in select component from ${dq}grants_tbl except select component from ${dq}entities_tbl loop
        call ${dq}roles_pr(v_component, '{}');
    end loop;
<#if !settings.registry??>
    delete from ${dq}dataset_bundles_tbl where code = any (p_bundles);
    delete from ${dq}datasets_tbl where id = any (v_ids);
    delete from ${dq}artefact_types_tbl where code = any (p_artefact_types);
</#if>
end $$;

-- Moves an artefact type's datasets, overrides and results to its new code. If it changes component, the old one's
-- roles lose it. The files that follow declare it again.
create or replace procedure ${dq}rename_pr(p_old text, p_new text, p_component text)
language plpgsql
as $$
begin
    insert into ${dq}grants_tbl
    select '', grantee from ${dq}grants_tbl join ${dq}entities_tbl using (component) where artefact_type = p_old and component <> p_component;
    update ${dq}entities_tbl set component = '' where artefact_type = p_old;
    call ${dq}roles_pr('', '{}');  -- a component that holds this entity alone
    delete from ${dq}entities_tbl where artefact_type = p_old;
<#if !settings.registry??>
    insert into ${dq}artefact_types_tbl values (p_new, '') on conflict do nothing;
    update ${dq}loads_tbl set seed_hash = p_new || substr(seed_hash, length(p_old) + 1)
    where dataset_id in (select id from ${dq}datasets_tbl where artefact_type = p_old);
    <#list ["datasets", "rule_records", "run_records"] as table>
    update ${dq}${table}_tbl set artefact_type = p_new where artefact_type = p_old and p_old <> p_new;
    </#list>
</#if>
    call ${dq}forget_pr(array_remove(array[p_old], p_new));
end $$;

-- Removes the guards of references that are gone.
create or replace procedure ${dq}release_guards_pr()
language plpgsql
as $$
declare
    v record;
begin
    delete from ${dq}references_tbl where not exists (select from pg_catalog.pg_class where oid = child);
    for v in
        select tgname, tgrelid::regclass from pg_catalog.pg_trigger
        where tgfoid = '${quotedDq}guard_child_fn'::regproc and tgrelid not in (select child from ${dq}references_tbl where triggered)
           or tgfoid = '${quotedDq}guard_parent_fn'::regproc and tgrelid not in (select parent from ${dq}references_tbl where triggered)
    loop
        execute format('drop trigger %I on %s', v.tgname, v.tgrelid);
    end loop;
end $$;
</@private>
