{dataset: countries, entity: country, file: countries.csv}
---
{dataset: cities, entity: city, depends_on: [countries]}
---
{dataset: tags, entity: tag}
---
{bundle: all, datasets: [countries, cities]}
