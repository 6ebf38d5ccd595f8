package dev.stagecraft.model;

import dev.stagecraft.sql.SqlName;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Columns whose values must be those of a live row elsewhere.
 *
 * @param to the parent's columns, one for each of {@code columns}
 * @param shared whether the system tenant's rows count as well as the target tenant's
 */
public record Reference(List<String> columns, Parent parent, List<String> to, boolean shared) {
    /** The parent, if it has a model. */
    public Optional<EntityId> entity() {
        return parent instanceof OfEntity modelled ? Optional.of(modelled.entity()) : Optional.empty();
    }

    /** Where the rows that are referred to live. */
    public sealed interface Parent {}

    /** The store of a modelled entity. */
    public record OfEntity(EntityId entity) implements Parent {}

    /**
     * A table with no model.
     *
     * @param openEnd the SQL value of {@code valid_to} in its live rows, should it have that column; null if
     *     every row counts
     * @param declaresOpenEnd whether the model has {@code open_end}, which a table with {@code valid_to} requires
     */
    public record OfTable(SqlName table, @Nullable String openEnd, boolean declaresOpenEnd) implements Parent {}
}
