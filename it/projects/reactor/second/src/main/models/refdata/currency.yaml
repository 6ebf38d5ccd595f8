entity: currency
component: refdata
key: iso_code
columns:
  iso_code: text
  name: text
artefact: true
