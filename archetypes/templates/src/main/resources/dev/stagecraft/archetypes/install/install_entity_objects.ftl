<#include "/macros/install.ftl">
<#list inventory.entityGroups as group>
call ${dq}declare_objects_pr(${groupValues(group)});
</#list>
