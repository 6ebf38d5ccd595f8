{entity: shelf, component: shop, key: code, columns: {code: text, book: {type: text, references: book}}}
---
entity: book
component: shop
key: code
columns: {code: text, shelf: text}
artefact: {columns: {code: text}}
publish:
  values: {shelf: {lookup: shelf.code, match: {code: staged.code}}}
  also: [{entity: shelf, values: {book: {sql: staged.code}}}]
---
entity: page
component: shop
key: code
columns: {code: text, title: text, a: text, b: text, c: text, d: integer}
artefact: {columns: {code: text}}
publish:
  params: {mode: text}
  values:
    a: {sql: "upper(staged.cod) || params.prefix"}
    b: {lookup: shelve.code, match: {code: staged.code}}
    c: {lookup: shelf.cod, match: {code: staged.code}}
    d: {lookup: shelf.code, match: {name: staged.code}}
