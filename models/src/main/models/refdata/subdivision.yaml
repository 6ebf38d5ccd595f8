entity: subdivision
component: refdata
description: A region, province or district of ISO 3166-2. It may lie within another.
key: code
columns:
  id: {type: uuid, generated: true}
  code: text
  country: {type: char(2), references: country}
  name: text
  kind: text
  parent_id: {type: uuid, nullable: true}
artefact:
  columns:
    code: text
    name: text
    kind: text
    parent: {type: text, nullable: true}
publish:
  values:
    country: {sql: "left(staged.code, 2)"}
    parent_id: {lookup: subdivision.id, match: {code: staged.parent}}
---
dataset: iso.subdivisions
entity: subdivision
catalogue: ISO standards
version: "4.15.0"
source: ISO 3166-2, from the iso-codes project (Alastair McKinstry, Christian Perrier, Tobias Quathamer)
licence: LGPL-2.1-or-later
file: subdivisions.csv
depends_on: [iso.countries]
