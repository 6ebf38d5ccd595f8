entity: portfolio
component: trading
key: [party_id, name]
columns: {id: {type: uuid, generated: true}, party_id: uuid, name: text}
---
entity: tag
component: trading
key: id
columns: {id: integer, name: text}
---
entity: book_tag
component: trading
key: [book_id, tag_id]
columns: {book_id: {type: uuid, references: book.id}, tag_id: integer}
---
entity: book
component: trading
key: name
columns:
  id: {type: uuid, generated: true}
  party_id: uuid
  name: text
  portfolio_id: {type: uuid, references: portfolio.id}
  remark: {type: text, default: none}
artefact:
  columns: {name: text, portfolio: text, tags: {type: text, nullable: true}}
publish:
  params: {party_id: uuid}
  scope: [party_id]
  values:
    party_id: {sql: params.party_id}
    portfolio_id: {lookup: portfolio.id, match: {party_id: params.party_id, name: staged.portfolio}}
  also:
    - entity: book_tag
      each: {tag: "string_to_array(staged.tags, ',')"}
      values:
        book_id: {lookup: book.id, match: {party_id: params.party_id, name: staged.name}}
        tag_id: {lookup: tag.id, match: {name: each.tag}}
examples:
  - {name: Rates, portfolio: Europe, tags: "a,b,c"}
  - {name: Credit, portfolio: Europe, tags: "c,d"}
---
entity: category
component: shop
key: name
columns: {id: {type: uuid, generated: true}, name: text}
---
entity: stock
component: shop
key: [code, site]
columns: {code: text, site: text, amount: {type: integer, default: 0}}
---
entity: item
component: shop
key: code
columns: {code: text, category_id: uuid}
artefact: {columns: {code: text, category: text}}
publish:
  values: {category_id: {lookup: category.id, match: {name: staged.category}}}
  also:
    - {entity: stock, rows: [{site: north, amount: 5}, {site: south}]}
    - {entity: category, distinct: true, values: {name: {sql: staged.category}}}
---
entity: offer
component: shop
key: code
columns: {code: text, origin: text, label: text}
artefact: {columns: {code: text, label: text, status: text, ready: {type: boolean, nullable: true}}}
publish:
  where: staged.ready and staged.status = 'open'
  params: {mark: {type: text, default: "!"}, sizes: "integer[]"}
  values: {code: {sql: upper(staged.code)}, origin: {sql: dataset.code || params.mark}, label: {sql: initcap(staged.label)}}
---
entity: note
component: shop
key: code
columns: {code: text}
artefact: true
publish: {body: write.sql}
---
entity: preference
component: shop
key: party
columns: {party: integer, theme: text, line: bigint}
artefact: {columns: {theme: text}}
publish:
  params: {party: integer}
  values: {party: {sql: params.party}, line: {sql: staged.dq_row_id}}
