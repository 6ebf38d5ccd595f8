package dev.stagecraft.model;

import dev.stagecraft.sql.SqlName;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The contents of {@code stagecraft.yaml}.
 *
 * @param product the prefix of every SQL name, without its underscore; empty for none
 * @param grants the roles that may publish each component
 * @param tenant the default of an entity's {@code tenant}
 * @param history the default of an entity's {@code history}
 * @param registry the user's own table of datasets, if Stagecraft is to create none
 * @param audit SQL for columns that every write to an existing store fills, by column
 */
public record Settings(
        String product,
        String schema,
        UUID systemTenant,
        @Nullable String javaPackage,
        Map<String, List<String>> grants,
        boolean tenant,
        boolean history,
        @Nullable Registry registry,
        Map<String, String> audit) {

    /** An existing table of datasets, and the condition that picks its live rows. */
    public record Registry(SqlName table, String where) {}
}
