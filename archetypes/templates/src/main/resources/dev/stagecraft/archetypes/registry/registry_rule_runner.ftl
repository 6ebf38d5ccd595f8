<#-- How some rules are evaluated on one dataset. -->
<@private>
<#assign run = dq + "run_records_tbl", rule = dq + "rule_records_tbl">
-- The rows that a rule reads, for a `from` clause.
create or replace function ${dq}batch_fn(p_run ${run}, p_source text, p_applies text default null) returns text
language sql stable
as $$
    select format('(select * from %s batch where %s)',
                  coalesce(p_source, format('(select * from %s where dataset_id = ($1).batch_id)', artefact_table)),
                  coalesce(p_applies, 'true'))
    from ${dq}entities_tbl where artefact_type = p_run.artefact_type
$$;

-- In one scan, counts the rows that each of some rules applies to, and takes the measures among them.
create or replace function ${dq}measure_fn(p_run ${run}, p_batch text, p_rules ${rule}[])
returns table (rule text, evaluated bigint, observed text, passed boolean)
language plpgsql
as $$
#variable_conflict use_column
declare
    v record;
begin
    select array_agg(rule) as rules,
           string_agg(case kind when 'measure' then '1' else format('count(*) filter (where %s)', coalesce(applies, 'true')) end, ', ') as counts,
           string_agg(format(', %s as m%s', sql, position), '') filter (where kind = 'measure') as measures,
           string_agg(case kind when 'measure' then format('m%s::text', position) else 'null' end, ', ') as figures,
           string_agg(case kind when 'measure' then format('(select %s from (select m%s as observed) m)', passes, position) else 'null' end, ', ') as verdicts
    into v from unnest(p_rules);
    return query execute format(
        'select m.* from (select count(*), array[%s]::bigint[] as counts %s from %s batch) t, '
        'unnest($2, counts, array[%s]::text[], array[%s]::boolean[]) m',
        v.counts, v.measures, p_batch, v.figures, v.verdicts)
    using p_run, v.rules;
end $$;

-- In one scan, finds the rows that break rules on single rows.
create or replace function ${dq}scan_fn(p_run ${run}, p_batch text, p_rules ${rule}[])
returns table (rule text, row_ids bigint[])
language plpgsql
as $$
#variable_conflict use_column
declare
    v record;
begin
    select array_agg(rule) as rules, string_agg(fails, ' or ') as any_fails,
           string_agg(format('case when %s then %s end', fails, ordinality), ', ') as which
    into v
    from (select *, case when applies is null or sql = 'false' then format('(%s)', sql)
                         else format('case when %s then %s else false end', applies, sql) end as fails
          from unnest(p_rules) with ordinality) r;
    return query execute format($q$
        select r.rule, coalesce(f.ids, '{}')
        from unnest($2) with ordinality r (rule, n)
        left join (
            select n, array_agg(id) as ids
            from (select id, unnest(broken) as n
                  from (select dq_row_id as id, array_remove(array[%s], null) as broken from %s batch where %s offset 0) f) f
            group by n
        ) f using (n)$q$, v.which, p_batch, v.any_fails)
    using p_run, v.rules;
end $$;

-- The names in a list of plain columns; null if it holds anything else.
create or replace function ${dq}columns_fn(p_values text) returns text[]
language sql immutable
as $$ select string_to_array(p_values, ', ') where p_values ~ '^\w+(, \w+)*$' $$;

-- SQL for a hash of some values, the cheapest that their types allow. Plain columns are hashed one by one.
create or replace function ${dq}hash_fn(p_run ${run}, p_batch text, p_values text, p_seed bigint default 0) returns text
language plpgsql
as $$
declare
    v_type text;
begin
    if cardinality(${dq}columns_fn(p_values)) > 1 then
        return (select '(' || string_agg(${dq}hash_fn(p_run, p_batch, name, n), ' # ') || ')'
                from unnest(${dq}columns_fn(p_values)) with ordinality c (name, n));
    end if;
    execute format('select pg_typeof((%1$s))::text, hash_record_extended(row(%1$s), 0) '
                   'from (select) one left join (select * from %2$s batch limit 0) batch on true', p_values, p_batch)
    into v_type using p_run;
    return format('coalesce(' || case
        when v_type in ('smallint', 'integer', 'bigint') then case p_seed when 0 then '(%s)::bigint' else 'hashint8extended(%s, %s)' end
        when v_type in ('text', 'character varying') then 'hashtextextended(%s, %s)'
        when v_type = 'uuid' then 'uuid_hash_extended(%s, %s)'
        else 'hash_record_extended(row(%s), %s)' end || ', 0)', p_values, p_seed);
