# Errors of every stage, and none that only follows from another.
entity: item
component: shop
kye: code
columns: {code: text, price: integer, note: {type: text, nulable: true}}
artefact: true
rules:
  priced: {type: not_null, column: prise}
---
{datset: items, entity: shop.item, file: items.csv}
---
{entity: item, component: crm, key: line1, columns: {line1: text, line_1: text}, artefact: true}
---
{entity: pen, component: shop, key: code, columns: {code: text, size: {type: integer, nullable: maybe}}, artefact: true}
---
{dataset: pens, entity: pen, file: pens.csv}
---
{entity: Pen, component: shop, key: code, columns: {code: text}}
