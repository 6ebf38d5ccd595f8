drop view if exists ${names.artefactView}, ${names.artefactRowsView};
<#if e.store.terminal>

-- The table is this entity's only store, so it stays until drop_stores.sql.
<#list ["insert", "update", "delete", "truncate"] as event>
drop trigger if exists dq_restaged_${event} on ${e.artefact.name};
</#list>
<#else>
drop table if exists ${e.artefact.name};
</#if>
