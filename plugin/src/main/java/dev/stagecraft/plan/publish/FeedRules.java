package dev.stagecraft.plan.publish;

import dev.stagecraft.model.Value;
import dev.stagecraft.plan.rules.RulePlan;
import dev.stagecraft.plan.rules.RulePlan.Kind;
import dev.stagecraft.sql.Sql;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Collects the built-in rules of one feed, and gives each its name, tier and source. */
record FeedRules(Feed feed, List<RulePlan> plans) {
    /** The tier of rules that read other rows. */
    static final int ACROSS = 1;

    /** The condition that none of the columns is null. */
    String given(List<String> columns) {
        return Relations.given(columns.stream().filter(feed::canBeNull).toList());
    }

    /** Adds a rule about some of the store's columns. It reads the staged rows as they are, where that is the same. */
    void add(String name, List<String> columns, String description, int tier, Kind kind, String applies, String sql) {
        // Lookups see which upstream rows are valid, which only the end of the first tier tells.
        boolean looksUp =
                columns.stream().anyMatch(column -> feed.target().values().get(column) instanceof Value.Lookup);
        boolean asStaged = !feed.mapped()
                || (feed.own()
                        && feed.selected().isEmpty()
                        && (kind == Kind.ROW || kind == Kind.UNIQUE)
                        && columns.stream().allMatch(feed::asStaged));
        // Staged and live values never meet in a row that is skipped.
        boolean mixed = columns.stream().anyMatch(feed.kept().unstaged()::contains);
        String condition = Sql.and(feed.selected(), mixed ? "not dq_skipped" : "", applies);
        plans.add(new RulePlan(
                "model." + (feed.own() ? "" : "also." + feed.target().entity().name() + ".") + name,
                columns.size() == 1 ? stagedColumn(columns.get(0)) : null,
                (feed.own() ? "" : "for " + feed.target().entity().name() + ", ") + description,
                null,
                "critical",
                true,
                Math.max(tier, looksUp ? ACROSS : 0),
                "0",
                "0",
                kind,
                asStaged ? null : feed.rows(Run.PARAMETER),
                condition.equals("true") ? null : condition,
                sql,
                null));
    }

    /** Adds a rule of the first tier, by the condition for a row that fails it. */
    void add(String name, List<String> columns, String description, String fails) {
        add(name, columns, description, 0, Kind.ROW, "", fails);
    }

    /** The staged column to look at when a stored column's rule fails. */
    private String stagedColumn(String column) {
        return Optional.ofNullable(feed.target().values().get(column)).stream()
                .flatMap(Value::stagedColumns)
                .findFirst()
                .orElse(column);
    }

    static String list(Collection<String> columns) {
        return columns.size() == 1 ? String.join("", columns) : "(" + String.join(", ", columns) + ")";
    }
}
