<#list ["publish", "rules", "grants"] as archetype>
<@include includes.of(archetype, component)/>
</#list>
