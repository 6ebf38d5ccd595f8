<#assign staged = plan.entities?values?filter(each -> each.artefact??)>
<#if !settings.registry?? && staged?has_content>
insert into ${dq}artefact_types_tbl (code, artefact_table, target_table, target_subject) values
<#list staged as each>
<#assign terminal = each.store.terminal>
    (${sql.literal(each.names.artefactType)}, ${sql.literal(each.names.artefactTable.name)}, ${terminal?then("null", sql.literal(each.store.shortName))}, ${each.entity.publish???then(sql.literal(each.names.subject), "null")})<#sep>,</#sep>
</#list>
on conflict (code) do update
set (artefact_table, target_table, target_subject) = (excluded.artefact_table, excluded.target_table, excluded.target_subject);
</#if>
