<#-- Which rows a bundle writes of a dependency that is no member. -->
<@private>
<#if !settings.registry??>
<#assign run = dq + "run_records_tbl">
-- Sets a dependency's excluded_rows: the staged rows that would insert nothing, or a key that the tenant has deleted.
-- Where neither history nor a whole key tells a deleted row from a new one, only the tenant's first publish inserts it,
-- or a publish that inserts its parent.
create or replace function ${dq}update_excluded_rows_fn(p_run ${run}) returns void
language plpgsql set enable_nestloop = off set enable_seqscan = off
as $$
declare
    v_published constant boolean := exists (
        select from ${dq}publications_tbl
        where (dataset_id, tenant_id) = (p_run.dataset_id, p_run.tenant_id) and inserted + updated + skipped > 0);
    v_states text;
begin
    if p_run.first and not v_published or ${dq}has_rule_error_fn(p_run) then
        return;
    end if;
    perform set_config('enable_seqscan', p_run.dense::text, true);
    select string_agg(case when source is null
        then format($q$select dq_row_id, true, case when $2 then 'unknown' else 'new' end from %s b$q$, ${dq}batch_fn(p_run, null))
        else format($q$
            select dq_row_id, %1$L::boolean, case when l.dq_hash is not null then 'live' when p.dq_known then 'deleted'
                                                  when $2 and (%2$L or not (%3$s) is not null) then 'unknown' else 'new' end
            from %4$s s left join %5$s l using (%3$s) left join (select distinct *, true as dq_known from (%6$s) p) p using (%3$s)$q$,
            own, live = 'true', key, source, ${dq}build_live_rows_sql_fn(s), (
                select string_agg(format('select %s from %s%s', key, name, case when tenant then ' where tenant_id = ($1).tenant_id' end), ' union all ')
                from unnest(array[store, ledger]) name where name is not null)) end, ' union all ')
    into v_states from ${dq}entity_stores_tbl s where artefact_type = p_run.artefact_type;
    if v_states is not null then
        execute format($q$
            select array_agg(id) from (
                select id from (%s) s (id, own, state) where id <> all (($1).invalid) group by id
                having bool_or(state = 'deleted') or not bool_or(state = 'new')
                    or bool_or(state = 'unknown') and not bool_or(own and state = 'new')) s$q$, v_states)
        into p_run.excluded_rows using p_run, v_published;
        update ${run} set excluded_rows = p_run.excluded_rows where id = p_run.id;
    end if;
end $$;
</#if>
</@private>
