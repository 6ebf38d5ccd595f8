entity: item
component: shop
key: code
columns:
  code: varchar(12)
  price: "numeric(7,2)"
  stock: {type: integer, default: 5}
  note: {type: text, nullable: true, default: none}
  token: {type: uuid, default_sql: gen_random_uuid()}
  since: {type: timestamptz, default: "2020-01-01 10:00"}
artefact: true
rules:
  positive: {type: between, column: price, min: 0}
  cheap: {type: between, column: price, max: 100, severity: warning}
---
entity: sample
component: lab
key: id
tenant: false
columns:
  id: smallint
  big: bigint
  ratio: real
  exact: numeric
  weight: double precision
  active: boolean
  day: date
  at: time
  at_zone: timetz
  local: timestamp
  instant: timestamptz
  bytes: bytea
  doc: jsonb
  words: "text[]"
  grid: "integer[][]"
  span: int4range
artefact: true
---
entity: offer
component: shop
key: code
columns: {party: integer, code: text, given: text}
artefact: {columns: {code: text}}
publish:
  params:
    party: integer
    label: {type: text, default: plain}
    days: "date[]"
    extra: {type: jsonb, nullable: true}
  scope: [party]
  values:
    party: {sql: params.party}
    given: {sql: "concat_ws(' ', params.label, params.days, params.extra ->> 'a')"}
---
dataset: items
entity: item
---
dataset: samples
entity: sample
---
dataset: offers
entity: offer
---
entity: booking
component: shop
key: code
columns: {code: text, guests: "text[]", period: tstzrange, days: daterange, duration: interval}
artefact: true
---
dataset: bookings
entity: booking
