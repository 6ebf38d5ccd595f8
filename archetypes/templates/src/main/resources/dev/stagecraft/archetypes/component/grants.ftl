<#assign staged = entities?filter(each -> each.artefact??), roles = settings.grants[component]![]>
<#if staged?has_content>
call ${dq}roles_pr(${sql.literal(component)}, ${roles?has_content?then(textArray(roles), "'{}'")});
<#if roles?has_content>
<#assign to = "to " + sql.names(roles)>

-- Staging, validating and publishing this component's entities, for any tenant.
<#list staged as each>
grant select, insert, update, delete on ${each.names.artefactTable} ${to};
grant select on ${each.names.artefactView} ${to};
grant execute on function ${each.names.validateFunction} ${to};
<#if each.entity.publish??>
grant execute on function ${each.names.publishFunction}(uuid, uuid, text, jsonb) ${to};
</#if>
</#list>

-- The registry. These functions run with their caller's rights, and results are visible by component.
<#if settings.schema != "public">
grant usage on schema ${sql.name(settings.schema)} ${to};
</#if>
<@registryRights "grant" to/>
</#if>
</#if>
