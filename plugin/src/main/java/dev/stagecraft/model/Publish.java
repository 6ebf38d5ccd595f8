package dev.stagecraft.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How staged rows become stored rows.
 *
 * @param targets the entity itself and those of {@code also}, in the order in which they are written
 * @param closesTenant whether {@code replace_all} may close every row of the tenant, and not only the dataset's own
 * @param skipsInvalid whether invalid rows are left out, where by default they stop the publish
 * @param body hand-written PL/pgSQL that replaces the write step; there are no targets then
 * @param function the publish function's name, where the model overrides it
 */
public record Publish(
        List<Column> params,
        List<String> scope,
        List<Target> targets,
        List<String> ignoreChanges,
        boolean closesTenant,
        boolean systemOnly,
        boolean skipsInvalid,
        @Nullable String body,
        @Nullable String function) {

    /** The keys of {@code p_params} that the registry reads, which no parameter can be named. */
    public static final List<String> OPTIONS =
            List.of("dry_run", "allow_empty", "on_invalid", "opted_in_datasets", "mode", "rule", "sample");

    /**
     * One entity that the staged rows feed.
     *
     * @param values where each written column comes from, in the store's order; other columns keep their value
     * @param where the condition that picks the staged rows
     * @param distinct whether equal rows are written once
     * @param each SQL arrays by name; the staged row feeds one row for each element
     * @param rows literal rows, by column; the staged row feeds each of them
     */
    public record Target(
            EntityId entity,
            Map<String, Value> values,
            @Nullable String where,
            boolean distinct,
            Map<String, String> each,
            List<Map<String, @Nullable String>> rows) {

        public List<Value.Lookup> lookups() {
            return values.values().stream()
                    .filter(Value.Lookup.class::isInstance)
                    .map(Value.Lookup.class::cast)
                    .toList();
        }
    }
}
