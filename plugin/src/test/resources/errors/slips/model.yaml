entity: pen #a comment 🖊
component: &shop shop
description: Pen #1 of many
key: code, colour
columns:
  code: {type: text, description: &more of it}
  colour:
    type: text
    default: #fff
  sold: !!str boolean # 1 if so
checks: [code in (a, b)]
artefact: true
rules:
  listed: {type: in_set, column: code, values: [“a”, '“b”']}
  known:
    type: in_set
    column: code
    values: a, b
    when: ! sold
