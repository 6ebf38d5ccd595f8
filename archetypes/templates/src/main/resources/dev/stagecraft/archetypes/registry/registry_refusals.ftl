<#-- What stops a publish, and how a validation finds that out. -->
<@private>
<#assign run = dq + "run_records_tbl">
-- A rule's result in words, with the keys of some of the rows that broke it.
create or replace function ${dq}describe_fn(p_run ${run}, p_result ${dq}result_records_tbl) returns text
language plpgsql stable
as $$
declare
    v_rows constant bigint[] := array(
        select unnest(row_ids) from (
            select row_ids from ${dq}validation_failures_tbl
            where (dataset_id, tenant_id, run_id, rule) = (p_run.batch_id, p_run.tenant_id, p_run.id, p_result.rule)
            order by block limit 10) f
        order by 1 limit 10);
    v_rule constant text := format('%s (%s)', p_result.rule, (
        select description from ${dq}rule_records_tbl where (artefact_type, rule) = (p_run.artefact_type, p_result.rule)));
    v_samples text;
begin
    if p_result.status = 'error' then
        return format('%s could not run: %s', v_rule, p_result.observed);
    elsif v_rows = '{}' then
        return format('%s failed: observed %s', v_rule, coalesce(p_result.observed, 'no value'));
    end if;
    execute format($q$
        select string_agg(left(concat(key, ' = ' || nullif(value, key), case when id < 1000000000000 or key = '' then format(' [row %%s]', id) end), 200),
                          ', ' order by id)
        from (select dq_row_id as id, concat_ws('/', %s) as key, to_jsonb(batch.*) ->> $3 as value
              from %s batch where dq_row_id = any ($2)) s$q$,
        (${dq}entity_fn(p_run.dataset_id)).staging_key, ${dq}batch_fn(p_run, null))
    into v_samples using p_run, v_rows, p_result.column_name;
    return format('%s failed on %s of %s rows: %s%s', v_rule, p_result.failed, p_result.evaluated, v_samples,
                  case when p_result.failed > cardinality(v_rows) then ', ...' end);
end $$;

-- Whether a validation's results stop its publish.
create or replace function ${dq}blocked_fn(p_run ${dq}run_records_tbl) returns boolean
language plpgsql stable
as $$
begin
    return exists (
        select from ${dq}run_records_tbl r, lateral (select * from ${dq}result_records_tbl where run_id = r.id offset 0) x
        where r.validation_id = p_run.id and case when r.id = p_run.id then x.blocks else x.status = 'error' end);
end $$;

-- Raises unless a validated dataset may be published. The raise undoes the results, so its detail carries them.
create or replace function ${dq}gate_fn(p_run ${run}, p_tenant_id uuid) returns void
language plpgsql stable
as $$
declare
    v_entity constant ${dq}entities_tbl := ${dq}entity_fn(p_run.dataset_id);
    v_blocking text;
    v_summary text;
begin
    if v_entity.system_only and v_entity.tenant and p_tenant_id <> p_run.tenant_id then
        raise exception '% are system_only: they can be published into the system tenant alone', p_run.artefact_type;
    elsif not ${dq}blocked_fn(p_run) then
        if p_run.staged = p_run.rejected and p_run.mode = 'replace_all' and not v_entity.terminal
                and (p_run.params ->> 'allow_empty')::boolean is not true then
            raise exception 'dataset "%" %, so replace_all would close every row in its scope', p_run.dataset_code,
                case p_run.staged when 0 then 'is empty' else format('has no valid row among its %s', p_run.staged) end
                using hint = 'Stage valid rows, or pass {"allow_empty": true}.';
        end if;
        return;
    end if;
    select string_agg(text, '; ' order by n) filter (where blocks and n <= 10),
           string_agg(format('%s, %s: %s', severity, status, text), E'\n' order by n)
    into v_blocking, v_summary
    from (
        select x.*, row_number() over (order by not x.blocks, r.id, x.rule) as n,
               case when r.id = p_run.id then ${dq}describe_fn(p_run, x)
                    else format('%s of dataset "%s" could not run', x.rule, r.dataset_code) end as text
        from ${run} r join ${dq}result_records_tbl x on x.run_id = r.id
        where r.validation_id = p_run.id and (x.status = 'error' or r.id = p_run.id and x.failed > 0)) x;
    raise exception 'dataset "%" failed validation: %', p_run.dataset_code, v_blocking using errcode = 'SC001', detail = v_summary,
        hint = 'Correct the staged rows, or pass {"on_invalid": "skip"} to publish only the valid ones.';
end $$;

-- Whether a dataset's write can fail although its rules pass, so that a validation has to try it. Only a plain entity's
-- cannot, and only while its store is no parent and has no trigger, constraint or policy beyond the generated ones.
create or replace function ${dq}needs_trial_write_fn(p_dataset_id uuid) returns boolean
language sql stable
as $$
    select exists (
        select from ${dq}entity_fn(p_dataset_id) e join ${dq}entity_stores_tbl s using (artefact_type), to_regclass(s.store) t
        where not e.plain
           or exists (select from ${dq}loads_tbl where dataset_id = ${dq}resolve_dataset_fn(p_dataset_id) and absent_columns <> '{}')
           or exists (select from ${dq}references_tbl where parent = t)
           or exists (select from pg_catalog.pg_class where oid = t and (relforcerowsecurity or relhasrules or not pg_has_role(relowner, 'usage')))
           or exists (select from pg_catalog.pg_attribute where attrelid = t and attgenerated <> '')
           or exists (select from pg_catalog.pg_trigger where tgrelid = t and tgname !~ '^~?dq_')
           or exists (select from pg_catalog.pg_constraint where conrelid = t and contype not in ('p', 'n') and conname !~ '_period_ck$')
           or exists (select from pg_catalog.pg_index where indrelid = t and not indisprimary and indexrelid::regclass::text !~ '_live_idx"?$'))
$$;

-- The critical failures of a run, if it rejects a row that an earlier step of its bundle took for valid; else null. That
-- step validated the dataset alongside its own, before the steps between them had written, and may have published the
-- row's parent or sibling.
create or replace function ${dq}find_late_failures_fn(p_run ${run}, p_earlier_validations bigint[])
returns ${dq}validation_failures_tbl[]
language sql stable
as $$
    select array(select f from ${dq}validation_failures_tbl f
                 where (dataset_id, tenant_id, run_id, severity) = (p_run.batch_id, p_run.tenant_id, p_run.id, 'critical'))
    where p_run.invalid <> '{}' and exists (
        select from ${run} r
        where r.validation_id = any (p_earlier_validations) and r.dataset_id = p_run.dataset_id and exists (
            select unnest(p_run.invalid)
            except
            select unnest(row_ids) from ${dq}validation_failures_tbl
            where (dataset_id, tenant_id, run_id, severity) = (r.batch_id, r.tenant_id, r.id, 'critical')))
$$;
</@private>
