bundle: legacy
description: The old system's customers, each with all of its accounts and addresses or not at all.
datasets: [legacy.customers, legacy.accounts, legacy.addresses]
---
template: follows_customer
description: The row stays behind if its customer does.
rule: {type: parent_valid, entity: customer, match: {number: customer}}
