package dev.stagecraft.plan;

import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Reference;
import dev.stagecraft.naming.EntityNames;
import dev.stagecraft.plan.publish.BuiltInRules;
import dev.stagecraft.plan.publish.Catalog;
import dev.stagecraft.plan.publish.Feed;
import dev.stagecraft.plan.publish.FeedPlan;
import dev.stagecraft.plan.publish.KeyRules;
import dev.stagecraft.plan.publish.Probe;
import dev.stagecraft.plan.publish.Reads;
import dev.stagecraft.plan.publish.Relations;
import dev.stagecraft.plan.publish.Step;
import dev.stagecraft.plan.publish.TargetPlan;
import dev.stagecraft.plan.publish.Targets;
import dev.stagecraft.plan.rules.AuthorRules;
import dev.stagecraft.plan.rules.RulePlan;
import dev.stagecraft.plan.table.Stored;
import dev.stagecraft.plan.table.TablePlan;
import dev.stagecraft.plan.table.Tables;
import dev.stagecraft.sql.SqlName;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that is generated for one entity.
 *
 * @param artefact null unless the entity opted in
 * @param table its generated store; null if the store exists already, or is the artefact table
 * @param ledger null unless the store exists already and some publish writes it
 * @param targets what its publish writes, in order; none if that is hand-written
 * @param feeds the stores that its publish writes, by declaration or by hand
 * @param keyRules the names of the rules whose failure means that a row's key is malformed
 * @param upstream the artefact types whose datasets its rules read when it depends on them
 * @param joined the artefact types whose datasets its rules read when either depends on the other
 * @param guards the references of its store that are kept true
 */
public record EntityPlan(
        Stored store,
        @Nullable TablePlan artefact,
        @Nullable TablePlan table,
        @Nullable TablePlan ledger,
        List<RulePlan> rules,
        List<TargetPlan> targets,
        List<FeedPlan> feeds,
        List<String> keyRules,
        List<Probe> probes,
        List<String> upstream,
        List<String> joined,
        List<Guard> guards) {

    /**
     * A reference from one store to another.
     *
     * @param shared whether a parent in the system tenant will do
     * @param triggered whether both stores are generated, so that triggers keep it true; otherwise only publishes do
     */
    public record Guard(String column, Stored parent, Column to, boolean shared, boolean triggered) {
        /** The condition for a live parent; empty if every row is. */
        public String parentLive() {
            return parent.live("", List.of(to.name()));
        }

        /** The type in which a child's value is compared with the parent's, so that nothing is cut. */
        public String comparedAs() {
            return (to.type().modifiers().isEmpty() ? to.type() : to.type().widest()).toString();
        }
    }

    static EntityPlan of(Entity entity, Catalog catalog) {
        Stored store = catalog.stored(entity.id());
        Reads reads = new Reads(catalog, entity);
        List<Feed> feeds = reads.feeds();
        List<RulePlan> rules = new ArrayList<>();
        feeds.forEach(feed -> rules.addAll(BuiltInRules.of(feed, reads)));
        if (entity.artefact() != null) {
            rules.addAll(AuthorRules.of(entity, new Relations(reads)::across));
        }
        List<TargetPlan> targets = feeds.stream()
                .filter(Feed::declared)
                .map(feed -> new Targets(feed, reads).plan())
                .toList();
        return new EntityPlan(
                store,
                entity.artefact() == null ? null : Tables.artefact(store.names()),
                store.generated() ? Tables.store(store, catalog.referenced(entity.id())) : null,
                catalog.needsLedger(store) ? Tables.ledger(store) : null,
                List.copyOf(rules),
                targets,
                entity.publish() == null
                        ? List.of()
                        : feeds.stream().map(feed -> FeedPlan.of(feed, reads)).toList(),
                targets.stream()
                        .map(TargetPlan::feed)
                        .filter(Feed::own)
                        .flatMap(feed -> KeyRules.findNames(feed, rules).stream())
                        .toList(),
                reads.probes(),
                reads.upstream(),
                reads.joined(),
                store.terminal() ? List.of() : guards(store, catalog));
    }

    private static List<Guard> guards(Stored store, Catalog catalog) {
        List<Guard> guards = new ArrayList<>();
        for (Reference reference : store.entity().references()) {
            reference
                    .entity()
                    .map(catalog::stored)
                    .filter(parent -> !parent.terminal())
                    .ifPresent(parent -> {
                        Column to = parent.entity().column(reference.to().get(0));
                        guards.add(new Guard(
                                reference.columns().get(0),
                                parent,
                                to,
                                reference.shared(),
                                store.generated() && parent.generated()));
                    });
        }
        return guards;
    }

    public Entity entity() {
        return store.entity();
    }

    public EntityNames names() {
        return store.names();
    }

    /** The stores that its publish writes. */
    public List<Stored> locked() {
        return feeds.stream().map(FeedPlan::store).toList();
    }

    /** The tables that Stagecraft creates for it. */
    public List<TablePlan> tables() {
        return Stream.of(artefact, table, ledger).filter(Objects::nonNull).toList();
    }

    /** The statements of its write function, each as its steps. */
    public List<List<Step>> statements() {
        return Step.statements(targets);
    }

    /** The functions behind its publish function, callers first. */
    public List<SqlName> functions() {
        List<SqlName> functions = new ArrayList<>();
        if (entity().publish() != null) {
            functions.add(names().writeFunction());
        }
        for (TargetPlan target : targets) {
            functions.add(target.feed().changesFunction());
            if (target.closing() != null) {
                functions.add(target.feed().missingFunction());
            }
        }
        targets.stream().map(TargetPlan::feed).filter(Feed::mapped).forEach(feed -> functions.add(feed.rowsFunction()));
        return functions;
    }
}
