entity: country
component: geo
key: code
columns: {code: text, name: text}
artefact: true
rules:
  short_name: {type: length, column: name, max: 8}
  upper_case: {type: check, sql: "code = upper(code)"}
---
entity: city
component: crm
key: name
history: false
columns: {name: text, country: {type: text, references: country}, label: text}
artefact: {columns: {name: text, country: text}}
publish: {values: {label: {sql: "upper(staged.name)"}}}
---
entity: tag
component: crm
key: name
tenant: false
history: false
columns: {name: text}
store: {table: tags}
artefact: true
