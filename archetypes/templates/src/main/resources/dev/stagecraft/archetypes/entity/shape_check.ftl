<#macro expect table definitions also=[] existing=false>
call ${dq}expect_table_pr(${table.literal}, ${sql.dollarQuoted("\n    " + definitions?join(",\n    ") + "\n")}<#if existing>, ${textArray(also)}::text[]</#if>);

</#macro>
<#list e.tables as t>
<@expect t.name t.definitions/>
</#list>
<#if e.ledger??>
<#assign store = e.store>
<@expect store.table entity.columns?map(column -> "${column.sql} ${column.type}") store.bookkeeping true/>
</#if>
