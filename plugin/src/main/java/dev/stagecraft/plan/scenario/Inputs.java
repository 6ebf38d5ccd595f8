package dev.stagecraft.plan.scenario;

import dev.stagecraft.expression.SqlText;
import dev.stagecraft.model.Value;
import dev.stagecraft.plan.publish.Feed;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The staged columns and parameters that something reads, as {@code staged.name} and {@code params.name}. */
final class Inputs {
    private Inputs() {}

    static String staged(String column) {
        return "staged." + column;
    }

    static String param(String name) {
        return "params." + name;
    }

    static List<String> of(@Nullable Value value) {
        if (value instanceof Value.Staged staged) {
            return List.of(staged(staged.column().name()));
        }
        if (value instanceof Value.Lookup lookup) {
            return lookup.match().values().stream()
                    .flatMap(match -> of(match).stream())
                    .toList();
        }
        return value instanceof Value.Expression expression ? of(expression.sql()) : List.of();
    }

    /** Those of some of the columns that a feed writes. */
    static List<String> of(Feed feed, List<String> columns) {
        List<String> inputs = new ArrayList<>();
        columns.forEach(column -> inputs.addAll(of(feed.target().values().get(column))));
        return inputs;
    }

    static List<String> of(String sql) {
        return SqlText.qualified(sql).stream()
                .filter(name -> name.alias().equals("staged") || name.alias().equals("params"))
                .filter(name -> !name.column().equals("dq_row_id"))
                .map(name -> name.alias() + "." + name.column())
                .distinct()
                .toList();
    }

    /** The one input that a value passes on unchanged, if that is all that it does. */
    static Optional<String> copied(@Nullable Value value) {
        boolean plain = value instanceof Value.Staged
                || (value instanceof Value.Expression expression && expression.type() != null);
        List<String> inputs = plain ? of(value) : List.of();
        return inputs.isEmpty() ? Optional.empty() : Optional.of(inputs.get(0));
    }
}
