package dev.stagecraft.plan.publish;

import dev.stagecraft.plan.table.Stored;
import dev.stagecraft.sql.Sql;
import java.util.List;

/** The SQL of the rule that no other live row keeps a staged row's unique value. */
record TakenValues(Reads reads, Feed feed) {
    private static final Run RUN = Run.PARAMETER;

    /** A chain: a row whose value a live row holds needs the staged row that changes that one. */
    String chain(List<String> columns) {
        Stored store = feed.store();
        List<String> key = store.entity().key();
        String holders = feed.target().distinct()
                ? "(select distinct on (%1$s) * from %2$s s order by %1$s, %3$s desc)"
                        .formatted(Sql.names(key), feed.rows(RUN), feed.valid(RUN))
                : feed.rows(RUN);
        String written = new InsertOnly(reads, feed, RUN).writes("{batch}", "b");
        return """
                select b.dq_row_id, case when %s then s.dq_row_id end from {batch} b
                join %s l on %s and not (%s)
                left join %s s on %s
                where (s.dq_row_id is not null or (%s) is not true)
                  and %s""".formatted(
                        Sql.and("($1).mode <> 'insert_only'", feed.selected("s.")),
                        Sql.nested(reads.live(store, "*", Reads.Wanted.same(columns, "{batch} b"), RUN)),
                        Sql.equal("l", "b", columns),
                        Sql.equal("l", "b", key),
                        holders,
                        Sql.equal("s", "l", key),
                        closed(key),
                        written);
    }

    /** The condition that the live row {@code l}, whose key is not staged, is closed. */
    private String closed(List<String> key) {
        if (!feed.own()) {
            return reads.tie(feed).isEmpty()
                    ? "false"
                    : "(%s) in (select %s from %s($1))"
                            .formatted(Sql.names("l", key), Sql.names(key), feed.missingFunction());
        }
        // Spelled out, since a query that calls the function never runs in parallel.
        return new Closings(feed, reads).replaces(feed.rows(RUN), RUN);
    }
}
