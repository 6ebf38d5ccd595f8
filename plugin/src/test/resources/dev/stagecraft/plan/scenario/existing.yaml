entity: by_columns
plural: by_columns
component: legacy
key: code
columns: {code: text, name: text}
artefact: true
store: {table: by_columns, audit: {modified_by: {sql: dataset.name}}}
---
entity: by_clock
plural: by_clock
component: legacy
key: code
columns: {code: text, name: text}
artefact: true
store: {table: by_clock, audit: {modified_by: {sql: dataset.name}}, triggers: true}
---
entity: by_transaction
plural: by_transaction
component: legacy
key: code
columns: {code: text, name: text}
artefact: true
store: {table: by_transaction, audit: {modified_by: {sql: dataset.name}}, triggers: true}
---
entity: plain
component: legacy
key: code
tenant: false
history: false
columns: {code: text, name: text}
artefact: true
store: {table: plain}
---
entity: child
component: legacy
key: code
columns: {code: text, parent: {type: text, references: by_clock}, site: {type: text, references: {table: sites, to: code}}}
artefact: true
