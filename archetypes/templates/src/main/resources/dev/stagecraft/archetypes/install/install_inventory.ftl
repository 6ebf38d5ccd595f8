<#include "/macros/install.ftl">
<#assign prefix = plan.names.prefix + "dq_", stamp = "${registry_stamp}, schema version ${plan.registryVersion}">
<#-- What schema version 1 created. The first name of a group shows that the database has the group. -->
<#assign version1 = [
    "check_closed_fn references_tbl reference_writes_tbl closed_values_tbl live_values_fn has_parent_fn patience_fn guard_child_fn
     guard_parent_fn note_parents_pr expect_parents_pr guard_pr next_version_fn numbered_fn closing_fn archive_fn written_by_fn truncating_fn",
    "publish_bundle_as_fn artefact_types_tbl datasets_tbl dataset_dependencies_tbl publications_tbl dataset_bundles_tbl
     dataset_bundle_members_tbl caller datasets_upsert_fn registered_fn dataset_dependencies_upsert_fn dataset_bundles_upsert_fn
     dataset_bundle_members_upsert_fn bundle_plan_fn publish_bundle_fn validate_bundle_fn",
    "miswritten_fn carry_fn id_column_fn advance_pr watch_cascades_pr expect_periods_pr",
    "make_room_fn versions_fn expect_live_fn close_fn places_fn",
    "worth_probing_fn registry_tbl known_datasets_vw known_dependencies_vw entities_tbl entity_params_tbl entity_stores_tbl
     entity_probes_tbl stagings_tbl grants_tbl validation_rules_tbl validation_runs_tbl validation_results_tbl validation_failures_tbl
     validation_failures_vw verdicts_vw store_locks_tbl shape_fn expect_table_pr dataset_id_fn entity_fn dataset_lock_fn restaged_fn
     emptied_fn watch_staging_pr rounding_fn unchanged_fn seed_cell_fn roles_pr rule_fn declare_rules_pr rule_override_fn
     check_options_fn check_call_fn check_params_fn related_fn group_fn choose_reads_fn staged_fn open_run_fn casts_fn surrogate_fn
     peers_fn cyclic_fn dependants_fn batch_fn measure_fn scan_fn columns_fn hash_fn repeated_keys_fn repeated_fn chained_fn query_fn
     evaluate_fn exceeds_fn record_fn go_alone_fn run_rules_fn run_tiers_fn validate_fn supersede_fn report_fn results_fn
     validate_dataset_fn lock_fn await_writer_fn seize_fn dataset_clear_fn lock_datasets_fn lock_stores_fn live_rows_fn again_fn retry_fn
     describe_fn blocked_fn gate_fn tally_fn sample_fn write_run_fn publish_all_fn publish_fn publisher_fn publish_dataset_fn
     start_migration_pr expect_stores_pr privileges_fn suspend_pr suspended_fn resume_pr set_aside_pr restore_pr triggers_pr require_pr
     unique_pr forget_pr rename_pr release_guards_pr"]>
-- The inventory: every object that Stagecraft created in this schema. It stays for as long as one of them does.
do $$
begin
    if to_regclass(${sql.literal(objects)}) is null then
        create table ${objects} (
            kind text,    -- routine, or type: a table, a view or a domain
            name text,
            parent text,  -- the entity's table that it belongs to; null in the registry
            state text not null default 'current',  -- outdated: of another release; obsolete: no longer generated
            primary key (kind, name)
        );
        create index ${prefix}installed_objects_parent_idx on ${objects} (coalesce(parent, ''));
        insert into ${objects} values ('type', '${prefix}installed_objects_tbl');

        -- Schema version 1 kept no inventory. The first name of each group shows that the database has the group.
        insert into ${objects}
        select case when name ~ '_(fn|pr)$' then 'routine' else 'type' end, '${prefix}' || name
        from (values
<#list version1 as group>
            ('{${wrap(group?word_list, 15)}}'::text[])<#sep>,</#sep>
</#list>
        ) g (names), unnest(names) name
        where to_regproc(format('%I.%I', ${schemaName}, '${prefix}' || names[1])) is not null;
        insert into ${objects}
        select distinct o.*, t.relname
        from pg_catalog.pg_trigger join pg_catalog.pg_class t on t.oid = tgrelid join pg_catalog.pg_proc p on p.oid = tgfoid,
             lateral (values ('type', t.relname), ('routine', case when tgname = 'dq_history_insert' then p.proname end)) o (kind, name)
        where t.relnamespace = ${schemaId} and tgname in ('dq_history_insert', 'dq_written_by', 'dq_restaged_insert') and o.name is not null;
        if exists (select from ${objects} where name = '${prefix}entities_tbl') then
            insert into ${dq}registry_tbl select 1 where not exists (select from ${dq}registry_tbl);  -- restored with no rows
            insert into ${objects}
            select 'routine', (parse_ident(routine))[2], (parse_ident(artefact_table))[2]
            from ${dq}entities_tbl left join ${dq}entity_stores_tbl using (artefact_type),
                 unnest(array[validate_function, publish_function, write_function, changes_function, missing_function,
                              regexp_replace(changes_function, '_changes(_fn"?)$', '_rows\1')]) routine
            where routine is not null
            on conflict do nothing;
        end if;
    end if;

    <#assign prune><@pruneInventory/></#assign>
    ${nest(prune, 4)}
    if obj_description(${sql.literal(objects)}::regclass, 'pg_class') is distinct from '${stamp}' then
        update ${objects} set state = case when parent is null then 'obsolete' else 'outdated' end where name <> '${prefix}installed_objects_tbl';
        if found and to_regclass('pg_temp.dq_set_aside') is null then
            raise object_not_in_prerequisite_state using message = 'another release of Stagecraft built this registry, and this file alone cannot upgrade it',
                hint = 'Run create.sql, or apply the next migration.';
        end if;
        comment on table ${objects} is '${stamp}';
    end if;
end $$;
