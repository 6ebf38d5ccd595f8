package dev.stagecraft.plan.publish;

import dev.stagecraft.expression.SqlText;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Value;
import dev.stagecraft.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a publish protects the live values of one store from optional staged columns that a load lacks.
 *
 * @param preserved by quoted stored column, the condition that the staged row {@code s} leaves its live value as it is
 * @param guards what cannot be preserved, and so must not change
 */
public record AbsentColumns(Map<String, String> preserved, List<Guard> guards) {
    /**
     * Live data that is derived from optional staged columns.
     *
     * @param column the stored column; null for the existence of a child's rows
     * @param inputs by staged column, the condition that a staged row still has the value that the load filled in
     */
    public record Guard(@Nullable String column, Map<String, String> inputs) {}

    static AbsentColumns of(Feed feed, Reads reads) {
        Map<String, String> preserved = new LinkedHashMap<>();
        List<Guard> guards = new ArrayList<>();
        List<String> key = feed.store().entity().key();
        for (Column column : feed.declared() ? feed.mutable() : List.<Column>of()) {
            Map<String, String> inputs = filterOptional(feed, findInputs(feed, column.name(), reads, new HashSet<>()));
            if (inputs.isEmpty() || key.contains(column.name())) {
                continue;
            }
            boolean needsGuard = true;
            if (feed.target().values().get(column.name()) instanceof Value.Staged(Column staged)
                    && canPreserve(feed, column, staged)) {
                // With neither null nor a default to store, every row breaks model.required.
                if (column.nullable() || staged.defaultSql() != null) {
                    preserved.put(
                            column.sql(),
                            "%s = any (%s.absent_columns) and %s"
                                    .formatted(
                                            Sql.literal(staged.name()),
                                            Run.NAMED,
                                            buildUnsetSql("s." + column.sql(), staged)));
                }
                // An existing table may hold a value that the cast to the model's type would cut.
                needsGuard =
                        !feed.store().generated() && !column.type().modifiers().isEmpty();
            }
            if (needsGuard) {
                guards.add(new Guard(column.name(), inputs));
            }
        }
        if (reads.tie(feed).isPresent()) {
            Stream<String> fromKey = key.stream().flatMap(name -> findInputs(feed, name, reads, new HashSet<>()));
            Stream<String> selectors =
                    Stream.concat(Stream.ofNullable(feed.target().where()), feed.target().each().values().stream());
            Map<String, String> inputs = filterOptional(feed, Stream.concat(fromKey, findStagedNames(feed, selectors)));
            if (!inputs.isEmpty()) {
                guards.add(new Guard(null, inputs));
            }
        }
        return new AbsentColumns(preserved, List.copyOf(guards));
    }

    /** The built-in rules see the staged value, so none of them may combine the column with another. */
    private static boolean canPreserve(Feed feed, Column column, Column staged) {
        Entity entity = feed.store().entity();
        List<String> names = Column.names(entity.columns());
        boolean combined = Stream.<Collection<String>>concat(
                        entity.unique().stream(), entity.checks().stream().map(SqlText::names))
                .anyMatch(read -> read.contains(column.name())
                        && names.stream().filter(read::contains).count() > 1);
        boolean recognizesDefault =
                staged.defaultSql() == null || !(staged.hasComputedDefault() || feed.changesType(column.name()));
        return !combined && recognizesDefault && feed.kept().ignored().isEmpty();
    }

    /** The staged columns that a stored column depends on, also through lookups of rows that the same publish writes. */
    private static Stream<String> findInputs(Feed feed, String column, Reads reads, Set<Value> visited) {
        Value value = feed.target().values().get(column);
        if (value == null || !visited.add(value)) {
            return Stream.empty();
        }
        Stream<String> indirect = switch (value) {
            case Value.Lookup lookup ->
                reads.own(lookup.entity()).stream()
                        .flatMap(parent -> Stream.concat(Stream.of(lookup.column()), lookup.match().keySet().stream())
                                .flatMap(name -> findInputs(parent, name, reads, visited)));
            case Value.Plain plain ->
                findStagedNames(
                        feed,
                        SqlText.qualified(plain.sql()).stream()
                                .filter(name -> name.alias().equals("each"))
                                .flatMap(name ->
                                        Stream.ofNullable(feed.target().each().get(name.column()))));
        };
        return Stream.concat(value.stagedColumns(), indirect);
    }

    private static Stream<String> findStagedNames(Feed feed, Stream<String> expressions) {
        List<String> staged = Column.names(feed.names().entity().staging().columns());
        return expressions.flatMap(sql -> SqlText.reads(sql, "staged", staged).stream());
    }

    private static Map<String, String> filterOptional(Feed feed, Stream<String> stagedNames) {
        List<String> names = stagedNames.toList();
        Map<String, String> optional = new LinkedHashMap<>();
        for (Column staged : feed.names().entity().staging().columns()) {
            if (!staged.required() && names.contains(staged.name())) {
                optional.put(staged.name(), buildUnsetSql(staged.sql(), staged));
            }
        }
        return optional;
    }

    /** The condition that {@code value} is what a load gives the absent column {@code staged}, and no later correction. */
    private static String buildUnsetSql(String value, Column staged) {
        if (staged.defaultSql() == null) {
            return value + " is null";
        }
        return staged.hasComputedDefault()
                ? "true"
                : "%s::text = cast(%s as %s)::text".formatted(value, staged.defaultSql(), staged.type());
    }
}
