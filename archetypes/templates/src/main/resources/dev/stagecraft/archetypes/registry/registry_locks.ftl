<@private>
-- Validations and publishes queue on advisory locks. Plain SQL takes none of them, so a publish gives way to it.

-- Each publish updates its stores' rows here, so one under repeatable read notices another that its snapshot missed.
create table if not exists ${dq}store_locks_tbl (
    store text,
    tenant_id uuid,
    publishes bigint not null default 1,
    primary key (store, tenant_id)
);

-- Takes, in one order for everyone, the locks for validating these datasets, and for publishing them. p_restaging names
-- the rows that the caller may replace as well: none, those of the tenant, or all.
create or replace function ${dq}lock_fn(p_datasets uuid[], p_tenant_id uuid, p_publishing boolean, p_restaging text default 'none')
returns void
language plpgsql
as $$
begin
    p_datasets := array(select ${dq}resolve_dataset_fn(unnest(p_datasets)));
    perform ${dq}lock_load_fn(dataset_id, case when restaging <> 'all' then ${dq}get_load_tenant_fn(dataset_id, p_tenant_id) end, restaging <> 'none')
    from (select distinct g.dataset_id, case when g.dataset_id = any (p_datasets) then p_restaging else 'none' end as restaging
          from unnest(p_datasets) d, ${dq}group_fn(d, false) g order by 1) g;
    perform pg_advisory_xact_lock(lock)
    from (select distinct hashtextextended(s.store || case when s.tenant then p_tenant_id::text else '' end, 0) as lock
          from ${dq}entity_stores_tbl s
          where p_publishing and s.artefact_type = any (array(select (${dq}entity_fn(d)).artefact_type from unnest(p_datasets) d))
          order by 1) s;
end $$;

-- Waits for the writer of one of the rows that a query gives for $1. It holds no row meanwhile, so that writer is free
-- to go on to any other.
create or replace function ${dq}await_writer_fn(p_rows text, p_id uuid) returns void
language plpgsql
as $$
declare
    v_taken tid;
begin
    begin
        execute format('%1$s except all select * from (%1$s for update skip locked) free', p_rows || ' and xmax <> 0') into v_taken using p_id;
        raise sqlstate 'SC002';
    exception when sqlstate 'SC002' then  -- frees the rows
    end;
    execute p_rows || ' and ctid = $2 for update' using p_id, v_taken;
    raise sqlstate 'SC002';
exception when sqlstate 'SC002' then
end $$;

-- Locks datasets, and then deletes the rows of one (the tenant's load, or with no tenant the shared rows), or else locks
-- the shared rows of all. Plain SQL takes the rows first and the lock second, so this releases the lock before it waits for a row.
create or replace function ${dq}seize_fn(p_datasets uuid[], p_tenant_id uuid, p_clearing boolean) returns void
language plpgsql
as $$
declare
    v_tables constant text[] := array(select (${dq}entity_fn(d)).artefact_table from unnest(p_datasets) d);
    v_timeout constant text := current_setting('lock_timeout');
    v_batch_ids uuid[] := p_datasets;
    v_id uuid;
    v_rows text;
begin
    for v_attempt in 1 .. 20 loop
        v_id := null;
        begin
            perform case when p_clearing then ${dq}lock_load_fn(p_datasets[1], p_tenant_id, true)
                         else ${dq}lock_fn(p_datasets, p_tenant_id, p_tenant_id is not null, 'all') end;
            if p_clearing and p_tenant_id is not null then
                v_batch_ids := array(select load_id from ${dq}loads_tbl where (dataset_id, tenant_id) = (p_datasets[1], p_tenant_id));
            end if;
            perform set_config('lock_timeout', '1ms', true) where v_attempt < 20;
            for v_id, v_rows in
                select id, format('from %s where dataset_id = $1', name) from unnest(v_batch_ids, v_tables) d (id, name) where id is not null
            loop
                execute format(case when p_clearing then 'delete %s' else 'select count(*) from (select %s for update) s' end, v_rows) using v_id;
            end loop;
            perform set_config('lock_timeout', v_timeout, true);
            return;
        exception when lock_not_available then
            if v_id is null or v_attempt = 20 then
                raise;
            end if;
            perform ${dq}await_writer_fn('select ctid ' || v_rows, v_id);
        end;
    end loop;
end $$;

-- The first step of restaging.
create or replace function ${dq}dataset_clear_fn(p_dataset_id uuid) returns void
language sql
as $$ select ${dq}seize_fn(array[p_dataset_id], null, true) $$;

-- The first statement of a transaction that stages, validates or publishes several datasets, in whatever order.
-- With no tenant it locks no store.
create or replace function ${dq}lock_datasets_fn(p_dataset_ids uuid[], p_target_tenant_id uuid default null) returns void
language sql
as $$ select ${dq}seize_fn(p_dataset_ids, p_target_tenant_id, false) $$;

-- The same for a transaction that replaces only the tenant's own loads. No other tenant waits for it.
create or replace function ${dq}lock_loads_fn(p_dataset_ids uuid[], p_tenant_id uuid) returns void
language sql
as $$ select ${dq}lock_fn(p_dataset_ids, p_tenant_id, true, 'tenant') $$;

-- Takes the locks for publishing some datasets, and counts that publish in each of their stores.
create or replace function ${dq}lock_stores_fn(p_datasets uuid[], p_tenant_id uuid) returns void
language plpgsql
as $$
begin
    perform ${dq}lock_fn(p_datasets, p_tenant_id, true);
    insert into ${dq}store_locks_tbl as l (store, tenant_id)
    select distinct store, case when tenant then p_tenant_id else '${settings.systemTenant}' end
    from ${dq}entity_stores_tbl where artefact_type = any (array(select (${dq}entity_fn(d)).artefact_type from unnest(p_datasets) d))
    on conflict (store, tenant_id) do update set publishes = l.publishes + 1;
end $$;

-- For each store that a dataset is published into, a query for the live rows of the tenant $1.
create or replace function ${dq}live_rows_fn(p_dataset_id uuid) returns setof text
language sql stable
as $$
    select format('select ctid from %s where %s and %s', store, live, case when tenant then 'tenant_id = $1' else 'true' end)
    from ${dq}entity_stores_tbl where artefact_type = (${dq}entity_fn(p_dataset_id)).artefact_type order by own, store
$$;

-- Whether an attempt at a publish failed because of another writer, so that the next may succeed: it gave way, a row
-- that it read has changed, or a key was taken.
create or replace function ${dq}again_fn(p_attempt integer, p_state text, p_message text, p_constraint text) returns boolean
language plpgsql
as $$
begin
    if p_state = '55P03' then
        return ${dq}patience_fn(p_attempt) is not null;
    elsif not (p_state in ('SC003', '40P01') or p_state = '23505' and p_constraint ~ '_(pk|live_idx)$') then
        return false;
    elsif current_setting('transaction_isolation') <> 'read committed' then
        raise serialization_failure using detail = p_message, hint = 'Publish again.',
            message = 'other transactions changed rows while they were being published';
    end if;
    return p_attempt < 20;  -- what fails so often, with the live rows locked, is no race
end $$;

-- Makes the publish start again: a row that it read has been changed by another transaction.
create or replace function ${dq}retry_fn() returns boolean
language plpgsql
as $$
begin
    raise exception 'a change that the publish found could not be written' using errcode = 'SC003',
        hint = 'A row may have a period that ends or starts in the future, or a trigger may have passed it over.';
end $$;
</@private>
