<#-- Each version's changes to the registry's tables. The files that follow create what is new, and replace the rest. -->
<#assign prefix = plan.names.prefix>
-- Upgrades the tables of a registry that an earlier release built. After drop.sql, most of them are absent.
do $$
declare
    v_policies text;
begin
    if (select max(version) from ${dq}registry_tbl) < 2 then
        if to_regclass(${sql.literal(dq + "stagings_tbl")}) is not null then
            select string_agg(format('%I on %I', policyname, tablename), ', ' order by tablename, policyname) into v_policies
            from pg_catalog.pg_policies
            where schemaname = ${sql.literal(settings.schema)} and tablename ~ '^${prefix}dq_validation_(rules|runs|results)_tbl$' and policyname <> 'granted';
            if v_policies is not null then
                raise feature_not_supported using message = 'these policies would no longer apply, because their tables become views: ' || v_policies,
                    hint = 'Drop them, and after the upgrade give their roles a filtering view of your own in place of the grant.';
            end if;

            alter table ${dq}stagings_tbl rename to ${prefix}dq_loads_tbl;
            alter table ${dq}loads_tbl rename constraint ${prefix}dq_stagings_tbl_pkey to ${prefix}dq_loads_tbl_pkey;
            alter table ${dq}loads_tbl rename dataset_id to batch_id;
            alter table ${dq}loads_tbl rename changed_at to loaded_at;
            alter table ${dq}loads_tbl rename source_file to source;
            alter table ${dq}loads_tbl
                add load_id uuid not null default gen_random_uuid() constraint ${prefix}dq_loads_load_key unique, add dataset_id uuid,
                add tenant_id uuid, add sha256 text, add loaded_by text, add absent_columns text[] not null default '{}',
                alter changed_in drop not null, alter changed_in drop default;
            update ${dq}loads_tbl set dataset_id = batch_id;
            alter table ${dq}loads_tbl alter dataset_id set not null, alter loaded_by set default ${plan.caller},
                add constraint ${prefix}dq_loads_tenant_key unique nulls not distinct (dataset_id, tenant_id);

            drop index ${sql.name(settings.schema)}.${prefix}dq_validation_runs_dataset_idx;
            alter table ${dq}validation_runs_tbl add batch_id uuid, add load_id uuid,
                add absent_columns text[] not null default '{}', add is_dependency boolean not null default false,
                add excluded_rows bigint[], add kept_rows bigint[];
            update ${dq}validation_runs_tbl set batch_id = dataset_id;
            alter table ${dq}validation_runs_tbl alter batch_id set not null;
<#list ["rule", "run", "result"] as noun>

            drop policy if exists granted on ${dq}validation_${noun}s_tbl;
            alter table ${dq}validation_${noun}s_tbl disable row level security;
            alter table ${dq}validation_${noun}s_tbl rename constraint ${prefix}dq_validation_${noun}s_tbl_pkey to ${prefix}dq_${noun}_records_tbl_pkey;
            alter table ${dq}validation_${noun}s_tbl rename to ${prefix}dq_${noun}_records_tbl;
</#list>
            alter table ${dq}result_records_tbl rename constraint ${prefix}dq_validation_results_tbl_run_id_fkey to ${prefix}dq_result_records_tbl_run_id_fkey;
            alter sequence ${dq}validation_runs_tbl_id_seq rename to ${prefix}dq_run_records_tbl_id_seq;

            alter table ${dq}entities_tbl add plain boolean not null default false, add key_rules text[],
                add rule_count integer, add param_count integer, add store_count integer;
            alter table ${dq}entity_stores_tbl add source text, add parent text, add parent_match text, add ledger text;
<#if !settings.registry??>
            alter table ${dq}publications_tbl add load_id uuid;
</#if>
        end if;
        update ${dq}registry_tbl set version = 2;
    end if;
end $$;
