entity: order
component: shop
key: code
columns:
  code: text
  total: numeric(10,2)
artefact: true
rules:
  positive: {template: positive, columns: [total]}
  tolerant: {type: length, column: code, max: 8, thresholds: 3}
---
template: positive
description: The amount is above zero.
rule: {type: between, min: 0, strict_min: true}
---
dataset: orders
entity: order
file: orders.csv
