package dev.stagecraft.model;

import java.util.List;

/**
 * The staging shape.
 *
 * @param columns the staged columns, without {@code dataset_id}, {@code tenant_id} and {@code dq_row_id}; all nullable
 *     if the model is lenient
 */
public record Artefact(List<Column> columns, List<String> key, List<String> checks, List<Index> indexes) {
    /** A further index on the artefact table, within each dataset. */
    public record Index(List<String> columns, boolean unique) {}

    /** What rows are sorted by on their way in. A computed default may count them, so it gets them as they come. */
    public List<String> order() {
        return columns.stream().anyMatch(Column::hasComputedDefault) ? List.of() : key;
    }
}
