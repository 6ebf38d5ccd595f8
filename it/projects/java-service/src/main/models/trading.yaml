entity: book
component: trading
description: A party's trading book.
key: name
columns:
  party_id: uuid
  name: text
  currency: {type: char(3), default: EUR}
  limit: "numeric(12,2)"
artefact:
  columns: {name: text, currency: {type: char(3), default: EUR}, limit: "numeric(12,2)"}
publish:
  params: {party_id: uuid}
  scope: [party_id]
  values: {party_id: {sql: params.party_id}}
rules:
  positive_limit: {type: between, column: limit, min: 0}
---
dataset: starter.books
entity: book
