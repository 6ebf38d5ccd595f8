<#-- Whose staged rows a call reads: the dataset's shared rows, or one tenant's own. -->
<@private>
<#assign loads = dq + "loads_tbl">
-- The current loads: one for the shared rows of each dataset, and one for each tenant that has rows of its own.
create table if not exists ${loads} (
    load_id uuid not null default gen_random_uuid() constraint ${plan.names.prefix}dq_loads_load_key unique,
    dataset_id uuid not null,
    tenant_id uuid,                 -- null for the shared rows
    source text,
    sha256 text,                    -- of the source; null once the rows differ from it
    loaded_at timestamptz not null default clock_timestamp(),
    loaded_by text default ${plan.caller},
    batch_id uuid primary key,      -- the rows' dataset_id in the artefact table: the dataset's id if shared, else load_id
    absent_columns text[] not null default '{}',  -- the staged columns that the source lacks
    revision bigint not null default 1,           -- tells whether the rows changed after a validation
    changed_in xid8,                -- the transaction whose changes this revision covers
    seed_hash text,                 -- of the seed that ran last
    seeded boolean not null default false,        -- whether the rows are that seed's
    constraint ${plan.names.prefix}dq_loads_tenant_key unique nulls not distinct (dataset_id, tenant_id)
);

-- Tenants' loads that were replaced or discarded. Rows under their ids are refused.
create table if not exists ${dq}replaced_loads_tbl (load_id uuid primary key);

-- An argument of this type tells a security definer function who called it: no role can pass another's name.
do $$ begin
    create domain ${dq}caller as name check (value = current_user);
exception when duplicate_object then
end $$;

create or replace function ${dq}raise_replaced_load_fn(p_load_id uuid) returns void
language plpgsql stable
as $$
begin
    raise exception 'load % was replaced or discarded', p_load_id
        using errcode = 'SC004', hint = 'Load the rows again, or find the current load in ${plan.names.prefix}dq_loads_tbl.';
end $$;

-- The dataset that a dataset id or a load id stands for.
create or replace function ${dq}resolve_dataset_fn(p_id uuid) returns uuid
language plpgsql stable
as $$
declare
    v_dataset_id uuid := (select id from ${dq}known_datasets_vw where id = p_id limit 1);
begin
    v_dataset_id := coalesce(v_dataset_id, (select dataset_id from ${loads} where load_id = p_id));
    if v_dataset_id is not null then
        return v_dataset_id;
    elsif exists (select from ${dq}replaced_loads_tbl where load_id = p_id) then
        perform ${dq}raise_replaced_load_fn(p_id);
    end if;
    raise exception 'unknown dataset %', coalesce(p_id::text, '(null)') using errcode = 'SC004',
        hint = 'If this is the id of a shared load, the dataset was restaged since.';
end $$;

-- The tenant whose load and whose rows a call for p_tenant_id works on.
create or replace function ${dq}get_load_tenant_fn(p_dataset_id uuid, p_tenant_id uuid) returns uuid
language sql stable
as $$
    select case when tenant and not system_only then p_tenant_id else '${settings.systemTenant}' end from ${dq}entity_fn(p_dataset_id)
$$;

-- The load that a call reads: the one that it names, else the tenant's own, else the shared rows. The caller holds the
-- dataset's locks.
create or replace function ${dq}get_load_fn(p_dataset_id uuid, p_tenant_id uuid, p_load_id uuid) returns ${loads}
language plpgsql
as $$
declare
    v_load ${loads};
begin
    -- An old snapshot misses a load that committed after it. Both statements then raise a serialization failure.
    if current_setting('transaction_isolation') <> 'read committed' then
        begin
            foreach v_load.tenant_id in array array[p_tenant_id, null] loop
                perform from ${loads} where dataset_id = p_dataset_id and tenant_id is not distinct from v_load.tenant_id for share;
                exit when found and p_load_id is null;
                insert into ${loads} (dataset_id, tenant_id, batch_id) values (p_dataset_id, v_load.tenant_id, gen_random_uuid())
                on conflict do nothing;
            end loop;
            raise sqlstate 'SC002';
        exception when sqlstate 'SC002' then  -- undoes the locks and the inserts
        end;
    end if;
    select * into v_load from ${loads}
    where dataset_id = p_dataset_id and (tenant_id = p_tenant_id or tenant_id is null) and load_id = coalesce(p_load_id, load_id)
    order by tenant_id nulls last limit 1;
    if found then
        return v_load;
    elsif exists (select from ${loads} where load_id = p_load_id) then
        raise exception 'load % belongs to another tenant than %', p_load_id, p_tenant_id using errcode = 'invalid_parameter_value';
    elsif p_load_id is not null then
        perform ${dq}raise_replaced_load_fn(p_load_id);
    end if;
    select p_dataset_id, 0, '{}' into v_load.batch_id, v_load.revision, v_load.absent_columns;  -- nothing was ever staged
    return v_load;
