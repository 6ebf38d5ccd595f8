<#-- Which live rows a publish does not close, because of rows that it rejects. -->
<@private>
<#assign run = dq + "run_records_tbl", stores = dq + "entity_stores_tbl">
-- The live rows of the run's tenant, for a `from` clause. dq_hash identifies each among the rows of all stores.
create or replace function ${dq}build_live_rows_sql_fn(p_store ${stores}) returns text
language sql immutable
as $$
    select format('(select hashtextextended(row(%L, %s)::text, 0) as dq_hash, * from %s where %s%s)', p_store.store, p_store.key,
                  p_store.store, p_store.live, case when p_store.tenant then ' and tenant_id = ($1).tenant_id' end)
$$;

-- The joins of a child `c` to its parent `p`, among the stores of one publish. is_owned: it is closed with that parent.
create or replace function ${dq}get_store_links_fn(p_artefact_type text) returns table (join_sql text, is_owned boolean)
language plpgsql stable
as $$
begin
    return query
    select format('%s c join %s p on %s', ${dq}build_live_rows_sql_fn(c), ${dq}build_live_rows_sql_fn(p), l.condition), bool_or(l.is_owned)
    from ${stores} c join ${stores} p using (artefact_type), lateral (
        select c.parent_match, true where c.parent = p.store
        union all
        select format('c.%I = p.%I', r.child_column, r.parent_column), false from ${dq}references_tbl r
        where r.child = to_regclass(c.store) and r.parent = to_regclass(p.store)) l (condition, is_owned)
    where artefact_type = p_artefact_type group by 1;
end $$;

-- Whether a rejected row has a null or malformed key that matches no live row, so that any live row may be the one it means.
create or replace function ${dq}has_unknown_key_fn(p_run ${run}) returns boolean
language plpgsql
as $$
declare
    v_store ${stores};
    v_unknown boolean;
begin
    select * into v_store from ${stores} where artefact_type = p_run.artefact_type and own and missing_function is not null;
    if not found or p_run.mode <> 'replace_all' or p_run.invalid = '{}' then
        return false;
    end if;
    execute format('select count(*) > 0 from %s s left join %s l using (%3$s) where l.dq_hash is null '
                   'and dq_row_id = any (($1).invalid) and (not (%3$s) is not null or dq_row_id = any ($2))',
                   v_store.source, ${dq}build_live_rows_sql_fn(v_store), v_store.key)
    into v_unknown using p_run, array(
        select unnest(row_ids) from ${dq}validation_failures_tbl
        where (dataset_id, tenant_id, run_id, severity) = (p_run.batch_id, p_run.tenant_id, p_run.id, 'critical')
          and rule in (select unnest(key_rules) from ${dq}entities_tbl where artefact_type = p_run.artefact_type));
    return v_unknown;
end $$;

-- The hashes of p_rows, of the live versions of the rejected rows, and of the rows that stay with those at any distance:
-- their children, and those of p_closing that they refer to.
create or replace function ${dq}find_staying_rows_fn(p_run ${run}, p_rows bigint[], p_closing bigint[]) returns bigint[]
language plpgsql
as $$
declare
    v_store ${stores};
    v_edges text;
begin
    for v_store in select * from ${stores} where artefact_type = p_run.artefact_type and parent is null and source is not null loop
        execute format('select $2 || array(select dq_hash from %s l where (%2$s) in ('
                       'select %2$s from %3$s s group by %2$s having bool_and(dq_row_id = any (($1).invalid))))',
                       ${dq}build_live_rows_sql_fn(v_store), v_store.key, v_store.source)
        into p_rows using p_run, p_rows;
    end loop;
    select string_agg(format('select p.dq_hash, c.dq_hash from %s where p.dq_hash = any ($3)', join_sql)
                      || case when is_owned then ' union all select c.dq_hash, p.dq_hash from ' || join_sql else '' end, ' union all ')
    into v_edges from ${dq}get_store_links_fn(p_run.artefact_type);
    if v_edges is not null then
        execute format('select $2 || array(select ${dq}dependants_fn(array_agg(id), array_agg(need), $2) from (%s) e (id, need))', v_edges)
        into p_rows using p_run, p_rows, p_closing;
    end if;
    return p_rows;
