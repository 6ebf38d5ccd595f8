<#function json text><#return '"' + "${text}"?json_string + '"'></#function>
{
  "comment": ${json(header)},
  "functions": [
<#list plan.entities?values?filter(each -> each.entity.publish??) as each>
    {
      "function": ${json(each.names.publishFunction.name)},
      "component": ${json(each.entity.id.component)},
      "entity": ${json(each.entity.id.name)},
      "subject": ${json(each.names.subject)},
      "reads": ${json(each.names.artefactTable.name)},
      "writes": [${each.locked?map(store -> json(store.shortName))?join(", ")}]
    }<#sep>,</#sep>
</#list>
  ]
}