exception when undefined_function then  -- a type with no hash
    return '0::bigint';
end $$;

-- The hashes of the staging keys that repeat. Their index has them in order, and counting them is quicker than grouping.
create or replace function ${dq}repeated_keys_fn(p_run ${run}, p_batch text, p_key text, out hashes bigint[])
language plpgsql set enable_seqscan = off set enable_hashagg = off
as $$
begin
    execute format('select array(select %1$s from %2$s batch group by %3$s having count(*) > 1) '
                   'from (select distinct %3$s from %2$s batch) k having count(*) < ($1).staged',
                   ${dq}hash_fn(p_run, p_batch, p_key), p_batch, p_key)
    into hashes using p_run;
end $$;

-- The rows that break rules of uniqueness. Bare hashes sort several times faster than rows, and one more scan finds
-- the few rows that share one. Workers share the sort of one list of values; the sorts of several run side by side.
create or replace function ${dq}repeated_fn(p_run ${run}, p_batch text, p_rules ${rule}[])
returns table (rule text, row_ids bigint[])
language plpgsql
as $$
#variable_conflict use_column
declare
    v record;
    v_shared bigint[];
begin
    with lists as (
        select sql, coalesce(applies, 'true') as applies, array_agg(rule) as rules, ${dq}columns_fn(sql) as names
        from unnest(p_rules) group by 1, 2
    ), hashed as (  -- a list that holds another repeats only where that one does
        select sql, applies, ${dq}hash_fn(p_run, p_batch, sql) as hash,
               case count(*) over () when 1 then 'select array(select %s from %s batch where %s order by 1) offset 0'
                    else 'select array_agg(%1$s order by %1$s) from %2$s batch where %3$s' end as sorted
        from lists l
        where not exists (select from lists o where o.applies in ('true', l.applies) and l.names @> o.names and not o.names @> l.names))
    select string_agg(format('select unnest(array_agg(distinct h)) from (select unnest(sorted) as h, unnest(sorted[2:]) as next '
                             'from (' || sorted || ') s (sorted)) h where h = next', hash, p_batch, applies), ' union all ') as shared,
           string_agg(format('case when %s then %s = any ($2) else false end', applies, hash), ' or ') as suspect,
           (select string_agg(format('select unnest(%L::text[]), array(select id from (select dq_row_id, count(*) over (partition by %s) '
                                     'from suspect batch where %s) b (id, copies) where copies > 1)', rules, sql, applies), ' union all ')
            from lists) as repeated,
           array_agg(sql) as sorts
    into v from hashed;
    if p_run.vacuumed and p_rules[1].source is null and v.sorts = array[(${dq}entity_fn(p_run.dataset_id)).staging_key] then
        v_shared := ${dq}repeated_keys_fn(p_run, p_batch, v.sorts[1]);
    else
        execute format('select array_agg(h) from (%s) s (h)', v.shared) into v_shared using p_run;
    end if;
    if v_shared is null then
        return query select rule, '{}'::bigint[] from unnest(p_rules);
        return;
    end if;
    return query execute format('with suspect as materialized (select * from %s batch where %s) %s', p_batch, v.suspect, v.repeated)
    using p_run, v_shared;
end $$;

-- The rows that break rules on chains. A chain may keep changing rule, so the links of all are walked together.
create or replace function ${dq}chained_fn(p_run ${run}, p_rules ${rule}[])
returns table (rule text, row_ids bigint[])
language plpgsql
as $$
#variable_conflict use_column
begin
    return query execute format($q$
        with links (rule, severity, id, need) as materialized (%s),
        fallen (need) as (
            select unnest(($1).invalid)
            union select ${dq}dependants_fn(array_agg(id), array_agg(need), ($1).invalid) from links where severity = 'critical')
        select r.rule, coalesce(f.ids, '{}')
        from unnest($2) r
        left join (
            select rule, array_agg(distinct id) as ids from links l left join fallen f using (need)
            where l.need is null or f.need is not null group by rule
        ) f using (rule)$q$,
        (select string_agg(format('select %L::text, %L::text, * from (%s) l', rule, severity,
                                  replace(sql, '{batch}', ${dq}batch_fn(p_run, source, applies))), ' union all ')
         from unnest(p_rules)))
    using p_run, p_rules;
