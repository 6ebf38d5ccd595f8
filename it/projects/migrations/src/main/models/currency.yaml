entity: currency
component: refdata
description: "Money: ${rate}, $$ and €"
key: iso_code
columns:
  iso_code: varchar(3)
  name: text
  note: {type: text, nullable: true}
checks: ["name <> '${name}'"]
artefact: true
---
dataset: iso.currencies
entity: currency
file: currencies.csv
