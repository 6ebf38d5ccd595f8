<#-- Which datasets are validated together, and how the run of each starts. -->
<@private>
<#assign run = dq + "run_records_tbl">
-- The datasets that one depends on or, going down, that depend on it: at any distance, and of the given types.
create or replace function ${dq}related_fn(p_dataset_id uuid, p_up boolean, p_artefact_types text[]) returns setof uuid
language sql stable
as $$
    with recursive related (id) as (
        select p_dataset_id where p_artefact_types <> '{}'
        union
        select unnest(case when p_up
            then array(select dependency_id from ${dq}known_dependencies_vw where dataset_id = r.id)
            else array(select dataset_id from ${dq}known_dependencies_vw where dependency_id = r.id) end)
        from related r)
    select r.id from related r
    where r.id <> p_dataset_id
      and (select artefact_type from ${dq}known_datasets_vw d where d.id = r.id) = any (p_artefact_types)
$$;

-- A dataset and those that must be validated with it, each with the datasets that its rules read.
create or replace function ${dq}group_fn(p_dataset_id uuid, p_publishing boolean)
returns table (dataset_id uuid, upstream uuid[], joined uuid[])
language plpgsql stable
as $$
declare
    v_group uuid[] := array[p_dataset_id];
    v_entity ${dq}entities_tbl;
    v_next integer := 1;
begin
    while v_next <= cardinality(v_group) loop
        dataset_id := v_group[v_next];
        v_entity := ${dq}entity_fn(dataset_id);
        upstream := '{}';
        joined := array[dataset_id];
        if v_entity.upstream <> '{}' and not (p_publishing and dataset_id = p_dataset_id) then
            upstream := array(select ${dq}related_fn(dataset_id, true, v_entity.upstream));
        end if;
        if v_entity.joined <> '{}' then
            joined := joined || array(select ${dq}related_fn(dataset_id, up, v_entity.joined) from unnest(array[true, false]) up);
        end if;
        return next;
        v_group := v_group || array(select unnest(upstream || joined) except select unnest(v_group));
        v_next := v_next + 1;
    end loop;
end $$;

-- Whether an index serves a probe, and the store is so large beside the dataset that probing beats a scan.
create or replace function ${dq}worth_probing_fn(p_probe ${dq}entity_probes_tbl, p_staged bigint) returns boolean
language plpgsql stable
as $$
begin
    if coalesce((select sum(pg_relation_size(relid)) from pg_partition_tree(to_regclass(p_probe.store))),
                pg_relation_size(to_regclass(p_probe.store))) <= p_staged * 2048 then
        return false;
    end if;
    return exists (
        select from pg_catalog.pg_index i
        where i.indrelid = to_regclass(p_probe.store) and i.indisvalid
          and (i.indpred is null or p_probe.live and pg_get_expr(i.indpred, i.indrelid) like '%valid_to%')
          and array(
              select name from generate_series(1, i.indnkeyatts) n, lateral (
                  select attname::text from pg_catalog.pg_attribute where (attrelid, attnum) = (i.indrelid, i.indkey[n - 1])
                  union all select '' limit 1) a (name)
              where name not in ('tenant_id', 'valid_to') order by n limit cardinality(p_probe.columns)) @> p_probe.columns);
end $$;

-- Chooses, from real sizes, how a run reads its dataset and each store: whole, by the tenant's live rows, or row by row.
create or replace function ${dq}choose_reads_fn(p_run ${run}, out dense boolean, out probed text[])
language plpgsql stable set enable_bitmapscan = off
as $$
declare
    v_probe ${dq}entity_probes_tbl;
    v_many boolean;
begin
    dense := pg_relation_size((${dq}entity_fn(p_run.dataset_id)).artefact_table::regclass) <= p_run.staged * 1024;
    probed := '{}';
    for v_probe in
        select * from ${dq}entity_probes_tbl p where artefact_type = p_run.artefact_type and ${dq}worth_probing_fn(p, p_run.staged)
    loop
        v_many := true;
        if v_probe.part is not null then
            execute format('select exists (select from %s where %s offset $2)', v_probe.store, v_probe.part)
            into v_many using p_run.tenant_id, p_run.staged * 3;
        end if;
        if v_many then
            probed := probed || v_probe.label;
        else
            dense := false;
        end if;
    end loop;
end $$;

-- How many rows a dataset has. Until a vacuum, a scan of the index would fetch them one by one, in the order of their keys.
create or replace function ${dq}staged_fn(p_run ${run}, out staged bigint)
language plpgsql stable set enable_indexscan = on set enable_seqscan = off
as $$
begin
    perform set_config('enable_indexscan', p_run.vacuumed::text, true), set_config('enable_seqscan', (not p_run.vacuumed)::text, true);
    execute format('select count(*) from %s batch', ${dq}batch_fn(p_run, null)) into staged using p_run;
end $$;

-- Checks what one dataset needs, and records the start of its run. p_run.load_id is the load that the caller named, if any.
create or replace function ${dq}open_run_fn(p_run ${run}) returns void
language plpgsql
as $$
declare
    v_entity constant ${dq}entities_tbl := ${dq}entity_fn(p_run.dataset_id);
    v_store ${dq}entity_stores_tbl;
    v_load ${dq}loads_tbl;
    v_foreign boolean;
begin
    p_run.artefact_type := v_entity.artefact_type;
    p_run.dataset_code := (select code from ${dq}known_datasets_vw where id = p_run.dataset_id);
    p_run.tenant_id := ${dq}get_load_tenant_fn(p_run.dataset_id, p_run.tenant_id);
    perform ${dq}check_params_fn(p_run);

    v_load := ${dq}get_load_fn(p_run.dataset_id, p_run.tenant_id, p_run.load_id);
    select v_load.load_id, v_load.batch_id, v_load.revision, v_load.absent_columns,
           (v_load.loaded_at < greatest(pg_stat_get_last_vacuum_time(t), pg_stat_get_last_autovacuum_time(t))) is true
    into p_run.load_id, p_run.batch_id, p_run.revision, p_run.absent_columns, p_run.vacuumed from to_regclass(v_entity.artefact_table) t;
    if p_run.id = p_run.validation_id and exists (select from ${dq}loads_tbl where dataset_id = p_run.dataset_id and tenant_id is not null) then
        raise notice 'dataset "%": reading %', p_run.dataset_code,
            case when v_load.tenant_id is null then 'the shared rows' else format('load %s of tenant %s', v_load.load_id, v_load.tenant_id) end;
    end if;
    p_run.staged := ${dq}staged_fn(p_run);
    execute format('select exists (select from %s where dataset_id in ($1, $2) and tenant_id <> ''${settings.systemTenant}'')', v_entity.artefact_table)
    into v_foreign using p_run.batch_id, p_run.dataset_id;
    if v_foreign then
        raise exception 'dataset "%" has rows staged outside the system tenant', p_run.dataset_code
            using hint = 'Leave tenant_id out when staging. For rows of one tenant, call ${plan.names.prefix}dq_begin_load_fn.';
    end if;

    p_run.first := true;
    for v_store in select * from ${dq}entity_stores_tbl where artefact_type = v_entity.artefact_type loop
        execute format('select $2 and not exists (select from %s where %s)', v_store.store,
                       case when v_store.tenant then 'tenant_id = $1' else 'true' end)
        into p_run.first using p_run.tenant_id, p_run.first;
    end loop;
    select * into p_run.dense, p_run.probed from ${dq}choose_reads_fn(p_run);
    insert into ${run} select (p_run).*;
end $$;
</@private>
