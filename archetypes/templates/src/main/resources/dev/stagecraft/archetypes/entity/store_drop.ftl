<#if e.ledger??>
drop table if exists ${e.ledger.name};
<#elseif e.store.terminal>
drop view if exists ${names.artefactView}, ${names.artefactRowsView};
drop table if exists ${e.artefact.name};
<#else>
drop view if exists ${names.liveView};
drop table if exists ${e.table.name};
<#if entity.history>
drop function if exists ${names.historyFunction};
</#if>
</#if>