end $$;

-- Sets a run's kept_rows. p_needed_parents is what dq_find_needed_parents_fn gave in earlier attempts of a bundle.
create or replace function ${dq}update_kept_rows_fn(p_run ${run}, p_needed_parents jsonb) returns void
language plpgsql set enable_nestloop = off set enable_seqscan = off
as $$
declare
    v_unknown_key boolean;
    v_store ${stores};
    v_needed text;
    v_rows record;
    v_closing bigint[] := '{}';
    v_seeds bigint[] := '{}';
begin
    if p_run.mode = 'insert_only' or ${dq}has_rule_error_fn(p_run) then
        return;
    end if;
    perform set_config('enable_seqscan', p_run.dense::text, true);
    p_run.kept_rows := null;
    v_unknown_key := ${dq}has_unknown_key_fn(p_run);
    if not v_unknown_key and p_needed_parents = '[]'
       and not exists (select from ${dq}get_store_links_fn(p_run.artefact_type) where not is_owned) then
        return;
    end if;
    for v_store in select * from ${stores} where artefact_type = p_run.artefact_type and missing_function is not null loop
        select concat_ws(' or ', (v_store.own and v_unknown_key)::text,
                         string_agg(format('%I::%s = any (%L::%2$s[])', r.parent_column, r.parent_type, n.parents), ' or '))
        into v_needed
        from jsonb_to_recordset(p_needed_parents) n (id integer, parents text) join ${dq}references_tbl r using (id)
        where r.parent = to_regclass(v_store.store);
        execute format('select array_agg(dq_hash) as closing, array_agg(dq_hash) filter (where %s) as needed '
                       'from %s l where (%3$s) in (select %3$s from %4$s($1))',
                       v_needed, ${dq}build_live_rows_sql_fn(v_store), v_store.key, v_store.missing_function)
        into v_rows using p_run;
        select v_closing || v_rows.closing, v_seeds || v_rows.needed into v_closing, v_seeds;
    end loop;
    if v_closing <> '{}' then
        p_run.kept_rows := nullif(array(select unnest(v_closing) intersect select unnest(${dq}find_staying_rows_fn(p_run, v_seeds, v_closing))), '{}');
    end if;
    update ${run} set kept_rows = p_run.kept_rows where id = p_run.id;
end $$;

-- The parents that a bundle has closed although the rejected or kept rows of p_runs refer to them: for each reference,
-- its id and the parents' values.
create or replace function ${dq}find_needed_parents_fn(p_runs ${run}[]) returns jsonb
language plpgsql set enable_nestloop = off set enable_seqscan = on
as $$
declare
    v_run ${run};
    v_reference record;
    v_parents text;
    v_needed jsonb := '[]';
begin
    foreach v_run in array p_runs loop
        for v_reference in
            select r.*, ${dq}build_live_rows_sql_fn(s) as child_rows
            from ${stores} s join ${dq}references_tbl r on r.child = to_regclass(s.store)
            where s.artefact_type = v_run.artefact_type and r.id in (select reference_id from ${dq}closed_values_tbl)
        loop
            execute format('select array_agg(distinct %1$I::%2$s order by %1$I::%2$s)::text from %3$s c where dq_hash = any ($3) '
                           'and %1$I::%2$s in (select unnest(closed::%2$s[]) from ${dq}closed_values_tbl where reference_id = $2)',
                           v_reference.child_column, v_reference.parent_type, v_reference.child_rows)
            into v_parents using v_run, v_reference.id, ${dq}find_staying_rows_fn(v_run, v_run.kept_rows, '{}');
            if v_parents is not null then
                v_needed := v_needed || jsonb_build_object('id', v_reference.id, 'parents', v_parents);
            end if;
        end loop;
    end loop;
    return v_needed;
end $$;
</@private>
