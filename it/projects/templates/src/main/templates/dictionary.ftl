<#ftl attributes={"scope": "entity", "path": "docs/{entity}.md"}>
# ${entity.id.name}

<#list entity.columns as column>
- ${column.name}: ${column.type}
</#list>
