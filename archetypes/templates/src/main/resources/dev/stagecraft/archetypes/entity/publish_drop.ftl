<#if entity.publish??>
drop function if exists ${names.publishFunction}(uuid, uuid, text, jsonb);
</#if>
<#list e.functions + [names.validateFunction] as function>
drop function if exists ${function};
</#list>
