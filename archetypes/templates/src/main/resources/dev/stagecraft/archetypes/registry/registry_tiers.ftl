<#-- In which order rules run, and how their results are recorded. -->
<@private>
<#assign run = dq + "run_records_tbl", rule = dq + "rule_records_tbl">
-- Whether more rows failed than a threshold allows, which is a count or a share such as 1%.
create or replace function ${dq}exceeds_fn(p_failed bigint, p_evaluated bigint, p_threshold text) returns boolean
language sql immutable
as $$
    select case when p_threshold like '%\%' then p_failed * 100 > p_evaluated * rtrim(p_threshold, '%')::numeric
                else p_failed > p_threshold::numeric end
$$;

create or replace function ${dq}record_fn(p_result ${dq}result_records_tbl) returns void
language plpgsql
as $$
begin
    insert into ${dq}result_records_tbl as r select (p_result).*
    on conflict (run_id, rule) do update
    set (status, failed, observed, blocks) = (excluded.status, excluded.failed, excluded.observed, excluded.blocks)
    where r.status <> 'error';
end $$;

create or replace function ${dq}has_rule_error_fn(p_run ${run}) returns boolean
language sql stable
as $$ select exists (select from ${dq}result_records_tbl where run_id = p_run.id and status = 'error') $$;

-- Whether work that failed may succeed without parallel workers, and if so turns them off for the transaction. They
-- share memory, of which a container has little.
create or replace function ${dq}go_alone_fn(p_state text) returns boolean
language plpgsql
as $$
begin
    perform set_config('max_parallel_workers_per_gather', '0', true)
    where p_state = '53100' and current_setting('max_parallel_workers_per_gather') <> '0';
    return found;
end $$;

-- Runs rules and records what they find. A rule that runs again adds to its failures. If the rules cannot run
-- together, it tries each half, so that only those at fault are in error.
create or replace function ${dq}run_rules_fn(p_run ${run}, p_rules ${rule}[]) returns void
language plpgsql
as $$
declare
    v_half constant integer := cardinality(p_rules) / 2;
    v_skips constant boolean := coalesce(p_run.params ->> 'on_invalid', (${dq}entity_fn(p_run.dataset_id)).on_invalid) = 'skip';
    v_rule ${rule};
    v_status text;
    v record;
begin
    for v in select * from ${dq}evaluate_fn(p_run, p_rules) loop
        select * into v_rule from ${rule} where (artefact_type, rule) = (p_run.artefact_type, v.rule);
        if v.row_ids is not null and p_run.excluded_rows is not null then  -- they are not written, so their parents may be gone
            v.row_ids := array(select unnest(v.row_ids) except select unnest(p_run.excluded_rows));
            v.failed := cardinality(v.row_ids);
        end if;
        if v.row_ids is not null then
            with earlier as (
                select unnest(row_ids) as id from ${dq}validation_failures_tbl
                where (dataset_id, tenant_id, run_id, rule) = (p_run.batch_id, p_run.tenant_id, p_run.id, v.rule)
            ), added as (
                insert into ${dq}validation_failures_tbl
                select p_run.batch_id, p_run.tenant_id, p_run.id, id >> 7, v.rule, v_rule.severity, array_agg(id)
                from (select unnest(v.row_ids) except select id from earlier) f (id) group by id >> 7
                returning cardinality(row_ids) as n)
            select greatest(v.failed, (select count(*) from earlier) + coalesce(sum(n), 0)) into v.failed from added;
        end if;
        v_status := case when ${dq}exceeds_fn(v.failed, v.evaluated, v_rule.failed_above) then 'failed'
                         when ${dq}exceeds_fn(v.failed, v.evaluated, v_rule.uncertain_above) then 'uncertain'
                         else 'passed' end;
        perform ${dq}record_fn(row(p_run.id, v.rule, v_rule.column_name, v_rule.severity, v_status, v.evaluated, v.failed, v.observed,
            v_status = 'failed' and v_rule.severity = 'critical' and (v.row_ids is null or not v_skips)));
    end loop;
