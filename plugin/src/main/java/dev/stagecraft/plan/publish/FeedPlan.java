package dev.stagecraft.plan.publish;

import dev.stagecraft.model.Publish;
import dev.stagecraft.plan.table.Stored;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the registry's shared functions need to know of one store that a publish writes.
 *
 * @param source the staged rows in the store's shape, for a {@code from} clause; null if they do not give its key
 * @param parent for a child, the store of the row that it is closed with
 * @param parentMatch the condition that the row {@code c} is a child of that store's row {@code p}
 */
public record FeedPlan(
        Stored store,
        @Nullable String source,
        @Nullable Stored parent,
        @Nullable String parentMatch,
        AbsentColumns absentColumns) {

    public static FeedPlan of(Feed feed, Reads reads) {
        Publish publish = feed.names().entity().publish();
        String body = publish == null ? null : publish.body();
        boolean hasKeys = feed.columnNames().containsAll(feed.store().entity().key())
                && (body == null || body.contains("{batch}"));
        Optional<Links.Tie> tie = reads.tie(feed);
        return new FeedPlan(
                feed.store(),
                hasKeys ? feed.rows(Run.PARAMETER) : null,
                tie.map(found -> found.parent().store()).orElse(null),
                tie.map(Links.Tie::buildMatchSql).orElse(null),
                AbsentColumns.of(feed, reads));
    }
}
