# A customer goes through with its accounts and addresses, and only if it has at least one of each and all are valid.
# The files hold made-up rows, most of them with a defect.
entity: customer
component: migration
description: A customer of the old system.
key: number
columns:
  number: text
  name: text
  email: {type: text, nullable: true}
  joined_on: date
artefact: {lenient: true}
publish: {on_invalid: skip}
rules:
  email_shape: {type: matches, column: email, pattern: '^[^@ ]+@[^@ ]+$'}
  email_present: {type: not_null, column: email, severity: warning, thresholds: {failed: 20%}}
  has_account: {type: has_children, entity: account, match: {customer: number}}
  has_address: {type: has_children, entity: address, match: {customer: number}}
  accounts_valid: {type: children_valid, entity: account, match: {customer: number}}
  addresses_valid: {type: children_valid, entity: address, match: {customer: number}}
---
dataset: legacy.customers
entity: customer
file: customers.csv
