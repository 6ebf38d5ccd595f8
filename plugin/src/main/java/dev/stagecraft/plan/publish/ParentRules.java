package dev.stagecraft.plan.publish;

import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Reference;
import dev.stagecraft.model.Value;
import dev.stagecraft.plan.rules.RulePlan.Kind;
import dev.stagecraft.sql.Sql;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The built-in rules on the columns by which a row names another: lookups, references and hierarchies. */
final class ParentRules {
    private static final int HIERARCHY = 3;

    private final FeedRules rules;
    private final Feed feed;
    private final Reads reads;
    private final Relations relations;
    private final Entity entity;

    ParentRules(FeedRules rules, Reads reads) {
        this.rules = rules;
        this.reads = reads;
        relations = new Relations(reads);
        feed = rules.feed();
        entity = feed.store().entity();
    }

    void addAll() {
        Map<String, Reference> links = new LinkedHashMap<>();
        feed.target().values().forEach((column, value) -> {
            if (value instanceof Value.Lookup lookup) {
                Reference link = lookup.from(column);
                lookup(column, lookup, link);
                if (lookup.entity().equals(entity.id())) {
                    links.put(column, link);
                }
            }
        });
        for (Reference reference : entity.references()) {
            String column = reference.columns().get(0);
            Value value = feed.target().values().get(column);
            boolean lookedUp = value instanceof Value.Lookup lookup
                    && reference.entity().equals(Optional.of(lookup.entity()))
                    && reference.to().equals(List.of(lookup.column()));
            if (value != null && !lookedUp) {
                reference(column, reference);
                links.put(column, reference);
            }
        }
        links.forEach((column, link) -> relations.writer(link).ifPresent(parent -> stagedParent(column, link, parent)));
    }

    private void reference(String column, Reference reference) {
        String parent = reference.parent() instanceof Reference.OfTable table
                ? table.table().name()
                : reference.entity().orElseThrow().name();
        rules.add(
                "references." + column,
                List.of(column),
                column + " is the " + FeedRules.list(reference.to()) + " of a live " + parent,
                FeedRules.ACROSS,
                Kind.ROWS,
                rules.given(reference.columns()),
                relations.unresolved(feed, reference));
    }

    /** The rules for a column that may name a row which this very publish writes. */
    private void stagedParent(String column, Reference link, Feed parent) {
        boolean hierarchy = parent.target().equals(feed.target());
        if (hierarchy) {
            CycleQueries cycles =
                    new CycleQueries(reads, feed, column, link.to().get(0));
            rules.add(
                    "acyclic." + column,
                    List.of(column),
                    column + " leads to no cycle",
                    HIERARCHY,
                    Kind.ROWS,
                    "",
                    cycles.buildCyclicRowsSql());
            rules.add(
                    "ancestors_valid." + column,
                    List.of(column),
                    column + " does not need an invalid row to change its " + column,
                    HIERARCHY,
                    Kind.ROWS,
                    "",
                    cycles.buildBlockedMovesSql());
        }
        if (hierarchy || !new Links(feed).namesItsOwnRow(link, parent)) {
            rules.add(
                    "parent_valid." + column,
                    List.of(column),
                    column + " names a row that is valid or already live",
                    HIERARCHY,
                    Kind.CHAIN,
                    "",
                    relations.needsParent(entity, link, parent));
        }
    }

    private void lookup(String column, Value.Lookup lookup, Reference link) {
        String description = "%s finds %s one %s by %s"
                .formatted(
                        column,
                        lookup.optional() ? "at most" : "exactly",
                        lookup.entity().name(),
                        FeedRules.list(lookup.match().keySet()));
        String fails = feed.unresolved(column, lookup);
        // In another store of this publish, it sees valid rows alone.
        Optional<Feed> writer =
                relations.writer(link).filter(parent -> !parent.target().equals(feed.target()));
        // A chain is run again when rows turn invalid, and their live rows then stay.
        Links links = new Links(feed);
        Optional<String> chain = writer.filter(parent -> !links.findsItsOwnRowAlone(column, lookup, parent))
                .map(parent -> "select dq_row_id, null::bigint from {batch} b where " + fails
                        + (links.namesItsOwnRow(link, parent)
                                        || lookup.optional()
                                        || !entity.column(column).type().isOrdered()
                                ? ""
                                : "\nunion all\n" + relations.needsParent(entity, link, parent)));
        rules.add(
                "lookup." + column,
                List.of(column),
                description,
                FeedRules.ACROSS,
                chain.isPresent() ? Kind.CHAIN : Kind.ROW,
                // An invalid row feeds nothing, so it would not find even its own row, and fail to no purpose.
                Sql.and(feed.flag("given", column), writer.isPresent() ? "dq_row_id <> all (($1).invalid)" : ""),
                chain.orElse(fails));
    }
}
