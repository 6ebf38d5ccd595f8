entity: address
component: migration
description: Where a customer lives, or gets its bills.
key: [customer, purpose]
columns:
  customer: {type: text, references: customer}
  purpose: text
  street: text
  postcode: text
artefact: {lenient: true}
publish: {on_invalid: skip}
rules:
  known_purpose: {type: in_set, column: purpose, values: [home, billing]}
  postcode_shape: {type: matches, column: postcode, pattern: '^[0-9]{5}$'}
  customer_valid: {template: follows_customer}
---
dataset: legacy.addresses
entity: address
file: addresses.csv
depends_on: [legacy.customers]