exception
    when transaction_rollback or lock_not_available then
        raise;
    when others then
        if ${dq}go_alone_fn(sqlstate) then
            perform ${dq}run_rules_fn(p_run, p_rules);
        elsif not p_run.careful and left(sqlstate, 2) in ('22', '23') and exists (select from unnest(p_rules) where source is not null) then
            update ${run} set careful = true where id = p_run.id;
            p_run.careful := true;
            perform ${dq}run_rules_fn(p_run, p_rules);
        elsif v_half > 0 then
            perform ${dq}run_rules_fn(p_run, p_rules[:v_half]), ${dq}run_rules_fn(p_run, p_rules[v_half + 1:]);
        else
            v_rule := p_rules[1];
            perform ${dq}record_fn(row(p_run.id, v_rule.rule, v_rule.column_name, v_rule.severity, 'error', 0, 0, sqlerrm, true));
        end if;
end $$;

-- Runs the rules of datasets that are validated together. A tier's rules run once, and those that spread repeat
-- until no further row turns invalid. The built-in rules that read other rows stand for the stores' constraints, so
-- they repeat in later tiers too. They look upstream again only from tier 3, so that no parent is blamed for the
-- children that fell with it. p_needed_parents is for dq_update_kept_rows_fn.
create or replace function ${dq}run_tiers_fn(p_runs bigint[], p_needed_parents jsonb default '[]') returns void
language plpgsql
as $$
declare
    v_tier integer;
    v_run ${run};
    v_rules ${rule}[];
    v_ran boolean;
    v_grown bigint[];           -- the runs in which the last pass made rows invalid; null before a tier's first pass
    v_unseen bigint[] := '{}';  -- those in which rows turned invalid since the runs downstream looked
begin
    perform ${dq}check_registry_rows_fn(artefact_type) from ${run} where id = any (p_runs);
    for v_tier in
        select tier from ${rule}
        where enabled and artefact_type = any (array(select artefact_type from ${run} where id = any (p_runs)))
        union select 0 union select 3 where cardinality(p_runs) > 1 order by 1
    loop
        v_grown := null;
        loop
            v_ran := false;
            for v_run in select * from ${run} where id = any (p_runs) loop
                v_rules := array(
                    select r from (
                        select r, position, tier, kind, rule like 'model.%' as built_in,
                               bool_or(kind = 'chain' and rule like 'model.%') over () as reads_own_rows
                        from ${rule} r where artefact_type = v_run.artefact_type and enabled) r
                    where tier = v_tier and (v_grown is null or not built_in and kind in ('spreading', 'chain'))
                       or built_in and tier between 1 and v_tier
                          and (reads_own_rows and v_run.id = any (v_grown) or v_tier >= 3 and v_run.upstream && v_unseen)
                    order by position);
                continue when cardinality(v_rules) = 0;
                perform ${dq}run_rules_fn(v_run, v_rules);
                v_ran := true;
            end loop;
            exit when not v_ran;
            with now_invalid as materialized (
                select id, array(
                    select distinct unnest(row_ids) from ${dq}validation_failures_tbl f
                    where (f.dataset_id, f.tenant_id, f.run_id) = (r.batch_id, r.tenant_id, r.id) and severity = 'critical') as ids
                from ${run} r where id = any (p_runs)
            ), grown as (
                update ${run} r set invalid = n.ids
                from now_invalid n where r.id = n.id and cardinality(n.ids) > cardinality(r.invalid) returning r.id)
            select array(select id from grown) into v_grown;
            v_unseen := case when v_tier >= 3 then v_grown when v_tier > 0 then v_unseen || v_grown else '{}' end;
            exit when v_grown = '{}';
            perform ${dq}update_kept_rows_fn(r, p_needed_parents) from ${run} r where id = any (v_grown);
        end loop;
        if v_tier = 0 then  -- from here on, no cast of a staged value raises
            perform ${dq}update_kept_rows_fn(r, p_needed_parents) from ${run} r where id = any (p_runs) and p_needed_parents <> '[]';
<#if !settings.registry??>
            perform ${dq}update_excluded_rows_fn(r) from ${run} r where id = p_runs[1] and is_dependency;
</#if>
        end if;
    end loop;
end $$;
</@private>
