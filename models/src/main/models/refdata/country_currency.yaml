entity: country_currency
component: refdata
description: The currency that a country uses.
key: [country, currency]
columns:
  country: {type: char(2), references: country}
  currency: {type: text, references: currency}
artefact: true
---
dataset: iso.country_currencies
entity: country_currency
catalogue: ISO standards
source: ISO 4217, from OpenJDK 17.0.15
file: country_currencies.csv
depends_on: [iso.countries, iso.currencies]
