entity: string
component: int
description: "Ends */ here, \\u000a \\uZZ $L $$ ${rate} {@code <b> & @param\n\n@see \"\"\" Zoë 中文 😀 \a *"
key: class
columns:
  class: {type: text, description: "*/ class { \\u002a/ $T <p>"}
  hash_code: integer
  to_string: text
  equals: boolean
  record: text
  yield: text
  java: text
  value: text
  "null": text
  "_": text
  2nd: text
  price$: {type: text, default: "a \"b\" \\ $S\t?\n "}
  größe: text
  名前: text
  "what?": text
  "say \"hi\"": text
  ISO_CODE: text
artefact: true
examples:
  - {class: "\"\"\" \\ \t 😀 \\u0041 "}
publish:
  params: {dataset: uuid, params: text, new: {type: integer, nullable: true}}
---
entity: list
component: int
key: id
columns: {id: integer, tags: "text[]"}
artefact: true
---
entity: publish
component: java
key: id
columns: {id: integer}
artefact: true
---
entity: Währung 中?
component: 1 côté
key: id
columns: {id: integer}
artefact: true
---
entity: "*/"
component: "%"
key: id
columns: {id: integer}
artefact: true
---
entity: log
component: dq
key: id
columns: {id: integer}
artefact: {terminal: true}
