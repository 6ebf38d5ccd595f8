package dev.stagecraft.model;

import dev.stagecraft.sql.SqlName;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where an entity's published rows live. */
public sealed interface Store {
    /** A table that Stagecraft creates. */
    record Generated() implements Store {}

    /** Nowhere but in the artefact table. */
    record Terminal() implements Store {}

    /**
     * A table that the user created.
     *
     * @param openEnd the SQL value of a live row's {@code valid_to}
     * @param triggers whether the table's own insert trigger versions its rows
     * @param version whether a table with history has a {@code version} column beside its period
     * @param audit SQL for columns that every write fills and no comparison reads, by column
     * @param timeZone the time zone of the table's timestamps that have no offset; null if the model declares none
     * @param allowCascade whether foreign key actions may delete or update rows that the publish does not write
     */
    record Existing(
            SqlName table,
            String openEnd,
            boolean triggers,
            boolean version,
            Map<String, String> audit,
            @Nullable String timeZone,
            boolean allowCascade)
            implements Store {}
}
