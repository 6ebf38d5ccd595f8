entity: language
extends: org
rules:
  code_shape: {type: matches, column: code, pattern: '^[a-z]{2}$'}
---
dataset: iso.languages
entity: language
catalogue: ISO standards
source: ISO 639-1 codes with Unicode CLDR names, from OpenJDK 17.0.15
file: languages.csv
