entity: sample
component: lab
key: id
artefact: true
columns:
  id: uuid
  c1: "text"
  c2: "varchar(1)"
  c3: "char(5)"
  c4: "smallint"
  c5: "bigint"
  c6: "numeric"
  c7: "numeric(2)"
  c8: "numeric(5,2)"
  c9: "numeric(3,-2)"
  c10: "real"
  c11: "double precision"
  c12: "boolean"
  c13: "uuid"
  c14: "date"
  c15: "time"
  c16: "timetz"
  c17: "timestamp(0)"
  c18: "timestamptz"
  c19: "interval"
  c20: "interval day to second"
  c21: "json"
  c22: "jsonb"
  c23: "jsonpath"
  c24: "xml"
  c25: "bytea"
  c26: "bit(3)"
  c27: "varbit"
  c28: "inet"
  c29: "cidr"
  c30: "macaddr"
  c31: "macaddr8"
  c32: "money"
  c33: "point"
  c34: "line"
  c35: "lseg"
  c36: "box"
  c37: "path"
  c38: "polygon"
  c39: "circle"
  c40: "int4range"
  c41: "numrange"
  c42: "daterange"
  c43: "tstzrange"
  c44: "int8multirange"
  c45: "tsmultirange"
  c46: "tsvector"
  c47: "tsquery"
  c48: "pg_lsn"
  c49: "oid"
  c50: "text[]"
  c51: "integer[][]"
  c52: "json[]"
  c53: "bytea[]"
  c54: "box[]"
  c55: "timestamptz[]"
  c56: "mood"
  c57: "mood[]"
  c58: "percent"
  c59: "email"
  c60: "pair"
---
entity: feeling
component: lab
key: mood
columns: {mood: mood, share: percent}
artefact: true
---
entity: document
component: lab
key: id
columns: {id: smallint, body: json}
artefact: true
---
entity: reading
component: lab
key: code
columns: {code: varchar(3), count: integer, price: "numeric(5,2)", day: date, mood: mood, size: integer}
checks: [count > 100]
artefact: {columns: {code: text, count: text, price: numeric, day: text, mood: text, raw: text}}
publish:
  values: {code: {sql: upper(staged.code)}, size: {sql: "nullif(staged.raw, '')::integer"}}
