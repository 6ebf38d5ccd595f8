package dev.stagecraft.plan.publish;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Model;
import dev.stagecraft.model.Value;
import java.util.List;

/** Finds the mappings that no publish could write as their author means them. It takes a model with no other errors. */
public final class Unsupported {
    private Unsupported() {}

    public static void report(Model model, Diagnostics diagnostics) {
        for (Entity entity : model.entities().values()) {
            if (!entity.targets().isEmpty()) {
                List<Feed> feeds = Feed.of(entity, model);
                feeds.forEach(feed -> ignoredAncestors(feed, diagnostics));
                Links.ties(feeds).values().forEach(tie -> unlikeKeys(tie, diagnostics));
            }
        }
    }

    /** Whether a parent keeps an ignored value depends on its own lookup, and so on up to the root. */
    private static void ignoredAncestors(Feed feed, Diagnostics diagnostics) {
        Entity entity = feed.store().entity();
        feed.target().values().forEach((column, value) -> {
            if (value instanceof Value.Lookup lookup
                    && lookup.entity().equals(entity.id())
                    && feed.ignores(lookup.column())
                    && feed.store().updatable(lookup.column())) {
                diagnostics.error(
                        entity.position(),
                        "'%s' looks up '%s.%s', which is in 'ignore_changes'"
                                .formatted(column, entity.id().name(), lookup.column()),
                        "in a hierarchy, look up the key or an id, or stop ignoring the column");
            }
        });
    }

    private static void unlikeKeys(Links.Tie tie, Diagnostics diagnostics) {
        Entity child = tie.child().store().entity();
        tie.unlike()
                .forEach(i -> diagnostics.error(
                        child.position(),
                        "'%s.%s' is %s, but holds the key of '%s', which is %s"
                                .formatted(
                                        child.id().name(),
                                        tie.ours(i).name(),
                                        tie.ours(i).type(),
                                        tie.parent().target().entity().name(),
                                        tie.theirs(i).type()),
                        "give both one type; text may hold an integer or a uuid that is staged as such"));
    }
}
