<@private>
<#if !settings.registry??>
create table if not exists ${dq}dataset_bundles_tbl (
    code text primary key,
    description text,
    system boolean not null default false
);

create table if not exists ${dq}dataset_bundle_members_tbl (
    bundle_code text references ${dq}dataset_bundles_tbl on delete cascade,
    dataset_id uuid references ${dq}datasets_tbl on delete cascade,
    display_order integer not null default 0,
    optional boolean not null default false,
    primary key (bundle_code, dataset_id)
);

create or replace function ${dq}dataset_bundles_upsert_fn(p_code text, p_description text default null, p_system boolean default false)
returns void
language sql
as $$
    insert into ${dq}dataset_bundles_tbl values (p_code, p_description, p_system)
    on conflict (code) do update set description = p_description, system = p_system
$$;

create or replace function ${dq}dataset_bundle_members_upsert_fn(
    p_bundle_code text, p_dataset_code text, p_display_order integer default 0, p_optional boolean default false
) returns void
language sql
as $$
    insert into ${dq}dataset_bundle_members_tbl values (p_bundle_code, ${dq}registered_fn(p_dataset_code), p_display_order, p_optional)
    on conflict (bundle_code, dataset_id) do update set display_order = p_display_order, optional = p_optional
$$;

-- The datasets that a bundle publishes, each after those it depends on: a depth-first walk in the order of the codes.
-- A system_only dataset that is no member is listed, but not what it depends on.
create or replace function ${dq}bundle_plan_fn(p_bundle_code text, p_params jsonb default '{}')
returns table (step integer, dataset_id uuid, dataset text, member boolean)
language plpgsql stable
set enable_seqscan = off set jit = off
as $$
#variable_conflict use_column
declare
    v_opted constant text[] := case jsonb_typeof(p_params -> 'opted_in_datasets')
        when 'array' then array(select jsonb_array_elements_text(p_params -> 'opted_in_datasets'))
        else string_to_array(p_params ->> 'opted_in_datasets', ',') end;
    v_stack uuid[];
    v_top integer;
    v_open uuid[] := '{}';
    v_done uuid[] := '{}';
    v_id uuid;
    v_member boolean;
    v_need uuid;
begin
    if not exists (select from ${dq}dataset_bundles_tbl where code = p_bundle_code) then
        raise exception 'unknown bundle "%"', p_bundle_code;
    end if;
    perform ${dq}registered_fn(code) from unnest(v_opted) code;
    v_stack := array(
        select id from (select m.optional, (select d from ${dq}datasets_tbl d where d.id = m.dataset_id).*
                        from ${dq}dataset_bundle_members_tbl m where m.bundle_code = p_bundle_code) d
        where not optional or code = any (v_opted) order by code collate "C" desc);
    v_top := cardinality(v_stack);
    while v_top > 0 loop
        v_id := v_stack[v_top];
        if v_id = any (v_done) then
            v_top := v_top - 1;
            continue;
        end if;
        v_member := exists (select from ${dq}dataset_bundle_members_tbl where (bundle_code, dataset_id) = (p_bundle_code, v_id));
        if v_id = v_open[cardinality(v_open)] then
            v_open := trim_array(v_open, 1);
            v_done := v_done || v_id;
            return query select cardinality(v_done), v_id, code, v_member from ${dq}datasets_tbl where id = v_id;
            continue;
        end if;
        v_open := v_open || v_id;
        continue when not v_member and (${dq}entity_fn(v_id)).system_only;
        for v_need in
            select dependency_id from ${dq}dataset_dependencies_tbl where dataset_id = v_id
            order by (select code from ${dq}datasets_tbl where id = dependency_id) collate "C" desc
        loop
            if v_need = any (v_open) then
                raise exception 'datasets depend on each other in a cycle: %', (
                    select string_agg((select code from ${dq}datasets_tbl where id = c.link), ' -> ' order by n)
                    from unnest(v_open[array_position(v_open, v_need):] || v_need) with ordinality c (link, n));
            end if;
            v_top := v_top + 1;
            v_stack[v_top] := v_need;
        end loop;
    end loop;
end $$;

