entity: currency
component: refdata
key: [iso_code, note, tags]
columns:
  iso_code: {type: text, nulable: true}
  note: {type: text, nullable: true}
  tags: json
  id: {type: integer, generated: true}
  counter: serial
  version: integer
  price: text; drop table x
  units: {type: smallint, default: many}
  country: {type: text, references: contry}
  empty:
checks: ["price > 0) or (true"]
history: maybe
artefact: true
artefact: false
examples: [{iso_cod: EUR}]
---
entity: currency
component: refdata
columns: {code: text}
rules: {}
