entity: country
component: refdata
description: A country or territory of ISO 3166-1.
key: alpha2
columns:
  alpha2: char(2)
  alpha3: {type: char(3), unique: true}
  name: text
artefact: true
---
dataset: iso.countries
entity: country
catalogue: ISO standards
source: ISO 3166-1 codes with Unicode CLDR names, from OpenJDK 17.0.15
file: countries.csv
