package dev.stagecraft.database;

import dev.stagecraft.naming.Names;
import dev.stagecraft.sql.SqlName;
import java.sql.SQLException;

/**
 * What a database records in {@code dq_registry_tbl}. Both numbers are 0 if the session cannot read that table.
 *
 * @param schemaVersion the version of the registry's own tables
 * @param migration the number of the last migration that ran, or 0 if none has
 */
public record RegistryVersion(int schemaVersion, int migration) {
    public static RegistryVersion read(Session session, Names names) throws SQLException {
        SqlName table = names.dq("registry_tbl");
        boolean isReadable = session.hasRows("pg_catalog.pg_attribute where attrelid = to_regclass(" + table.literal()
                + ") and attname = 'migration' and has_table_privilege(attrelid, 'select')");
        return isReadable
                ? session.query(
                                "select max(version), max(migration) from " + table,
                                row -> new RegistryVersion(row.getInt(1), row.getInt(2)))
                        .getFirst()
                : new RegistryVersion(0, 0);
    }
}
