grants:
  refdata: [refdata_service]
