<@private>
<#assign run = dq + "run_records_tbl">
-- The counts of one store's write, which must have made every change that was found.
create or replace function ${dq}tally_fn(p_rows bigint, p_changes bigint, p_deleted bigint, p_updated bigint, p_inserted bigint)
returns table (action text, record_count bigint)
language plpgsql
as $$
begin
    if p_changes <> p_deleted + p_updated + p_inserted then
        perform ${dq}retry_fn();
    end if;
    return query values ('inserted', p_inserted), ('updated', p_updated), ('skipped', p_rows - p_inserted - p_updated), ('deleted', p_deleted);
end $$;

-- Sends some of the changes to the client, as notices.
create or replace function ${dq}sample_fn(p_run ${run}, p_count integer) returns void
language plpgsql
as $$
declare
    v_store ${dq}entity_stores_tbl;
    v_rows text;
    v_change jsonb;
begin
    for v_store in
        select * from ${dq}entity_stores_tbl where artefact_type = p_run.artefact_type and changes_function is not null order by not own, store
    loop
        foreach v_rows in array array_remove(array[
            '(select ''deleted'' as dq_action, * from ' || v_store.missing_function || '($1))', v_store.changes_function || '($1)'], null)
        loop
            for v_change in execute format($q$
                select jsonb_build_object('table', $2, 'action', dq_action, 'key', concat_ws('/', %1$s),
                    'old', (select to_jsonb(l.*) - '{tenant_id, valid_from, valid_to, dq_dataset_id, dq_written_by, dq_slot}'::text[] from %2$s l
                            where l.ctid = c.dq_row and l.tableoid = coalesce((to_jsonb(c.*) ->> 'dq_table')::oid, l.tableoid)),
                    'new', case when dq_action <> 'deleted' then to_jsonb(c.*) - '{dq_action, dq_row, dq_xmin, dq_table, dq_version, dq_rank}'::text[] end)
                from (select *, row_number() over (partition by dq_action order by %1$s) as dq_rank from %3$s c where dq_action in ('inserted', 'updated', 'deleted')) c
                where dq_rank <= $3 order by dq_action, dq_rank$q$, v_store.key, v_store.store, v_rows)
                using p_run, v_store.store, p_count
            loop
                raise notice 'sample change' using errcode = 'SC100', detail = v_change::text;
            end loop;
        end loop;
    end loop;
end $$;

-- Writes a validated dataset, records that, and gives the counts by action.
create or replace function ${dq}write_run_fn(p_run ${run}, p_publication_id uuid, p_bundle_code text) returns jsonb
language plpgsql
as $$
declare
    v_counts jsonb;
begin
    perform ${dq}publisher_fn(p_run.dataset_id);
    p_run.instant := clock_timestamp();
    execute format('select jsonb_object_agg(action, n) from (select action, sum(record_count) as n '
                   'from (select * from %s($1) union all select ''rejected'', ($1).rejected '
                   'union all select ''kept'', coalesce(cardinality(($1).kept_rows), 0)) c group by action) c',
                   (${dq}entity_fn(p_run.dataset_id)).write_function)
    into v_counts using p_run;
<#if !settings.registry??>
    insert into ${dq}publications_tbl overriding user value
    select null, p_publication_id, p_bundle_code, p_run.dataset_id, p_run.dataset_code, p_run.tenant_id, p_run.mode, coalesce(inserted, 0),
           coalesce(updated, 0), coalesce(skipped, 0), coalesce(deleted, 0), rejected, p_run.instant, p_run.ran_by, p_run.load_id
    from jsonb_to_record(v_counts) c (inserted bigint, updated bigint, skipped bigint, deleted bigint, rejected bigint);
</#if>
    return v_counts;
end $$;

-- The counts of one step as rows, without those that are zero.
create or replace function ${dq}get_counts_fn(p_counts jsonb) returns table (action text, record_count bigint)
language sql immutable
as $$
    select key, value::bigint from jsonb_each_text(p_counts) where value::bigint > 0
    order by array_position('{inserted, updated, skipped, deleted, rejected, kept}', key), key
$$;

-- What each entity's publish function does.
create or replace function ${dq}publish_fn(p_artefact_type text, p_dataset_id uuid, p_tenant_id uuid, p_mode text, p_params jsonb)
returns table (action text, record_count bigint)
language sql
as $$
    select c.* from ${dq}execute_steps_fn(null, array[p_dataset_id], array[p_mode],
        ${dq}check_call_fn(p_artefact_type, p_dataset_id, p_tenant_id, p_mode, p_params), coalesce(p_params, '{}'), false), ${dq}get_counts_fn(counts) c
$$;

-- The name of the function that publishes a dataset.
create or replace function ${dq}publisher_fn(p_dataset_id uuid) returns text
language plpgsql stable
as $$
declare
    v_entity constant ${dq}entities_tbl := ${dq}entity_fn(p_dataset_id);
begin
    if v_entity.publish_function is null then
        raise exception 'artefact type "%" has no publish function', v_entity.artefact_type
            using hint = 'It is terminal, or its mapping is incomplete.';
    end if;
    return v_entity.publish_function;
end $$;

-- Publishes a dataset of any type. It runs with its caller's rights, so it takes a grant of the dataset's component.
create or replace function ${dq}publish_dataset_fn(
    p_dataset_id uuid, p_target_tenant_id uuid, p_mode text default 'upsert', p_params jsonb default '{}'
) returns table (action text, record_count bigint)
language plpgsql
as $$
begin
    return query execute format('select * from %s($1, $2, $3, $4)', ${dq}publisher_fn(p_dataset_id))
    using p_dataset_id, p_target_tenant_id, p_mode, p_params;
end $$;
</@private>
