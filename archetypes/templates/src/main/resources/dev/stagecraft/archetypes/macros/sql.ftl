<#-- Macros that every template sees. -->
<#include "/macros/objects.ftl">

<#-- A function's body, between dollar quotes that do not occur in it. -->
<#macro code><#local text><#nested></#local>
as ${sql.dollarQuoted("\n" + text)};
</#macro>

<#-- Text of several lines, for a place that is this many columns in. -->
<#function nest text columns><#return sql.indent(text, columns)?trim></#function>

<#-- A list with commas, wrapped onto lines that are this many columns in. -->
<#function wrap items columns><#return sql.wrapped(items, columns)></#function>

<#function textArray items><#return "array[" + items?map(item -> sql.literal(item))?join(", ") + "]"></#function>

<#function quoted names><#return names?map(name -> sql.name(name))></#function>

<#function prefixed prefix items><#return items?map(item -> prefix + item)></#function>

<#function definer><#return "security definer set search_path = ${sql.name(settings.schema)}, pg_temp"></#function>

<#-- The clauses that make a function's result independent of the session's settings. -->
<#macro fixedSettings>
<#list plan.fixedSettings?chunk(4) as line>
set ${line?join(" set ")}
</#list>
</#macro>

<#-- What validating and publishing run with. Workers share one hash table only if each side may be scanned in parallel,
     and with no statistics a tenant's rows seem too few for that. A small index is counted before they have started. -->
<#macro working>
set enable_seqscan = off set jit = off set work_mem = '256MB'
set min_parallel_table_scan_size = 0 set min_parallel_index_scan_size = '32MB'
set timezone_abbreviations = 'Default' set gin_fuzzy_search_limit = 0 set default_text_search_config from current
set lc_monetary from current set lc_numeric from current set lc_time from current
<@fixedSettings/>
</#macro>

<#macro table t>
create table if not exists ${t.name} (
    ${t.definitions?join(",\n    ")}
)${t.storage};
<#list t.indexes as index>
create ${index.unique?then("unique ", "")}index if not exists ${index.name.bare}
    on ${t.name} (${sql.names(index.columns)})${index.storage}<#if index.where??> where ${index.where}</#if>;
</#list>
<#if t.comment??>
comment on table ${t.name} is ${sql.literal(t.comment)};
</#if>
<#list t.columns?filter(column -> column.comment??) as column>
comment on column ${t.name}.${column.sql} is ${sql.literal(column.comment)};
</#list>
</#macro>

<#-- Grants or revokes what every component's roles need of the registry. -->
<#macro registryRights verb roles>
<#local own = !settings.registry??>
${verb} select on
    ${wrap(prefixed(dq, own?then(["artefact_types_tbl", "datasets_tbl", "dataset_dependencies_tbl", "dataset_bundles_tbl", "dataset_bundle_members_tbl", "publications_tbl"], [])
        + ["registry_tbl", "known_datasets_vw", "known_dependencies_vw", "entities_tbl", "entity_stores_tbl", "loads_tbl", "replaced_loads_tbl", "validation_rules_tbl", "validation_runs_tbl", "validation_results_tbl", "validation_failures_vw"]), 4)}
    ${roles};
${verb} execute on function
    ${wrap(prefixed(dq, own?then(["registered_fn", "bundle_plan_fn", "publish_bundle_fn", "execute_bundle_fn", "validate_bundle_fn", "results_fn", "get_counts_fn"], [])
        + ["dataset_id_fn", "entity_fn", "related_fn", "group_fn", "lock_fn", "lock_datasets_fn", "await_writer_fn", "lock_load_fn", "seize_fn", "dataset_clear_fn", "publisher_fn", "validate_dataset_fn", "publish_dataset_fn",
           "resolve_dataset_fn", "raise_replaced_load_fn", "get_load_tenant_fn", "lock_loads_fn", "begin_load_fn", "finish_load_fn", "discard_load_fn", "write_load_fn"]), 4)}
    ${roles};
</#macro>
