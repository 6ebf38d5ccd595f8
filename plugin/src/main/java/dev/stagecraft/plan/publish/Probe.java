package dev.stagecraft.plan.publish;

import dev.stagecraft.sql.SqlName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A way in which one entity's SQL finds rows of a store. Each run decides whether to scan the store or to probe an
 * index, from the sizes of the store and the dataset, so that the planner's statistics decide nothing.
 *
 * @param label its name in a run's {@code probed}
 * @param live whether only live rows are wanted, so that an index of those will do
 * @param part the condition for all rows that it can see, with the tenant as {@code $1}, if an index finds just those
 */
public record Probe(
        String label,
        SqlName table,
        List<String> columns,
        boolean live,
        @Nullable String part) {}
