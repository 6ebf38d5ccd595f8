<#assign type = sql.literal(names.artefactType)>
<#function block text><#return sql.dollarQuoted(text?contains("\n")?then("\n" + sql.indent(text, 12) + "\n        ", text))></#function>
<#function arguments rule>
    <#local first = "'${rule.kind?lower_case}', ${block(rule.sql)}", named = []>
    <#if rule.applies?has_content><#local named += ["applies => ${block(rule.applies)}"]></#if>
    <#if rule.passes?has_content><#local named += ["passes => ${block(rule.passes)}"]></#if>
    <#if rule.source?has_content><#local named += ["source => ${block(rule.source)}"]></#if>
    <#if rule.column??><#local named += ["column_name => ${sql.literal(rule.column)}"]></#if>
    <#if rule.severity != "critical"><#local named += ["severity => '${rule.severity}'"]></#if>
    <#if rule.uncertain != "0"><#local named += ["uncertain => '${rule.uncertain}'"]></#if>
    <#if rule.failed != "0"><#local named += ["failed => '${rule.failed}'"]></#if>
    <#if rule.tier != 0><#local named += ["tier => ${rule.tier}"]></#if>
    <#if !rule.enabled><#local named += ["enabled => false"]></#if>
    <#if rule.note??><#local named += ["note => ${sql.literal(rule.note)}"]></#if>
    <#return (rule.sql?contains("\n") && named?has_content)?then("${first}, ${wrap(named, 8)}", wrap([first] + named, 8))>
</#function>
<#macro insert table columns rows>
<#if rows?has_content>
insert into ${dq}${table} (artefact_type, ${columns}) values
    ${rows?map(row -> "(${type}, ${row})")?join(",\n    ")};
</#if>
</#macro>
call ${dq}declare_rules_pr(${type}, array[
<#list e.rules as rule>
    ${dq}rule_fn(${sql.literal(rule.name)}, ${sql.literal(rule.description)},
        ${arguments(rule)})<#sep>,</#sep>
</#list>
]<#if !e.rules?has_content>::${dq}rule_records_tbl[]</#if>);

create or replace function ${names.validateFunction}(p_dataset_id uuid, p_target_tenant_id uuid, p_params jsonb default '{}')
returns table (rule text, severity text, status text, evaluated bigint, failed bigint, observed text)
language sql ${definer()}
as ${sql.dollarQuoted(" select * from ${dq}report_fn(${type}, p_dataset_id, p_target_tenant_id, p_params) ")};
revoke all on function ${names.validateFunction} from public;

<#assign params = (entity.publish.params)![]>
<#assign facts = {"component": sql.literal(entity.id.component), "artefact_table": names.artefactTable.literal,
    "artefact_view": names.artefactView.literal, "staging_key": sql.literal(sql.names(entity.artefact.key + entity.artefact.key?has_content?then([], ["dq_row_id"]))),
    "validate_function": names.validateFunction.literal, "shape_hash": "'${stamp.shape}'", "sql_hash": "'${stamp.sql}'",
    "rule_count": e.rules?size?c, "param_count": params?size?c, "store_count": e.feeds?size?c}>
<#if entity.publish??>
    <#assign facts += {"publish_function": names.publishFunction.literal, "write_function": names.writeFunction.literal}>
    <#if entity.publish.systemOnly><#assign facts += {"system_only": "true"}></#if>
    <#if entity.publish.skipsInvalid><#assign facts += {"on_invalid": "'skip'"}></#if>
    <#if e.targets?size == 1 && !e.targets[0].mapping?? && e.store.generated && !entity.checks?has_content && e.targets[0].feed.columns?size == entity.columns?size>
        <#assign facts += {"plain": "true"}>
    </#if>
</#if>
<#if e.store.terminal><#assign facts += {"terminal": "true"}></#if>
<#if !entity.tenant><#assign facts += {"tenant": "false"}></#if>
<#if e.upstream?has_content><#assign facts += {"upstream": textArray(e.upstream)}></#if>
<#if e.joined?has_content><#assign facts += {"joined": textArray(e.joined)}></#if>
<#if e.keyRules?has_content><#assign facts += {"key_rules": textArray(e.keyRules)}></#if>
-- What the registry needs to know of this entity.
delete from ${dq}entities_tbl where artefact_type = ${type};
${wrap(["insert into ${dq}entities_tbl (artefact_type"] + facts?keys, 4)})
${wrap(["values (${type}"] + facts?values, 4)});
<@insert "entity_params_tbl" "name, type, required"
    params?map(param -> "${sql.literal(param.name)}, ${sql.literal(param.type.toString())}, ${param.required}")/>
<#function written feed>
    <#local store = feed.store, target = e.targets?filter(target -> target.store.table.equals(store.table))?first!{}>
    <#return wrap([store.table.literal, store.entity.id.equals(entity.id)?c, sql.literal(sql.names(store.entity.key)), store.tenant?c,
        sql.literal(sql.and(store.live(""))), (target.feed.changesFunction.literal)!"null", target.closing???then(target.feed.missingFunction.literal, "null"),
        feed.source???then(sql.literal(feed.source), "null"), (feed.parent.table.literal)!"null", feed.parentMatch???then(sql.literal(feed.parentMatch), "null"),
        (target.feed?? && !store.generated)?then(store.ledger.table.literal, "null")], 5)>
</#function>
<@insert "entity_stores_tbl" "store, own, key, tenant, live, changes_function, missing_function, source, parent, parent_match, ledger" e.feeds?map(written)/>
<@insert "entity_probes_tbl" "label, store, columns, live, part"
    e.probes?map(probe -> "${sql.literal(probe.label)}, ${probe.table.literal}, ${textArray(probe.columns)}, ${probe.live},\n     "
        + probe.part???then(sql.literal(probe.part), "null"))/>
