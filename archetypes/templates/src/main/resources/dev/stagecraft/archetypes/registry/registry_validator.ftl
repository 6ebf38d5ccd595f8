<#-- A validation from start to end, and its results. -->
<@private>
<#assign run = dq + "run_records_tbl", rule = dq + "rule_records_tbl">
-- Validates a dataset or a load, with the datasets that its rules read, tier by tier. The caller holds the locks.
-- p_mode may be "dependency", a bundle's insert_only. With p_reads_upstream it also sees the staged rows of the datasets
-- that it depends on. Each run starts with those of p_known_failures that are its own, and closes none of p_needed_parents.
create or replace function ${dq}validate_fn(
    p_id uuid, p_tenant_id uuid, p_mode text, p_params jsonb, p_reads_upstream boolean, p_known_failures ${dq}validation_failures_tbl[],
    p_needed_parents jsonb
) returns ${run}
language plpgsql
as $$
declare
    v_dataset_id constant uuid := ${dq}resolve_dataset_fn(p_id);
    v_run ${run};
    v_ids bigint[];
    v_root ${run};
begin
    v_run.salt := gen_random_uuid();
    v_run.tenant_id := p_tenant_id;
    v_run.is_dependency := p_mode = 'dependency';
    v_run.mode := case when v_run.is_dependency then 'insert_only' else p_mode end;
    v_run.params := p_params;
    v_run.ran_at := clock_timestamp();
    v_run.ran_by := ${plan.caller};
    v_run.load_id := nullif(p_id, v_dataset_id);
    select 0, false, '{}' into v_run.rejected, v_run.careful, v_run.invalid;
    for v_run.id, v_run.dataset_id, v_run.upstream, v_run.joined in
        with members as materialized (
            select nextval(pg_get_serial_sequence('${run}', 'id')) as id, * from ${dq}group_fn(v_dataset_id, not p_reads_upstream))
        select id, dataset_id, array(select id from members where dataset_id = any (m.upstream)),
               array(select id from members where dataset_id = any (m.joined))
        from members m order by id
    loop
        v_ids := v_ids || v_run.id;
        v_run.validation_id := v_ids[1];
        v_run.ahead := v_run.upstream <> '{}';
        perform ${dq}open_run_fn(v_run);
        v_run.load_id := null;
    end loop;
    insert into ${dq}validation_failures_tbl
    select distinct r.batch_id, r.tenant_id, r.id, f.block, f.rule, f.severity, f.row_ids
    from unnest(p_known_failures) f join ${run} r on r.batch_id = f.dataset_id where r.id = any (v_ids);

    perform ${dq}run_tiers_fn(v_ids, p_needed_parents);

    select * into v_root from ${run} where id = v_ids[1];
    if v_root.invalid <> '{}' then
        execute format('select count(*) from %s batch where dq_row_id = any ($2)', ${dq}batch_fn(v_root, null))
        into v_root.rejected using v_root, v_root.invalid;
    end if;
    update ${run} set rejected = cardinality(invalid), invalid = '{}', excluded_rows = null, kept_rows = null
    where id = any (v_ids) and invalid || excluded_rows || kept_rows <> '{}';
    return v_root;
end $$;

-- Drops what the validations of one call make obsolete: a run alongside another dataset, where the dataset had a step of
-- its own, and the failures of earlier runs on the same rows and tenant.
create or replace function ${dq}supersede_fn(p_validations bigint[]) returns void
language sql
as $$
    with alongside as (
        delete from ${run} where validation_id = any (p_validations) and id <> validation_id
          and dataset_id = any (array(select dataset_id from ${run} where id = any (p_validations))) returning *)
    delete from ${dq}validation_failures_tbl f using alongside r where (f.dataset_id, f.tenant_id, f.run_id) = (r.batch_id, r.tenant_id, r.id);

    delete from ${dq}validation_failures_tbl where ctid = any (array(
        select f.ctid from ${run} r, lateral (
            select ctid from ${dq}validation_failures_tbl
            where (dataset_id, tenant_id) = (r.batch_id, r.tenant_id) and run_id < r.id for update skip locked) f
        where r.validation_id = any (p_validations)))
$$;

-- What each entity's validate function does.
create or replace function ${dq}report_fn(p_artefact_type text, p_dataset_id uuid, p_tenant_id uuid, p_params jsonb)
returns table (rule text, severity text, status text, evaluated bigint, failed bigint, observed text)
language plpgsql
as $$
#variable_conflict use_column
declare
    v_mode constant text := coalesce(p_params ->> 'mode', 'upsert');
    v_rule constant text := p_params ->> 'rule';
    v_run bigint;
begin
    p_tenant_id := ${dq}check_call_fn(p_artefact_type, p_dataset_id, p_tenant_id, v_mode, p_params);
    if v_rule is not null and not exists (select from ${rule} where (artefact_type, rule) = (p_artefact_type, v_rule)) then
        raise exception 'artefact type "%" has no rule "%"', p_artefact_type, v_rule using hint = concat('Its rules: ', (
            select string_agg(rule, ', ' order by position) from ${rule} where artefact_type = p_artefact_type));
    end if;
    select run_id into v_run from ${dq}execute_steps_fn(null, array[p_dataset_id], array[v_mode], p_tenant_id, coalesce(p_params, '{}'), true);
    return query select * from ${dq}results_fn(v_run) where rule = coalesce(v_rule, rule);
end $$;

-- One run's results, in the model's order, if the current role may see them.
create or replace function ${dq}results_fn(p_run_id bigint)
returns table (rule text, severity text, status text, evaluated bigint, failed bigint, observed text)
language sql stable
as $$
    select x.rule, x.severity, x.status, x.evaluated, x.failed, x.observed
    from ${dq}validation_results_tbl x where x.run_id = p_run_id
    order by (select position from ${dq}validation_rules_tbl r
              where r.rule = x.rule and r.artefact_type = (select artefact_type from ${dq}validation_runs_tbl where id = p_run_id))
$$;

-- It runs with its caller's rights, so it takes a grant of the dataset's component.
create or replace function ${dq}validate_dataset_fn(p_dataset_id uuid, p_target_tenant_id uuid, p_params jsonb default '{}')
returns table (rule text, severity text, status text, evaluated bigint, failed bigint, observed text)
language plpgsql
as $$
begin
    return query execute format('select * from %s($1, $2, $3)', (${dq}entity_fn(p_dataset_id)).validate_function)
    using p_dataset_id, p_target_tenant_id, p_params;
end $$;
</@private>
