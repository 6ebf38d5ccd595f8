{entity: country, component: geo, key: code, columns: {code: text}, artefact: true, publish: {system_only: true}}
---
{entity: city, component: geo, key: name, columns: {name: text, country: {type: text, references: country}}, artefact: true}
---
{entity: street, component: geo, key: name, columns: {name: text}}
---
{dataset: countries, entity: country, file: absent.csv}
---
{dataset: cities, entity: city, depends_on: [towns]}
---
{dataset: towns, entity: city, depends_on: [cities, contries]}
---
{dataset: streets, entity: street}
---
{bundle: base, datasets: [countries, cities, villages]}
