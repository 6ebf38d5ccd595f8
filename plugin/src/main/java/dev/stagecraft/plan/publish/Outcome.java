package dev.stagecraft.plan.publish;

import dev.stagecraft.model.Value;
import dev.stagecraft.sql.Sql;
import java.util.List;
import java.util.stream.Stream;

/** How a lookup sees a store that the same publish writes: as the publish will leave it. */
final class Outcome {
    private static final Run RUN = Run.NAMED;

    private final Reads reads;
    private final Feed feed;
    private final String rows;
    private final String column;
    private final List<String> by;
    private final List<String> key;
    private final boolean hierarchy;
    private final boolean settled;

    /**
     * @param reader the feed that looks up
     * @param feed the feed of the store that it looks into
     * @param rows that feed's rows, for a {@code from} clause
     */
    Outcome(Reads reads, Feed reader, String holder, Value.Lookup lookup, Feed feed, String rows) {
        this.reads = reads;
        this.feed = feed;
        this.rows = rows;
        column = lookup.column();
        by = List.copyOf(lookup.match().keySet());
        key = feed.store().entity().key();
        hierarchy = reader.equals(feed);
        settled = !hierarchy && new Links(reader).findsItsOwnRowAlone(holder, lookup, feed);
    }

    Reads.Own own() {
        InsertOnly insertOnly = new InsertOnly(reads, feed, RUN);
        // A hierarchy's rules tell a child that its parent is invalid.
        String shown = hierarchy ? feed.selected() : feed.valid(RUN);
        return new Reads.Own(
                staged() ? insertOnly.found(rows, shown, column) : null,
                staged() && insertOnly.affects(List.of(column)) ? column : null,
                settled ? "" : staying());
    }

    /** Whether a live row with another key can match as well as a staged one. */
    boolean meetsOtherKeys() {
        return !settled && !by.containsAll(key) && staged();
    }

    /** Whether the staged rows have all that the lookup reads. */
    private boolean staged() {
        return feed.columnNames().containsAll(by) && feed.columnNames().contains(column);
    }

    /** The end of a query for the live rows {@code l} that are neither closed, renamed, nor seen as staged rows. */
    private String staying() {
        String ours = feed.store().of("l.", RUN + ".tenant_id");
        Closings closings = new Closings(feed, reads);
        List<String> changing = by.stream()
                .filter(name ->
                        feed.columnNames().contains(name) && feed.store().updatable(name))
                .toList();
        if (hierarchy
                && staged()
                && changing.isEmpty()
                && by.containsAll(key)
                && feed.selected().isEmpty()) {
            // Each staged row is seen, and counts before its live one.
            String spared = closings.spares(ours, rows);
            return spared.isEmpty() ? "" : "\nwhere " + spared;
        }
        String seen =
                !staged() ? "false" : hierarchy ? Sql.and("s.dq_valid is not null", feed.selected("s.")) : "s.dq_valid";
        String replaced = changing.isEmpty()
                ? seen
                : "case when %s then %s else s.dq_valid and %s.mode <> 'insert_only' end"
                        .formatted(Sql.equal("s", "l", changing), seen, RUN);
        List<String> read = Stream.of(key.stream(), changing.stream(), Stream.of(feed.selected()))
                .flatMap(names -> names)
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
        String spared = closings.spares(Sql.and("s.dq_valid is null", ours), rows);
        return "\nleft join %s s on %s\nwhere (%s) is not true%s"
                .formatted(
                        Sql.nested(
                                "select distinct on (%1$s) %2$s, %3$s as dq_valid\nfrom %4$s s order by %1$s, dq_valid desc"
                                        .formatted(Sql.names(key), Sql.names(read), feed.valid(RUN), rows)),
                        Sql.and(Sql.equal("s", "l", key), ours),
                        replaced,
                        spared.isEmpty() ? "" : "\n  and " + spared);
    }
}
