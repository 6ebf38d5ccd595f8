package dev.stagecraft.plan.scenario;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.model.Value;
import dev.stagecraft.plan.publish.Feed;
import dev.stagecraft.plan.table.Stored;
import dev.stagecraft.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The temporary functions that read the stores, and that say what they should hold. */
record Observers(Subject subject) {
    /** The condition for a row {@code l} that has some sample row's values in these columns. */
    String sampled(List<String> columns, String tenant) {
        String values = columns.stream()
                .map(column -> subject.expected(subject.own(), column, tenant))
                .collect(joining(", "));
        return "(" + Sql.names("l", columns) + ") in (select " + values + " from "
                + subject.source(subject.own(), values) + ")";
    }

    /** The functions name their arguments by place, since a column would hide the name. */
    String sql() {
        if (subject.byHand()) {
            return "";
        }
        Stored store = subject.store();
        String tenant = "pg_temp.tenant($1)";
        String ours = Sql.and(
                store.of("l.", tenant),
                subject.isolated() ? "" : sampled(subject.entity().key(), tenant));
        Feed own = subject.own();
        List<String> functions = new ArrayList<>(List.of(
                "-- A tenant's live rows, and what they are to be after some of the sample rows were published.",
                Routine.of(
                        "stored(p_tenant integer = 1)", "text[]", sorted(stored(own, Sql.and(store.live("l."), ours)))),
                Routine.of("samples(p_rows integer[], p_tenant integer = 1)", "text[]", sorted(expected(own)))));
        if (store.history()) {
            functions.add(Routine.of(
                    "versions(p_tenant integer = 1)",
                    "text",
                    Routine.query("select "
                            + (store.generated()
                                    ? "string_agg(version::text, ', ' order by version)"
                                    : "count(*)::text")
                            + " from " + store.table() + " l where " + ours)));
        }
        List<String> unwritten = subject.feeds().stream()
                .filter(feed -> !feed.own())
                .map(feed -> "(" + expected(feed) + "\nexcept\n"
                        + stored(
                                feed,
                                Sql.and(feed.store().live("l."), feed.store().of("l.", "pg_temp.tenant($2)"))) + ")")
                .toList();
        if (!unwritten.isEmpty()) {
            functions.add("-- The rows that the further stores lack.\n"
                    + Routine.of(
                            "unwritten(p_rows integer[], p_tenant integer = 1)",
                            "text[]",
                            sorted(String.join("\nunion all\n", unwritten))));
        }
        return String.join("\n", functions);
    }

    private static String sorted(String query) {
        return "array" + Routine.query(query + " order by 1");
    }

    /** An expression whose change is ignored may well give another value each time. */
    private List<String> checked(Feed feed) {
        return feed.target().values().entrySet().stream()
                .filter(value -> !(value.getValue() instanceof Value.Expression
                        && feed.own()
                        && subject.publish().ignoreChanges().contains(value.getKey())))
                .map(Map.Entry::getKey)
                .toList();
    }

    private String stored(Feed feed, String condition) {
        Stored target = feed.store();
        List<String> columns = checked(feed).stream()
                .map(column -> "l." + Sql.name(column)
                        + (target.generated()
                                ? ""
                                : "::" + target.entity().column(column).type()))
                .toList();
        return "select row(" + Sql.wrapped(columns, 11) + ")::text\nfrom " + target.table() + " l where " + condition;
    }

    private String expected(Feed feed) {
        String values = Sql.wrapped(
                checked(feed).stream()
                        .map(column -> subject.expected(feed, column, "pg_temp.tenant($2)"))
                        .toList(),
                11);
        String where = Sql.and(
                "staged.dq_row_id = any ($1)",
                feed.own() || feed.target().where() == null
                        ? ""
                        : "(" + feed.target().where() + ")");
        return "select row(" + values + ")::text\nfrom " + subject.source(feed, values + " " + where) + " where "
                + where;
    }
}
