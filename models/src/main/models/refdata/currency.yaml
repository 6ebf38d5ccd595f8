entity: currency
component: refdata
description: A currency of ISO 4217, current or historic.
key: iso_code
columns:
  iso_code: text
  numeric_code: {type: char(3), nullable: true}
  name: text
  minor_units: {type: smallint, nullable: true, description: Digits after the decimal mark.}
artefact: true
rules:
  code_shape: {type: matches, column: iso_code, pattern: '^[A-Z]{3}$'}
  sane_minor_units: {type: between, column: minor_units, min: 0, max: 4}
examples:
  - {iso_code: EUR, numeric_code: "978", name: Euro, minor_units: 2}
  - {iso_code: JPY, numeric_code: "392", name: Japanese Yen, minor_units: 0}
---
dataset: iso.currencies
entity: currency
catalogue: ISO standards
source: ISO 4217 codes with Unicode CLDR names, from OpenJDK 17.0.15
file: currencies.csv
