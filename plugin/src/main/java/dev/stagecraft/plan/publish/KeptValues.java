package dev.stagecraft.plan.publish;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.expression.SqlText;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Reference;
import dev.stagecraft.model.Value;
import dev.stagecraft.sql.Sql;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * The columns in which a row may keep its stored value, and which a built-in rule or another row reads. The feed's rows
 * give the value that will be stored, so that their readers need not know where it came from.
 *
 * @param ignored staged columns whose change alone is not written
 * @param unstaged columns that are not staged, and share a check or a unique list with one that is
 */
public record KeptValues(List<String> ignored, List<String> unstaged) {
    static final KeptValues NONE = new KeptValues(List.of(), List.of());

    static KeptValues of(Feed feed) {
        return new KeptValues(
                feed.columnNames().stream()
                        .filter(column ->
                                feed.ignores(column) && readByOthers(feed).anyMatch(column::equals))
                        .toList(),
                unstaged(feed));
    }

    private static Stream<String> readByOthers(Feed feed) {
        Entity entity = feed.store().entity();
        Stream<List<String>> lists = Stream.concat(
                entity.unique().stream(), new Links(feed).to(entity.id()).map(Reference::columns));
        Stream<String> lookedUp = entity.targets().stream()
                .flatMap(target -> target.lookups().stream())
                .filter(lookup -> lookup.entity().equals(entity.id()))
                .map(Value.Lookup::column);
        return Stream.concat(lists.flatMap(List::stream), lookedUp);
    }

    /** A computed default is left out: it cannot be foreseen. */
    private static List<String> unstaged(Feed feed) {
        Entity entity = feed.store().entity();
        List<String> written = feed.columnNames();
        if (!feed.declared() || written.size() == entity.columns().size() || !written.containsAll(entity.key())) {
            return List.of();
        }
        List<String> read = Stream.concat(
                        entity.unique().stream(), entity.checks().stream().map(SqlText::names))
                .filter(names -> !Collections.disjoint(names, written))
                .flatMap(Collection::stream)
                .toList();
        return entity.columns().stream()
                .filter(column -> read.contains(column.name()) && !written.contains(column.name()))
                .filter(column -> column.defaultValue() != null
                        || (column.defaultSql() == null && feed.store().generated()))
                .map(Column::name)
                .toList();
    }

    List<String> all() {
        return Stream.concat(ignored.stream(), unstaged.stream()).toList();
    }

    /** The condition that the staged row has a live row {@code kept}. */
    static String isLive(Feed feed) {
        return "kept." + Sql.name(feed.store().entity().key().get(0)) + " is not null";
    }

    /** SQL for what will be stored for the staged row {@code m}. */
    String value(Feed feed, String name) {
        Column column = feed.store().entity().column(name);
        if (unstaged.contains(name)) {
            return "case when %s then kept.%s else %s end::%s"
                    .formatted(
                            isLive(feed), column.sql(), requireNonNullElse(column.defaultSql(), "null"), column.type());
        }
        String same = feed.compared().stream()
                .map("\n      and m.%1$s is not distinct from kept.%1$s"::formatted)
                .collect(joining());
        return "case when %s\n    then kept.%2$s else m.%2$s end::%3$s"
                .formatted(isLive(feed) + same, column.sql(), column.type());
    }
}
