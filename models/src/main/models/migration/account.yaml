entity: account
component: migration
description: An account that a customer holds.
key: number
columns:
  number: text
  customer: {type: text, references: customer}
  kind: text
  balance: numeric(12,2)
  credit_limit: {type: "numeric(12,2)", nullable: true}
artefact: {lenient: true}
publish: {on_invalid: skip}
rules:
  known_kind: {type: in_set, column: kind, values: [current, savings, credit]}
  limit_present: {type: not_null, column: credit_limit, when: "kind = 'credit'"}
  within_limit: {type: check, expression: "balance >= -coalesce(credit_limit, 0)"}
  customer_valid: {template: follows_customer}
---
dataset: legacy.accounts
entity: account
file: accounts.csv
depends_on: [legacy.customers]
