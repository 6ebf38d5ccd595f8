grants: {geo: [upgrade_service]}
