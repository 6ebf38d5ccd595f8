entity: currency
component: refdata
key: iso_code
columns:
  iso_code: varchar(3)
  name: text
  minor_units: {type: smallint, default: 2}
artefact: true
rules:
  few_units: {type: between, column: minor_units, max: 4}
---
dataset: iso.currencies
entity: currency
