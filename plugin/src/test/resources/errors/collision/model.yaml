{entity: tag, component: crm, key: code, columns: {code: text}, artefact: true}
---
{entity: tag, component: shop, key: code, columns: {code: text}, artefact: true}
---
{entity: dataset, component: dq, key: code, columns: {code: text}}
