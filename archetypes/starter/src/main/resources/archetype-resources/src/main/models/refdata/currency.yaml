# yaml-language-server: $schema=../../../../target/stagecraft/stagecraft.schema.json
entity: currency
component: refdata
description: A currency in which amounts are held.
key: iso_code
columns:
  iso_code: text
  name: text
  symbol: {type: text, nullable: true}
  minor_units: {type: smallint, default: 2}
artefact: true
rules:
  code_shape: {type: matches, column: iso_code, pattern: '^[A-Z]{3}$'}
  plausible_units: {type: between, column: minor_units, min: 0, max: 4}
  symbol_present: {type: not_null, column: symbol, severity: warning}
examples:
  - {iso_code: EUR, name: Euro, symbol: €}
  - {iso_code: JPY, name: Yen, symbol: ¥, minor_units: 0}
---
dataset: iso.currencies
entity: currency
source: ISO 4217
file: currencies.csv
---
bundle: base
datasets: [iso.currencies]
