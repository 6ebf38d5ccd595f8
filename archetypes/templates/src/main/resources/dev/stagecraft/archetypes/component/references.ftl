<#-- An existing table that nothing publishes may be absent. -->
<#function relation store><#return store.generated?then(store.table.literal, "to_regclass(${store.table.literal})")></#function>
<#assign guarded = entities?filter(each -> each.guards?has_content)>
<#if entities?filter(each -> !each.store.terminal)?has_content>
-- The references of this component's stores that are kept true.
<#if !guarded?has_content>
delete from ${dq}references_tbl where component = ${sql.literal(component)};
<#else>
update ${dq}references_tbl set outgoing = true where component = ${sql.literal(component)};
insert into ${dq}references_tbl (
    component, child, child_column, child_key, child_tenant, child_live,
    parent, parent_column, parent_key, parent_type, parent_tenant, parent_live, shared, triggered)
values
<#list guarded as child><#list child.guards as guard>
    (${sql.literal(component)}, ${relation(child.store)}, ${sql.literal(guard.column)}, ${sql.literal(sql.names(child.entity.key))}, ${child.store.tenant}, ${sql.literal(sql.and(child.store.live('')))},
     ${relation(guard.parent)}, ${sql.literal(guard.to.name)}, ${sql.literal(sql.names(guard.parent.entity.key))}, ${sql.literal(guard.comparedAs)}, ${guard.parent.tenant}, ${sql.literal(sql.and(guard.parentLive))}, ${guard.shared}, ${guard.triggered})${(guard?has_next || child?has_next)?then(",", ";")}
</#list></#list>
call ${dq}guard_pr(${sql.literal(component)});
</#if>
</#if>
