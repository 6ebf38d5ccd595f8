<#-- A view that keeps the options that its user set. The nested text is its query. -->
<#macro view name><#local query><#nested></#local>
call ${dq}save_view_options_pr(${name.literal});
create or replace view ${name} as
${query?trim};
call ${dq}restore_view_options_pr(${name.literal});
</#macro>

<#-- A view of some columns of one table, which never shows a row that the table's policies hide.

     It runs with its owner's rights, so that a grant on the view alone is enough, until the table has row-level security.
     From then on it needs security_invoker, and raises an error without it. That check runs once for each query. It
     raises by a failed cast, because the view's readers can execute no function of the registry. -->
<#macro tableView name table columns condition="">
<#local call = "call ${dq}apply_row_security_pr(${name.literal}, ${table.literal})">
<@view name>
select ${wrap(columns, 7)}
from ${table}
where <#if condition?has_content>${condition}
  and </#if>case when pg_catalog.row_security_active(${table.literal}::regclass) and not ${hasSecurityInvoker("to_regclass(${name.literal})")}
      then ${sql.literal("view ${name} would bypass the row-level security of ${table}. Its owner must run: " + call)}
      else 'true' end::boolean
</@view>
${call};
</#macro>

<#-- PostgreSQL stores the option as it was written, in any spelling of true. -->
<#function hasSecurityInvoker view>
    <#return "exists (
        select from pg_catalog.pg_class where oid = ${view} and reloptions::text ~* 'security_invoker=(t|y|on|1)')">
</#function>
