// Skipped on a machine without pgTAP, unless the build requires it.
Boolean.getBoolean('stagecraft.requirePgTap') || dev.stagecraft.database.pgtap.PgTap.localInstall().isPresent()
