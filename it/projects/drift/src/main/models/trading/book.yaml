entity: book
component: trading
key: name
columns:
  name: text
  desk: text
artefact: true
