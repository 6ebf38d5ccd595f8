package dev.stagecraft.migration;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.expression.SqlText;
import dev.stagecraft.plan.table.TablePlan.Attribute;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How the constraints or the indexes of a table change. One whose columns are only renamed is kept, and not rebuilt.
 *
 * @param renamed each new name, by the old one
 * @param added each definition, by name
 */
record Parts(List<String> dropped, Map<String, String> renamed, Map<String, String> added) {
    static Parts of(TableChange table, Function<TableShape, Map<String, String>> kind) {
        Map<String, String> old = kind.apply(table.old());
        Parts parts = new Parts(new ArrayList<>(), new LinkedHashMap<>(), new LinkedHashMap<>(kind.apply(table.now())));
        // PostgreSQL keeps the old type's casts in a check, which would then differ from a fresh table's.
        Set<String> unsettled = Stream.concat(
                        table.dropped().stream(),
                        table.kept().stream()
                                .filter(TableChange.Kept::isRetyped)
                                .map(TableChange.Kept::old))
                .map(Attribute::name)
                .collect(Collectors.toSet());
        old.forEach((name, definition) -> {
            Set<String> read = SqlText.names(definition);
            boolean stays = definition.startsWith("check")
                    ? Collections.disjoint(read, unsettled)
                    : table.dropped().stream().noneMatch(column -> read.contains(column.name()));
            List<String> spelled = SqlText.words(definition, table.names());
            Optional<String> successor = parts.added.keySet().stream()
                    .filter(other -> stays && (other.equals(name) || !old.containsKey(other)))
                    .filter(other -> spelled.equals(SqlText.words(requireNonNull(parts.added.get(other)), Map.of())))
                    .findFirst();
            successor.ifPresentOrElse(parts.added::remove, () -> parts.dropped.add(name));
            successor.filter(other -> !other.equals(name)).ifPresent(other -> parts.renamed.put(name, other));
        });
        return parts;
    }
}
