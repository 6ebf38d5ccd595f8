entity: account
component: bank
key: iban
columns:
  iban: text
  kind: text
  email: {type: text, nullable: true}
  pin: text
  age: integer
  share: numeric
  opened: date
  closed: date
  code: text
  note: {type: text, nullable: true}
artefact: true
rules:
  iban_shape: {type: matches, column: iban, pattern: '^[A-Z]{2}\d{2}(-[0-9A-F]{4}){2,}$'}
  known_kind: {type: in_set, column: kind, values: [current, "d'or"]}
  has_email: {type: not_null, column: email}
  email_shape: {type: matches, column: email, pattern: '^[^@\s]+@[[:alpha:]]+\.(com|org)$'}
  one_email: {type: unique, column: email}
  pin_digits: {type: matches, column: pin, pattern: '^\d+$'}
  pin_length: {type: length, column: pin, equals: 6}
  adult: {type: between, column: age, min: 18, max: 120}
  part: {type: between, column: share, min: 0, max: 1, strict_min: true, strict_max: true}
  in_order: {type: check, expression: "closed > opened and opened < '2000-01-01'"}
  checksum: {type: check, expression: "md5(code) = 'x'"}
  many: {type: row_count, min: 100}
  mean_age: {type: aggregate, column: age, function: mean, min: 90}
---
entity: trade
component: bank
key: id
columns:
  id: bigint
  side: char(1)
  quantity: integer
  low: numeric
  high: numeric
  ticker: text
  venue: text
  settled: {type: date, nullable: true}
  traded: date
  hash: {type: text, nullable: true}
  live: boolean
checks:
  - side in ('B', 'S')
  - quantity between -9 and -1 and (high > low)
  - low >= 1000.5
  - ticker = upper(ticker) and length(ticker) = 4
  - venue like 'X%'
  - settled is null or settled >= traded
  - hash = md5(ticker)
  - not live
artefact: {checks: [id < 10]}
---
entity: card
component: bank
key: number
columns: {number: integer, digit: integer, holder: text}
checks: ["digit = number % 7"]
artefact: true
examples:
  - {number: 10, digit: 3, holder: Zoë}
  - {number: 11, digit: 4}
---
entity: voucher
component: bank
key: code
columns: {code: text, net: integer, gross: integer}
checks: ["gross = net * 2"]
artefact: true
examples:
  - {code: A, net: 1, gross: 2}
  - {code: A, net: 2, gross: 4}
