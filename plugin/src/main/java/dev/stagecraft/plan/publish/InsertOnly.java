package dev.stagecraft.plan.publish;

import dev.stagecraft.sql.Sql;
import java.util.List;
import java.util.stream.Stream;

/** Tells apart the staged rows that {@code insert_only} skips. Their live rows stay as they are, and speak for them. */
record InsertOnly(Reads reads, Feed feed, Run run) {
    /** Whether a row that is skipped can differ from its live row in these columns. */
    boolean affects(List<String> columns) {
        return feed.declared() && columns.stream().anyMatch(feed.store()::updatable);
    }

    /** The condition for a row that is not skipped, among those of a {@code from} item with this alias. */
    String writes(String rows, String alias) {
        return "not exists " + Sql.nested("select from " + kept(List.of(), rows, alias, "\nwhere "));
    }

    /** The condition for a row {@code s} of the feed whose values of these columns will be stored; empty if all will. */
    String stores(List<String> columns) {
        return affects(columns) ? writes(feed.rows(run), "s") : "";
    }

    /** The rows that meet a condition, as {@code s}. If it {@link #affects} the column, {@code dq_value} will be stored. */
    String found(String rows, String condition, String column) {
        if (!affects(List.of(column))) {
            return rows + " s" + Sql.where(condition);
        }
        return Sql.nested(
                        "select s.*, case when %s then kept.%2$s else s.%2$s end as dq_value\nfrom %3$s s\nleft join %4$s%5$s"
                                .formatted(
                                        KeptValues.isLive(feed),
                                        Sql.name(column),
                                        rows,
                                        kept(List.of(column), rows, "s", " on "),
                                        Sql.where(condition)))
                + " s";
    }

    /** The live rows of those that are skipped, as {@code kept}, and after the keyword their match. */
    private String kept(List<String> columns, String rows, String alias, String keyword) {
        List<String> key = feed.store().entity().key();
        String outputs = Sql.names(
                Stream.concat(key.stream(), columns.stream()).distinct().toList());
        String live = reads.live(feed.store(), outputs, Reads.Wanted.same(key, rows + " " + alias), run);
        return Sql.nested(live) + " kept" + keyword + run + ".mode = 'insert_only' and "
                + Sql.equal("kept", alias, key);
    }
}
