bundle: base
description: The ISO reference data that every tenant starts with.
datasets: [iso.countries, iso.currencies, iso.country_currencies, iso.subdivisions]
