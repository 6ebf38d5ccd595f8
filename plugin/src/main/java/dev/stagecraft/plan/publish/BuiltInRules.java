package dev.stagecraft.plan.publish;

import dev.stagecraft.expression.Fragment;
import dev.stagecraft.expression.SqlText;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Value;
import dev.stagecraft.plan.rules.RulePlan;
import dev.stagecraft.plan.rules.RulePlan.Kind;
import dev.stagecraft.sql.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The rules that follow from the model: whatever the store would refuse, or take wrongly. One that the artefact
 * table's own constraints guarantee is left out.
 */
public final class BuiltInRules {
    private final Feed feed;
    private final Reads reads;
    private final Entity entity;
    private final List<String> written;
    /** The columns whose values the feed's rows give. */
    private final List<String> known;

    private final FeedRules rules;

    private BuiltInRules(Feed feed, Reads reads) {
        this.feed = feed;
        this.reads = reads;
        entity = feed.store().entity();
        written = List.copyOf(feed.target().values().keySet());
        known = Stream.concat(written.stream(), feed.kept().unstaged().stream()).toList();
        rules = new FeedRules(feed, new ArrayList<>());
    }

    public static List<RulePlan> of(Feed feed, Reads reads) {
        BuiltInRules builtIn = new BuiltInRules(feed, reads);
        builtIn.values();
        builtIn.uniqueness();
        builtIn.checks();
        new ParentRules(builtIn.rules, reads).addAll();
        return builtIn.rules.plans();
    }

    private void values() {
        List<String> absentKey = entity.key().stream()
                .filter(feed::canBeAbsent)
                .map(this::absent)
                .toList();
        if (!absentKey.isEmpty()) {
            rules.add(
                    "key_present",
                    entity.key(),
                    FeedRules.list(entity.key()) + " is present",
                    String.join(" or ", absentKey));
        }
        for (String name : written) {
            Column column = entity.column(name);
            if (!column.nullable() && feed.canBeAbsent(name) && !entity.key().contains(name)) {
                rules.add("required." + name, List.of(name), name + " is present", absent(name));
            }
            if (feed.needsCast(name)) {
                rules.add(
                        "fits." + name,
                        List.of(name),
                        name + " fits " + column.type() + " without being cut or rounded",
                        feed.flag("unfit", name));
            }
        }
    }

    /** A null that no other rule accounts for. */
    private String absent(String column) {
        String isNull = Sql.name(column) + " is null";
        if (feed.target().values().get(column) instanceof Value.Lookup lookup && !lookup.optional()) {
            String notGiven = "not " + feed.flag("given", column);
            return reads.catalog()
                            .stored(lookup.entity())
                            .entity()
                            .column(lookup.column())
                            .nullable()
                    ? "%s or %s and %s = 1".formatted(notGiven, isNull, feed.flag("matches", column))
                    : notGiven;
        }
        return feed.needsCast(column) ? isNull + " and not " + feed.flag("unfit", column) : isNull;
    }

    private void uniqueness() {
        if (!written.containsAll(entity.key())) {
            return;
        }
        unique("key_unique", entity.key());
        for (List<String> columns : entity.unique()) {
            if (known.containsAll(columns)) {
                unique("unique." + String.join(".", columns), columns);
                if (feed.declared()) {
                    rules.add(
                            "free." + String.join(".", columns),
                            columns,
                            "no other live row keeps the same " + FeedRules.list(columns),
                            FeedRules.ACROSS,
                            Kind.CHAIN,
                            rules.given(columns),
                            new TakenValues(reads, feed).chain(columns));
                }
            }
        }
    }

    private void unique(String name, List<String> columns) {
        if (!feed.target().distinct()) {
            rules.add(
                    name,
                    columns,
                    FeedRules.list(columns) + " is unique",
                    0,
                    Kind.UNIQUE,
                    rules.given(columns),
                    Sql.names(columns));
            return;
        }
        rules.add(
                name,
                columns,
                "rows with the same " + FeedRules.list(columns) + " are equal",
                0,
                Kind.ROWS,
                rules.given(columns),
                """
                select b.dq_row_id from {batch} b
                where (%1$s) in (select %1$s from {batch} b group by %1$s having count(distinct row(%2$s)::text) > 1)""".formatted(Sql.names(columns), Sql.names(written)));
    }

    /** A check on a value that only the write can tell is left to the store. */
    private void checks() {
        Set<String> unknown = new HashSet<>(List.of("tenant_id", "version", "valid_from", "valid_to"));
        unknown.addAll(Column.names(entity.columns()));
        known.forEach(unknown::remove);
        for (int i = 0; i < entity.checks().size(); i++) {
            String check = entity.checks().get(i);
            Set<String> names = SqlText.names(check);
            if (Collections.disjoint(names, unknown)) {
                rules.add(
                        "check." + (i + 1),
                        known.stream().filter(names::contains).toList(),
                        check,
                        "not (" + Fragment.readied(check) + ")");
            }
        }
    }
}
