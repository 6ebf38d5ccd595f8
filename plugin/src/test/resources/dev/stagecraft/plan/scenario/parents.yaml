entity: continent
component: geo
key: code
tenant: false
columns: {code: char(2), name: {type: text, unique: true}}
checks: ["code ~ '^[A-Z]+$'"]
---
entity: country
component: geo
key: alpha2
columns:
  alpha2: char(2)
  alpha3: {type: char(3), unique: true}
  continent: {type: char(2), references: continent}
artefact: true
---
entity: currency
component: geo
key: code
columns: {id: {type: uuid, generated: true}, code: varchar(3), name: text}
artefact: true
publish: {system_only: true}
---
entity: country_currency
component: geo
key: [country, currency]
columns: {country: {type: char(2), references: country}, currency: {type: uuid, references: currency.id}}
artefact: true
---
entity: border
component: geo
key: [one, other]
columns: {one: {type: text, references: country}, other: {type: text, references: country}, price_in: text}
checks: [one <> other]
artefact: true
rules:
  known: {type: references, columns: [price_in], entity: currency}
---
entity: subdivision
component: geo
key: code
columns:
  id: {type: uuid, generated: true}
  code: text
  country: {type: char(2), references: country}
  name: text
  parent_id: {type: uuid, nullable: true}
artefact: {columns: {code: text, name: text, parent: {type: text, nullable: true}}}
publish:
  values:
    country: {sql: "left(staged.code, 2)"}
    parent_id: {lookup: subdivision.id, match: {code: staged.parent}}
---
entity: folder
component: geo
key: name
columns: {name: text, parent: {type: text, nullable: true, references: folder}, size: integer}
artefact: true
examples:
  - {name: leaf, parent: branch}
  - {name: branch, parent: root}
  - {name: root}
---
entity: price
component: geo
key: code
columns: {code: text, currency_id: uuid}
artefact: {columns: {code: text, currency: text}}
publish:
  values: {currency_id: {lookup: currency.id, match: {name: staged.currency}}}
---
entity: customer
component: geo
key: code
columns: {code: text, name: text}
artefact: true
rules:
  has_address: {type: has_children, entity: address, match: {customer: code}}
---
entity: address
component: geo
key: [customer, line]
columns: {customer: {type: text, references: customer}, line: text}
artefact: true
rules:
  good_customer: {type: parent_valid, entity: customer, match: {code: customer}}
