product: Acme Inc
grants: {gio: [public]}
