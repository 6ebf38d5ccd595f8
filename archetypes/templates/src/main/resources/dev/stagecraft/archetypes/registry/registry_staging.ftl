<@private>
<#-- A trigger holds its table already, so it must not queue behind create.sql for the view. -->
<#assign datasets = dq + settings.registry???then("known_datasets_vw", "datasets_tbl")>
-- Locks a tenant's load or, with no tenant, the whole dataset. A validation or a publish takes the lock in shared mode,
-- and whoever changes the rows in exclusive mode. A tenant's lock includes the dataset's in shared mode.
create or replace function ${dq}lock_load_fn(p_dataset_id uuid, p_tenant_id uuid, p_exclusive boolean) returns void
language plpgsql
as $$
declare
    v_lock bigint := uuid_hash_extended(p_dataset_id, 0);
begin
    if p_tenant_id is not null then
        perform pg_advisory_xact_lock_shared(v_lock);
        v_lock := uuid_hash_extended(p_tenant_id, v_lock);
    end if;
    perform case when p_exclusive then pg_advisory_xact_lock(v_lock) else pg_advisory_xact_lock_shared(v_lock) end;
end $$;

-- Fires after any change to an artefact table, so that plain SQL waits for a running publish too. Changed shared rows
-- are a new load. A tenant's load keeps its id, under which its rows lie.
create or replace function ${dq}restaged_fn() returns trigger
language plpgsql ${definer()}
as $$
declare
    v_batch_ids uuid[] := array(select distinct dataset_id from changed);
    v_batch_id uuid;
    v_load ${dq}loads_tbl;
    v_other_table text;
    v_emptied boolean;
begin
    if tg_op = 'UPDATE' then
        v_batch_ids := array(select unnest(v_batch_ids) union select dataset_id from replaced);
    end if;
    for v_batch_id in select unnest(v_batch_ids) order by 1 loop
        select * into v_load from ${dq}loads_tbl where load_id = v_batch_id;
        if found and v_load.tenant_id is null then
            raise exception 'rows cannot be staged under the shared load id %', v_batch_id
                using errcode = 'invalid_parameter_value', hint = format('Use the dataset''s id, %s.', v_load.dataset_id);
        end if;
        v_load.dataset_id := coalesce(v_load.dataset_id, v_batch_id);
        select e.artefact_table into v_other_table from ${datasets} d join ${dq}entities_tbl e using (artefact_type)
        where d.id = v_load.dataset_id and to_regclass(e.artefact_table) <> tg_relid;
        if found and v_load.tenant_id is not null then
            raise exception 'the rows of load % belong in %, and not in %', v_batch_id, v_other_table, tg_relid::regclass
                using errcode = 'invalid_parameter_value', hint = 'Begin a load of each dataset, and insert under its own id.';
        end if;
        continue when found;  -- another table's dataset, which these rows are no part of
        perform ${dq}lock_load_fn(v_load.dataset_id, v_load.tenant_id, true);
        perform ${dq}raise_replaced_load_fn(load_id) from ${dq}replaced_loads_tbl where load_id = v_batch_id;
        v_emptied := false;
        if tg_op = 'DELETE' and exists (select from ${dq}loads_tbl where batch_id = v_batch_id and absent_columns <> '{}') then
            execute format('select not exists (select from %s where dataset_id = $1)', tg_relid::regclass) into v_emptied using v_batch_id;
        end if;
        insert into ${dq}loads_tbl (dataset_id, batch_id, revision) select v_batch_id, v_batch_id, 0 where v_load.tenant_id is null
        on conflict do nothing;
        update ${dq}loads_tbl l
        set load_id = case when tenant_id is null then gen_random_uuid() else load_id end,
            source = case when tenant_id is not null or tg_op <> 'INSERT' then source end, sha256 = null, loaded_at = default, loaded_by = default,
            absent_columns = case when v_emptied then '{}' else absent_columns end,
            revision = revision + 1, changed_in = pg_current_xact_id(), seeded = seeded and tg_op = 'UPDATE'
        where batch_id = v_batch_id and (  -- a run of single-row statements writes this row once
            changed_in is distinct from pg_current_xact_id() or v_emptied or seeded or tenant_id is null and source is not null
            or revision = (select revision from ${dq}run_records_tbl where batch_id = v_batch_id order by id desc limit 1));
    end loop;
    return null;
end $$;

-- A truncate empties every load of the table's datasets, and their seeds are due again.
create or replace function ${dq}emptied_fn() returns trigger
language plpgsql ${definer()}
as $$
begin
    update ${dq}loads_tbl
    set load_id = case when tenant_id is null then gen_random_uuid() else load_id end, source = null, sha256 = null, loaded_at = default,
        loaded_by = default, absent_columns = '{}', revision = revision + 1, changed_in = null, seed_hash = null, seeded = false
    where dataset_id in (select d.id from ${datasets} d join ${dq}entities_tbl e using (artefact_type)
                         where to_regclass(e.artefact_table) = tg_relid);
    return null;
end $$;

-- Whether a seed has to run: its file has changed, and it would replace no rows but its own.
create or replace function ${dq}is_seed_due_fn(p_dataset_code text, p_file text, p_seed_hash text) returns boolean
language plpgsql
as $$
declare
    v_load ${dq}loads_tbl := (select l from ${dq}loads_tbl l where batch_id = ${dq}dataset_id_fn(p_dataset_code));
    v_has_loaded_rows boolean;
begin
    if v_load.seed_hash = p_seed_hash then
        return false;
    end if;
    execute format('select $2 and exists (select from %s where dataset_id = $1)', (${dq}entity_fn(${dq}dataset_id_fn(p_dataset_code))).artefact_table)
    into v_has_loaded_rows using ${dq}dataset_id_fn(p_dataset_code), v_load.seeded is not true;
    if v_has_loaded_rows then
        raise warning 'dataset "%" keeps the rows that were loaded from %: its seed file % was not staged',
            p_dataset_code, coalesce(v_load.source, 'an unrecorded source'), p_file
            using hint = 'To stage the seed, run the load goal with no file, or clear the dataset and run populate.sql.';
    end if;
    return not v_has_loaded_rows;
end $$;

create or replace procedure ${dq}watch_staging_pr(p_table regclass)
language plpgsql
as $$
declare
    v_event record;
begin
    for v_event in values
        ('insert', 'new table changed'), ('update', 'new table changed old table replaced'), ('delete', 'old table changed')
    loop
        execute format('create or replace trigger dq_restaged_%1$s after %1$s on %2$s referencing %3$s '
                       'execute function ${dq}restaged_fn()', v_event.column1, p_table, v_event.column2);
    end loop;
    execute format('create or replace trigger dq_restaged_truncate after truncate on %s execute function ${dq}emptied_fn()', p_table);
end $$;
</@private>
