<#-- Macros for the registry's files and the entry points. -->

<#-- The qualified names of the objects of some kinds that some SQL creates. -->
<#function created kinds text>
    <#return inventory.parse(text)?filter(object -> kinds?seq_contains(object.kind))?map(object -> "${object.name}")?sequence>
</#function>

<#-- A file of the registry. It ends by taking back the right to execute that PostgreSQL gives everyone. -->
<#macro private><#local text><#nested></#local>
<#if text?trim?has_content>
${text?trim}

revoke all on routine
    ${wrap(created(["function", "procedure"], text), 4)}
    from public;
</#if>
</#macro>

<#-- Drops what some files of the registry create, each kind before those that it may depend on. -->
<#macro dropped files>
<#local text = files?map(file -> file.text)?join("\n")>
<#list {"routine": ["function", "procedure"], "view": ["view"], "table": ["table"], "domain": ["domain"]} as word, kinds>
<#if created(kinds, text)?has_content>
drop ${word} if exists
    ${wrap(created(kinds, text)?reverse, 4)};
</#if>
</#list>
</#macro>

<#-- The files that create the registry, in order. -->
<#function registryFiles>
    <#return includes.of("install_locks") + includes.of("install_inventory") + includes.of("install_registry_objects") + includes.of("registry")>
</#function>

<#-- The archetypes of the registry that the stores need, which so outlast drop.sql. -->
<#assign storeArchetypes = ["registry_stores", "registry_user_triggers", "registry_views", "registry_guards"]>

<#macro include files>
<#list files as file>
\ir ${includes.relative(path, file)}
</#list>
</#macro>

<#-- An entry point: all or nothing, and a non-zero exit on error. -->
<#macro entry>
\set ON_ERROR_STOP on
\encoding UTF8
begin;
${plan.preamble}

<#nested>

commit;
</#macro>
