entity: currency
component: refdata
key: iso_code
columns:
  iso_code: text
  name: text
  symbol: {type: text, nullable: true}
  minor_units: {type: smallint, default: 2}
artefact: true
---
entity: unit
component: refdata
key: id
tenant: false
history: false
columns: {id: integer, code: {type: char(1), unique: true}, active: boolean}
artefact: true
---
entity: setting
component: refdata
key: name
columns: {name: varchar(2), value: text, seen: timestamptz, made: {type: uuid, default_sql: gen_random_uuid()}}
artefact: {lenient: true}
publish: {system_only: true, ignore_changes: [seen], on_invalid: skip}
---
entity: rate
component: refdata
key: [desk, day]
columns: {desk: text, day: date, rate: "numeric(3,3)"}
artefact: {indexes: [{columns: [desk, day], unique: true}]}
publish: {scope: [desk], replace_scope: tenant}
---
entity: "Odd 'one'"
component: "my $$ data"
key: order
columns: {order: integer, user: text, action: text, p_mode: text, p_rows: text, p_tenant: text, n: text, l: text, staged: text, "A b": text}
artefact: true