end $$;

-- The rows that a query returns. If it gives no dq_row_id they count against the dataset, and a sample is kept.
create or replace function ${dq}query_fn(p_run ${run}, p_query text, out failed bigint, out row_ids bigint[], out observed text)
language plpgsql
as $$
declare
    v_columns record;
begin
    execute format('select * from (%s) q limit 0', p_query) into v_columns using p_run;
    if to_jsonb(v_columns) ? 'dq_row_id' then
        execute format('select count(distinct id) + count(*) filter (where id is null), array_agg(distinct id) '
                       'from (select q.dq_row_id::bigint from (%s) q) q (id)', p_query)
        into failed, row_ids using p_run;
        row_ids := case when array_position(row_ids, null) is null then coalesce(row_ids, '{}') end;
        observed := case when row_ids is null then failed || ' unexpected rows, some with no dq_row_id' end;
    else
        execute format('with q as materialized (%s) select count(*), (select jsonb_agg(s.*) from (select * from q limit 5) s) from q', p_query)
        into failed, observed using p_run;
        observed := failed || ' unexpected rows' || coalesce(', such as ' || left(observed, 1000), '');
    end if;
end $$;

-- Runs rules, with as few scans as they allow, and raises if any cannot run. A failure has row ids if it is the
-- rows' own, and else belongs to the dataset. Nested loops are off: without them, time is bounded whatever the
-- statistics say.
create or replace function ${dq}evaluate_fn(p_run ${run}, p_rules ${rule}[])
returns table (rule text, evaluated bigint, failed bigint, row_ids bigint[], observed text)
language plpgsql
set enable_nestloop = off set enable_seqscan = off set parallel_tuple_cost = 0
as $$
#variable_conflict use_column
begin
    perform set_config('enable_seqscan', p_run.dense::text, true);
    p_rules := array(
        select jsonb_populate_record(r, jsonb_build_object(
            'applies', replace(r.applies, '{tenant}', '(($1).tenant_id)'), 'sql', replace(r.sql, '{tenant}', '(($1).tenant_id)')))
        from unnest(p_rules) r);
    return query
    with measured as (
        select m.*
        from (select ${dq}batch_fn(p_run, r.source, case r.kind when 'measure' then r.applies end) as batch, array_agg(r) as rules
              from unnest(p_rules) r where r.kind = 'measure' or r.applies is not null or r.source is not null group by 1) g,
             ${dq}measure_fn(p_run, g.batch, g.rules) m
    ), grouped as (
        select r.kind, ${dq}batch_fn(p_run, r.source) as batch, array_agg(r) as rules
        from unnest(p_rules) r where r.kind in ('row', 'unique') group by r.kind, r.source
    ), failures (rule, failed, row_ids, observed) as (
        select s.rule, null::bigint, s.row_ids, null
        from (select * from grouped where kind = 'row') g, ${dq}scan_fn(p_run, g.batch, g.rules) s
        union all
        select u.rule, null, u.row_ids, null
        from (select * from grouped where kind = 'unique') g, ${dq}repeated_fn(p_run, g.batch, g.rules) u
        union all
        select c.rule, null, c.row_ids, null
        from (select array_agg(r) as rules from unnest(p_rules) r where r.kind = 'chain' group by r.kind) g, ${dq}chained_fn(p_run, g.rules) c
        union all
        select unnest(g.rules), q.*
        from (select replace(r.sql, '{batch}', ${dq}batch_fn(p_run, r.source, r.applies)) as query, array_agg(r.rule) as rules
              from unnest(p_rules) r where r.kind not in ('row', 'unique', 'measure', 'chain') group by 1) g,  -- equal rules run once
             ${dq}query_fn(p_run, g.query) q
    )
    select rule, coalesce(m.evaluated, p_run.staged), coalesce(f.failed, cardinality(f.row_ids), (m.passed is not true)::integer),
           f.row_ids, coalesce(f.observed, m.observed)
    from failures f full join measured m using (rule);
end $$;
</@private>
