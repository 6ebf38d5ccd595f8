<#include "/macros/changes.ftl">
<#include "/macros/write.ftl">
<#assign publish = entity.publish>
<#list e.targets as target>
<#if target.mapping??>
-- The staged rows in the shape of ${target.store.table.name}.
drop function if exists ${target.feed.rowsFunction};
create function ${target.feed.rowsFunction}(dq_run ${dq}run_records_tbl)
returns table (${wrap(target.mapping.columns, 15)})
language sql stable
<@code>
    ${nest(target.mapping.query, 4)}
</@code>

</#if>
<@changes target/>
<#if target.closing??>

<@missing target/>
</#if>

</#list>
<#if publish.body??>
<@byHand publish.body/>
<#else>
<@declared/>
</#if>

-- Checks the call, locks, validates, and only then has the function above write.
create or replace function ${names.publishFunction}(
    p_dataset_id uuid, p_target_tenant_id uuid, p_mode text default 'upsert', p_params jsonb default '{}'::jsonb
) returns table (action text, record_count bigint)
language sql ${definer()}
<@code>
    select * from ${dq}publish_fn(${sql.literal(names.artefactType)}, p_dataset_id, p_target_tenant_id, p_mode, p_params)
</@code>

<#assign entry_point = names.publishFunction + "(uuid, uuid, text, jsonb)", scope = publish.scope?has_content?then(" with the same " + publish.scope?join(", "), "")>
comment on function ${entry_point} is
    ${sql.literal("Publishes a dataset of ${entity.plural} into ${names.store.name}. " + publish.body???then(
        "Its hand-written body decides what replace_all closes.",
        "replace_all closes the " + entity.tenant?then("target tenant's ", "") + "live rows${scope} that are not staged"
            + publish.closesTenant?then(", whoever wrote them.", " and that this dataset was the last to write.")))};
revoke all on function
    ${wrap([entry_point] + e.functions?map(function -> "${function}"), 4)}
    from public;
