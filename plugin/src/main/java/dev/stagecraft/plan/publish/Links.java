package dev.stagecraft.plan.publish;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.EntityId;
import dev.stagecraft.model.Publish;
import dev.stagecraft.model.Reference;
import dev.stagecraft.model.Value;
import dev.stagecraft.sql.SqlType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The ways in which the rows that a feed writes name other rows. */
record Links(Feed feed) {
    /** The lookups and references by which the written columns name rows of an entity. */
    Stream<Reference> to(EntityId entity) {
        Stream<Reference> lookups = feed.target().values().entrySet().stream()
                .flatMap(entry -> entry.getValue() instanceof Value.Lookup lookup
                        ? Stream.of(lookup.from(entry.getKey()))
                        : Stream.empty());
        return Stream.concat(lookups, feed.store().entity().references().stream())
                .filter(link -> link.entity().equals(Optional.of(entity))
                        && feed.columnNames().containsAll(link.columns()));
    }

    /** How a row names the parent that it is closed with. */
    record Tie(Feed child, Feed parent, Reference link) {
        /** Whether the child's column holds the parent's as text, which is spelled in one way only. */
        boolean printed(int i) {
            Column theirs = theirs(i);
            Predicate<SqlType> oneSpelling =
                    type -> type.family() == SqlType.Family.INTEGER || type.family() == SqlType.Family.UUID;
            return isText(ours(i))
                    && oneSpelling.test(theirs.type())
                    && parent.target().values().get(theirs.name()) instanceof Value.Plain value
                    && value.type() != null
                    && oneSpelling.test(value.type());
        }

        Column ours(int i) {
            return child.store().entity().column(link.columns().get(i));
        }

        Column theirs(int i) {
            return parent.store().entity().column(link.to().get(i));
        }

        /** The condition that the child {@code c} belongs to the parent {@code p}. */
        String buildMatchSql() {
            return IntStream.range(0, link.to().size())
                    .mapToObj(i -> "c." + ours(i).sql() + " = p." + theirs(i).sql() + (printed(i) ? "::text" : ""))
                    .collect(joining(" and "));
        }

        /** The places at which text meets another type in vain: "01" and "1" would be two rows of one parent. */
        IntStream unlike() {
            return IntStream.range(0, link.to().size())
                    .filter(i -> !ours(i).type().comparesWith(theirs(i).type())
                            && isText(ours(i)) != isText(theirs(i))
                            && !printed(i));
        }
    }

    /**
     * A row's parent is the row that the same staged row feeds: the staged entity's own, or a child of that. A row that
     * many staged rows share is none: no one of them lists all of its children. It names the parent by a lookup, by a
     * reference, or by holding its key, and from the same values as the parent has or else from the same staged columns.
     *
     * @param feeds all that one staged entity feeds, in the order of writing
     */
    static Map<EntityId, Tie> ties(List<Feed> feeds) {
        Map<EntityId, Tie> ties = new HashMap<>();
        List<Feed> parents = new ArrayList<>();
        for (Feed feed : feeds) {
            Optional<Tie> tie = new Links(feed).toOneOf(parents);
            tie.ifPresent(found -> ties.put(feed.target().entity(), found));
            if (feed.own() || tie.isPresent()) {
                parents.add(feed);
            }
        }
        return ties;
    }

    private Optional<Tie> toOneOf(List<Feed> parents) {
        List<Tie> declared = new ArrayList<>();
        List<Tie> all = new ArrayList<>();
        for (Feed parent : parents) {
            Entity entity = parent.store().entity();
            if (sharedByTenantsOf(parent)) {
                continue;
            }
            List<Tie> ties = to(entity.id())
                    .filter(link -> parent.columnNames().containsAll(link.to()) && namesOneRow(link, entity))
                    .map(link -> new Tie(feed, parent, link))
                    .toList();
            declared.addAll(ties);
            all.addAll(ties);
            if (feed.columnNames().containsAll(entity.key())) {
                all.add(new Tie(
                        feed,
                        parent,
                        new Reference(entity.key(), new Reference.OfEntity(entity.id()), entity.key(), false)));
            }
        }
        return Stream.concat(
                        all.stream().filter(tie -> leadsBack(tie.link(), tie.parent(), Value::equals)),
                        declared.stream().filter(tie -> leadsBack(tie.link(), tie.parent(), Links::readAlike)))
                .min(Comparator.comparing(tie -> tie.unlike().findAny().isPresent()));
    }

    private static boolean isText(Column column) {
        return column.type().family() == SqlType.Family.TEXT;
    }

    /** Whether each tenant has parents of its own for the same rows, so that no one of them lists them all. */
    private boolean sharedByTenantsOf(Feed parent) {
        return parent.store().tenant()
                && !feed.store().tenant()
                && !requireNonNull(feed.names().entity().publish()).systemOnly();
    }

    /** A reference does. A lookup may just copy a value that many rows have. */
    private boolean namesOneRow(Reference link, Entity parent) {
        return feed.store().entity().references().contains(link)
                || link.to().stream().anyMatch(column -> parent.column(column).generated())
                || isUnique(link.to(), parent);
    }

    private static boolean isUnique(Collection<String> columns, Entity entity) {
        return Stream.concat(Stream.of(entity.key()), entity.unique().stream()).anyMatch(columns::containsAll);
    }

    /** Whether a column's lookup finds a row that the same staged row feeds, by values that no other row can have. */
    boolean findsItsOwnRowAlone(String column, Value.Lookup lookup, Feed parent) {
        return namesItsOwnRow(lookup.from(column), parent)
                && isUnique(lookup.match().keySet(), parent.store().entity());
    }

    private static boolean readAlike(Value one, Value other) {
        return one.stagedColumns().collect(toSet()).equals(other.stagedColumns().collect(toSet()));
    }

    /** Whether a link always names a row that the same staged row feeds, so that both are written or neither. */
    boolean namesItsOwnRow(Reference link, Feed parent) {
        Publish.Target target = parent.target();
        return (parent.own() || (target.where() == null && target.each().isEmpty()))
                && leadsBack(link, parent, Value::equals);
    }

    private boolean leadsBack(Reference link, Feed parent, BiPredicate<Value, Value> alike) {
        Map<String, Value> theirs = parent.target().values();
        BiPredicate<String, Value> has =
                (column, ours) -> theirs.containsKey(column) && alike.test(ours, requireNonNull(theirs.get(column)));
        return IntStream.range(0, link.columns().size()).allMatch(i -> {
            Value ours = feed.target().values().get(link.columns().get(i));
            if (ours instanceof Value.Lookup lookup
                    && lookup.entity().equals(parent.target().entity())) {
                return lookup.column().equals(link.to().get(i))
                        && lookup.match().entrySet().stream()
                                .allMatch(match -> has.test(match.getKey(), match.getValue()));
            }
            return ours != null && has.test(link.to().get(i), ours);
        });
    }
}
