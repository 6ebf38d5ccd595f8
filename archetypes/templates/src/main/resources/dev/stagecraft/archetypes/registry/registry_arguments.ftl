<#-- What a call of validate or publish must be given. -->
<@private>
<#assign run = dq + "run_records_tbl">
-- A name without case and punctuation, and from six characters on also each variant that lacks one. Two names that differ
-- by one typing error share a variant.
create or replace function ${dq}get_name_variants_fn(p_name text) returns text[]
language sql immutable
as $$
    select name || array(select overlay(name placing '' from i for 1) from generate_series(1, length(name)) i where length(name) between 6 and 64)
    from regexp_replace(lower(p_name), '[^[:alnum:]]', '', 'g') name
$$;

-- Checks the mode and the options of a call. A key of p_params that nothing reads is ignored, as a hand-written body may
-- read it, unless it is nearly an option or a parameter of these artefact types.
create or replace function ${dq}check_options_fn(p_mode text, p_params jsonb, p_artefact_types text[]) returns void
language plpgsql
as $$
declare
    v_options constant text[] := '{allow_empty, dry_run, mode, on_invalid, opted_in_datasets, rule, sample}';
    v record;
begin
    if p_mode is null or p_mode not in ('upsert', 'insert_only', 'replace_all') then
        raise exception 'unknown mode %', coalesce('"' || p_mode || '"', '(null)')
            using errcode = 'invalid_parameter_value', hint = 'Use upsert, insert_only or replace_all.';
    elsif jsonb_typeof(p_params) <> 'object' then
        raise exception 'p_params must be a JSON object' using errcode = 'invalid_parameter_value';
    elsif p_params ->> 'on_invalid' not in ('fail', 'skip') then
        raise exception 'unknown on_invalid "%"', p_params ->> 'on_invalid'
            using errcode = 'invalid_parameter_value', hint = 'Use fail or skip.';
    elsif p_params ->> 'mode' <> p_mode then
        raise exception 'p_params has the mode "%", but p_mode is "%"', p_params ->> 'mode', p_mode
            using errcode = 'invalid_parameter_value', hint = 'Pass the mode as p_mode.';
    elsif p_params -> 'dry_run' = 'null' then
        raise exception 'dry_run in p_params is null' using errcode = 'invalid_parameter_value', hint = 'Use true or false.';
    end if;
    for v in
        select key, name
        from (select jsonb_object_keys(p_params) except select unnest(v_options) except select name from ${dq}entity_params_tbl) k (key),
             (select unnest(v_options) union select name from ${dq}entity_params_tbl where artefact_type = any (p_artefact_types)) n (name)
        where ${dq}get_name_variants_fn(key) && ${dq}get_name_variants_fn(name) order by 1, 2
    loop
        raise exception 'p_params has the unknown key "%", which looks like a misspelt %', v.key, v.name
            using errcode = 'invalid_parameter_value', hint = format('Write "%s", or remove the key.', v.name);
    end loop;
end $$;

-- Checks the arguments of a validation or a publish, and gives the tenant to run for. p_dataset_id may be a load id.
create or replace function ${dq}check_call_fn(p_artefact_type text, p_dataset_id uuid, p_tenant_id uuid, p_mode text, p_params jsonb)
returns uuid
language plpgsql
as $$
declare
    v_dataset ${dq}known_datasets_vw;
begin
    perform ${dq}check_options_fn(p_mode, p_params, array[p_artefact_type]);
    p_dataset_id := ${dq}resolve_dataset_fn(p_dataset_id);
    select * into v_dataset from ${dq}known_datasets_vw where id = p_dataset_id;
    if v_dataset.artefact_type <> p_artefact_type then
        raise exception 'dataset "%" is of artefact type "%", not "%"', v_dataset.code, v_dataset.artefact_type, p_artefact_type;
    elsif p_tenant_id is null and (${dq}entity_fn(p_dataset_id)).tenant then
        raise exception 'the target tenant is null' using errcode = 'invalid_parameter_value';
    end if;
    return coalesce(p_tenant_id, '${settings.systemTenant}');
end $$;

-- Raises unless each of the model's parameters is given if it must be, and is of its type with nothing cut or rounded.
create or replace function ${dq}check_params_fn(p_run ${run}) returns void
language plpgsql stable
as $$
declare
    v record;
    v_fits boolean;
begin
    for v in
        select *, ${dq}rounding_fn(to_regtype(type)) as rounding from ${dq}entity_params_tbl
        where artefact_type = p_run.artefact_type order by name
    loop
        if v.required and p_run.params ->> v.name is null then
            raise exception 'missing parameter "%" for dataset "%"', v.name, p_run.dataset_code
                using errcode = 'invalid_parameter_value', hint = format('Pass it in p_params. Its type is %s.', v.type);
        end if;
        begin
            execute format('select ${dq}unchanged_fn($2, a.%1$I::text, b.%1$I::text) '
                           'from jsonb_to_record($1) a (%1$I %2$s), jsonb_to_record($1) b (%1$I %3$s)',
                           v.name, v.type, case when v.rounding like '%[]' then 'text[]' else 'text' end)
            into v_fits using p_run.params, v.rounding;
        exception when data_exception or integrity_constraint_violation then
            v_fits := false;
        end;
        if not v_fits then
            raise exception 'parameter "%" does not fit %: %', v.name, v.type, p_run.params -> v.name
                using errcode = 'invalid_parameter_value';
        end if;
    end loop;
end $$;
</@private>
