entity: product
component: shop
key: sku
columns:
  sku: text
  price: integer
artefact: true
rules:
  cheap: {type: between, column: price, max: 100}
---
dataset: products
entity: product
---
bundle: all
datasets: [products]