end $$;

-- Changes a load for a role that may write its artefact table, and returns its id. p_action is begin, finish or discard.
create or replace function ${dq}write_load_fn(
    p_caller ${dq}caller, p_action text, p_id uuid, p_tenant_id uuid default null, p_source text default null,
    p_sha256 text default null, p_absent_columns text[] default '{}'
) returns uuid
language plpgsql ${definer()}
as $$
declare
    v_dataset_id constant uuid := ${dq}resolve_dataset_fn(p_id);
    v_entity constant ${dq}entities_tbl := ${dq}entity_fn(v_dataset_id);
    v_tenant_id constant uuid := coalesce(p_tenant_id, (select tenant_id from ${loads} where load_id = p_id));
    v_load_id uuid := gen_random_uuid();
begin
    if (has_table_privilege(p_caller, v_entity.artefact_table, 'insert') and has_table_privilege(p_caller, v_entity.artefact_table, 'delete')) is not true then
        raise insufficient_privilege using message = 'permission denied for table ' || v_entity.artefact_table;
    elsif v_tenant_id is null and p_action <> 'finish' then
        raise exception 'cannot % a load of artefact type "%" with no tenant', p_action, v_entity.artefact_type using errcode = 'invalid_parameter_value',
            hint = 'Name a tenant or its load. To replace the shared rows, call ${plan.names.prefix}dq_dataset_clear_fn and insert under the dataset''s id.';
    elsif v_tenant_id <> ${dq}get_load_tenant_fn(v_dataset_id, v_tenant_id) then
        raise exception 'artefact type "%" is system_only or has no tenant, so tenant % cannot have a load of it', v_entity.artefact_type, v_tenant_id
            using errcode = 'invalid_parameter_value', hint = 'Stage the shared rows.';
    elsif v_entity.terminal and p_action = 'begin' then
        raise exception 'artefact type "%" is terminal: its staged rows are its store, which every tenant reads', v_entity.artefact_type
            using errcode = 'invalid_parameter_value', hint = 'Stage the shared rows.';
    end if;

    if p_action = 'finish' then
        perform ${dq}lock_load_fn(v_dataset_id, v_tenant_id, true);
    else
        perform ${dq}seize_fn(array[v_dataset_id], v_tenant_id, true);
    end if;
    if p_id <> v_dataset_id and not exists (select from ${loads} where load_id = p_id) then
        perform ${dq}raise_replaced_load_fn(p_id);
    elsif p_action <> 'finish' then
        with replaced as (
            delete from ${loads} where (dataset_id, tenant_id) = (v_dataset_id, v_tenant_id) returning load_id
        ), failures as (
            delete from ${dq}validation_failures_tbl where dataset_id = (table replaced))
        insert into ${dq}replaced_loads_tbl table replaced;
    elsif v_tenant_id is not null then
        v_load_id := p_id;
    end if;
    insert into ${loads} as l (load_id, dataset_id, tenant_id, source, sha256, batch_id, absent_columns)
    select v_load_id, v_dataset_id, v_tenant_id, p_source, p_sha256, case when v_tenant_id is null then v_dataset_id else v_load_id end, p_absent_columns
    where p_action <> 'discard'
    on conflict (dataset_id, tenant_id) do update
    set load_id = v_load_id, source = coalesce(p_source, case when v_tenant_id is not null then l.source end), sha256 = p_sha256,
        loaded_at = default, loaded_by = default, absent_columns = p_absent_columns, revision = l.revision + 1, changed_in = null, seeded = false;
    return v_load_id;
end $$;

-- Replaces a tenant's load by an empty one. The result is the dataset_id to insert its rows with.
create or replace function ${dq}begin_load_fn(p_dataset_code text, p_tenant_id uuid, p_source text default null) returns uuid
language plpgsql
as $$
begin
    if not exists (select from ${dq}known_datasets_vw where code = p_dataset_code) then
        raise exception 'unknown dataset "%"', p_dataset_code using errcode = 'invalid_parameter_value';
    end if;
    return ${dq}write_load_fn(current_user, 'begin', ${dq}dataset_id_fn(p_dataset_code), p_tenant_id, p_source);
end $$;

-- Records the source of the rows that were just inserted under a dataset id or a load id, and returns their load id.
create or replace function ${dq}finish_load_fn(
    p_batch_id uuid, p_source text default null, p_sha256 text default null, p_absent_columns text[] default '{}'
) returns uuid
language sql
as $$ select ${dq}write_load_fn(current_user, 'finish', p_batch_id, null, p_source, p_sha256, p_absent_columns) $$;

-- Deletes a tenant's load, so that the tenant's calls read the shared rows again.
create or replace function ${dq}discard_load_fn(p_load_id uuid) returns void
language plpgsql
as $$ begin perform ${dq}write_load_fn(current_user, 'discard', p_load_id); end $$;
</@private>
