<#include "/macros/install.ftl">
do $$
<@beginInstall/>
$$;