-- Publishes or validates a bundle for a role that may call that function of each of its datasets.
create or replace function ${dq}execute_bundle_fn(
    p_caller ${dq}caller, p_bundle_code text, p_tenant_id uuid, p_mode text, p_params jsonb, p_validating boolean
) returns table (dataset text, run_id bigint, counts jsonb)
language plpgsql ${definer()} set enable_seqscan = off set jit = off
as $$
#variable_conflict use_column
declare
    v_datasets uuid[] := '{}';
    v_codes text[] := '{}';
    v_modes text[] := '{}';
    v_function text;
    v record;
begin
    perform ${dq}check_options_fn(p_mode, p_params, '{}');
    if (select system from ${dq}dataset_bundles_tbl where code = p_bundle_code) and p_tenant_id is distinct from '${settings.systemTenant}' then
        raise exception 'bundle "%" is a system bundle: it can be published into the system tenant alone', p_bundle_code;
    end if;
    for v in select * from ${dq}bundle_plan_fn(p_bundle_code, p_params), ${dq}entity_fn(dataset_id) order by step loop
        if v.system_only and not v.member then
            if not exists (select from ${dq}publications_tbl where dataset_id = v.dataset_id) then
                raise exception 'bundle "%" needs the system_only dataset "%", which has not been published', p_bundle_code, v.dataset
                    using hint = 'Publish it into the system tenant first.';
            end if;
        else
            v_function := case when p_validating or v.terminal then v.validate_function || '(uuid, uuid, jsonb)'
                               else ${dq}publisher_fn(v.dataset_id) || '(uuid, uuid, text, jsonb)' end;
            if has_function_privilege(p_caller, v_function, 'execute') is not true then
                raise insufficient_privilege using message = 'permission denied for function ' || v_function;
            end if;
            perform ${dq}check_call_fn(v.artefact_type, v.dataset_id, p_tenant_id, p_mode, p_params);
            v_datasets := v_datasets || v.dataset_id;
            v_codes := v_codes || v.dataset;
            v_modes := v_modes || case when v.member then p_mode else 'dependency' end;
        end if;
    end loop;
    return query
    select v_codes[n], s.run_id, s.counts
    from ${dq}execute_steps_fn(p_bundle_code, v_datasets, v_modes, coalesce(p_tenant_id, '${settings.systemTenant}'), coalesce(p_params, '{}'), p_validating)
         with ordinality s (run_id, counts, n)
    where v_datasets <> '{}';
end $$;

-- It runs with its caller's rights, so it takes a grant of every component that it publishes.
create or replace function ${dq}publish_bundle_fn(
    p_bundle_code text, p_target_tenant_id uuid, p_mode text default 'upsert', p_params jsonb default '{}'
) returns table (dataset text, action text, record_count bigint)
language sql
as $$
    select s.dataset, c.action, c.record_count
    from ${dq}execute_bundle_fn(current_user, p_bundle_code, p_target_tenant_id, p_mode, p_params, false) with ordinality s,
         ${dq}get_counts_fn(s.counts) with ordinality c
    order by s.ordinality, c.ordinality
$$;

create or replace function ${dq}validate_bundle_fn(p_bundle_code text, p_target_tenant_id uuid, p_params jsonb default '{}')
returns table (dataset text, rule text, severity text, status text, evaluated bigint, failed bigint, observed text)
language plpgsql
set enable_seqscan = off set jit = off
as $$
#variable_conflict use_column
declare
    v_rule constant text := p_params ->> 'rule';
    v_step record;
    v_reported boolean := false;
begin
    for v_step in
        select * from ${dq}execute_bundle_fn(current_user, p_bundle_code, p_target_tenant_id, coalesce(p_params ->> 'mode', 'upsert'), p_params, true)
    loop
        return query select v_step.dataset, * from ${dq}results_fn(v_step.run_id) where rule = coalesce(v_rule, rule);
        v_reported := v_reported or found;
    end loop;
    if not v_reported and v_rule is not null then
        raise exception 'bundle "%" has no enabled rule "%"', p_bundle_code, v_rule;
    end if;
end $$;
</#if>
</@private>
