entity: book
component: trading
description: A party's trading book. One dataset serves as a starting set for any party.
key: [party_id, name]
columns:
  id: {type: uuid, generated: true}
  party_id: uuid
  name: text
  currency: {type: text, references: currency}
artefact:
  columns:
    name: text
    currency: text
    tags: {type: text, nullable: true, description: Separated by spaces.}
publish:
  params: {party_id: uuid}
  scope: [party_id]
  values:
    party_id: {sql: params.party_id}
  also:
    - entity: book_tag
      each: {tag: "string_to_array(staged.tags, ' ')"}
      values:
        book_id: {lookup: book.id, match: {party_id: params.party_id, name: staged.name}}
---
entity: book_tag
component: trading
key: [book_id, tag]
columns:
  book_id: {type: uuid, references: book.id}
  tag: text
---
dataset: sample.books
entity: book
description: Made-up books.
file: books.csv
depends_on: [iso.currencies]
