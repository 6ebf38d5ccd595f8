package dev.stagecraft.plan.publish;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Publish;
import dev.stagecraft.model.Value;
import dev.stagecraft.plan.table.Stored;
import dev.stagecraft.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The query that turns staged rows into rows of a store. It is a chain of steps, each of which adds columns to the one
 * before: plain values, casts, lookups, generated ids, and lookups of a parent in the same store.
 */
final class Mapping {
    private static final Run RUN = Run.NAMED;

    private final Feed feed;
    private final Reads reads;
    private final Casts casts;
    private final Map<String, String> steps = new LinkedHashMap<>();
    private final List<String> outputs = new ArrayList<>(List.of("m.dq_row_id"));
    private final List<String> results = new ArrayList<>(List.of("dq_row_id bigint"));
    private final Map<Value.Plain, String> matched = new LinkedHashMap<>();
    private String last = "source";

    Mapping(Feed feed, Reads reads) {
        this.feed = feed;
        this.reads = reads;
        // No rule tries the rows that "where" leaves out, so they are always cast with care.
        casts = new Casts(
                reads.catalog().names(),
                feed.selected().isEmpty() ? RUN + ".careful" : "(" + RUN + ".careful or not m.dq_selected)");
    }

    MappingPlan plan() {
        List<String> kept = feed.kept().all();
        for (String column : Stream.concat(feed.columnNames().stream(), feed.kept().unstaged().stream())
                .toList()) {
            output(
                    column,
                    feed.store().entity().column(column).type().toString(),
                    "m." + (kept.contains(column) ? feed.flag("kept", column) : Sql.name(column)));
        }
        source();
        casts();
        lookups("resolved", false);
        ids();
        lookups("linked", true);
        keep(kept);
        String with = steps.entrySet().stream()
                .map(step -> step.getKey() + " as not materialized " + Sql.nested(step.getValue()))
                .collect(joining(",\n", "with ", "\n"));
        return new MappingPlan(
                List.copyOf(results), with + "select " + Sql.wrapped(outputs, 7) + "\nfrom " + last + " m");
    }

    private void source() {
        Publish.Target target = feed.target();
        List<String> values = new ArrayList<>(List.of("staged.dq_row_id"));
        List<String> filters = new ArrayList<>(List.of("staged.dataset_id = " + RUN + ".batch_id"));
        if (!feed.selected().isEmpty()) {
            values.add("(" + target.where() + ") is true as dq_selected");
            output("dq_selected", "boolean");
        } else if (!feed.own()) {
            Stream.of(reads.own().target().where(), target.where())
                    .filter(Objects::nonNull)
                    .forEach(where -> filters.add("(" + where + ")"));
        }
        target.values().forEach((column, value) -> {
            if (value instanceof Value.Lookup lookup) {
                lookup.match()
                        .values()
                        .forEach(match -> matched.putIfAbsent(match, "dq_match_" + (matched.size() + 1)));
            } else if (value instanceof Value.Plain plain) {
                values.add(given(column, plain.sql()));
            }
        });
        matched.forEach((match, name) -> values.add(match.sql() + " as " + name));

        List<String> from = new ArrayList<>(List.of(feed.names().artefactTable() + " staged"));
        List<String> expressions = Stream.of(values, filters, target.each().values())
                .flatMap(Collection::stream)
                .toList();
        from.addAll(new Context(feed.names(), RUN).sources(expressions));
        from.addAll(feed.multipliers());
        steps.put(
                last,
                "select " + Sql.wrapped(values, 7) + "\nfrom " + String.join("\ncross join ", from) + "\nwhere "
                        + String.join("\n  and ", filters));
    }

    /** A value as the first step gives it: under its column's name, unless it has yet to be cast with care. */
    private String given(String column, String value) {
        String name = Sql.name(column);
        if (feed.needsCast(column)) {
            return value + " as " + feed.flag("raw", column);
        } else if (feed.changesType(column)) {
            return "(" + value + ")::text as " + name;
        }
        return value.equals("staged." + name) || value.equals("params." + name) ? value : value + " as " + name;
    }

    private void casts() {
        List<String> added = new ArrayList<>();
        for (Column column : feed.columns()) {
            if (feed.target().values().get(column.name()) instanceof Value.Plain value
                    && feed.needsCast(column.name())) {
                String raw = "m." + feed.flag("raw", column.name());

                added.add(casts.exact(raw, value.type(), column.type()) + " as " + column.sql());
                output(
                        feed.flag("unfit", column.name()),
                        "boolean",
                        raw + " is not null and m." + column.sql() + " is null");
            }
        }
        step("typed", added, "");
    }

    private void lookups(String step, boolean hierarchy) {
        List<String> added = new ArrayList<>();
        StringBuilder joins = new StringBuilder();
        feed.target().values().forEach((column, value) -> {
            if (value instanceof Value.Lookup lookup
                    && lookup.entity().equals(feed.target().entity()) == hierarchy) {
                String alias = Sql.name(Sql.shortened(column, "_found"));
                String given = lookup.match().values().stream()
                        .map(match -> "m." + matched.get(match) + " is not null")
                        .collect(joining(" and "));
                added.add("case when " + alias + ".dq_matches = 1 then " + alias + ".dq_value::"
                        + feed.store().entity().column(column).type() + " end as " + Sql.name(column));
                added.add("coalesce(" + alias + ".dq_matches, 0) as " + feed.flag("matches", column));
                output(feed.flag("given", column), "boolean", given);
                output(feed.flag("matches", column), "bigint");
                joins.append(join(column, lookup, alias, hierarchy));
            }
        });
        step(step, added, joins.toString());
    }

    private String join(String column, Value.Lookup lookup, String alias, boolean hierarchy) {
        Entity parent = reads.catalog().stored(lookup.entity()).entity();
        List<String> by = List.copyOf(lookup.match().keySet());
        List<String> values = by.stream()
                .map(name -> {
                    Value.Plain match = requireNonNull(lookup.match().get(name));
                    return casts.comparable(
                            "m." + matched.get(match),
                            match.type(),
                            parent.column(name).type());
                })
                .toList();
        List<String> columns = Stream.concat(by.stream(), Stream.of(lookup.column()))
                .distinct()
                .toList();
        Optional<Outcome> outcome = reads.own(parent.id())
                .map(other -> new Outcome(reads, feed, column, lookup, other, hierarchy ? last : other.rows(RUN)));
        Reads.Own own = outcome.map(Outcome::own).orElse(Reads.Own.NOTHING);
        Reads.Whose whose = Reads.Whose.seenBy(feed.store().entity(), lookup.shared());
        String visible = reads.visible(parent, columns, new Reads.Wanted(by, values, last + " m"), whose, own, RUN);
        // The rows that are written and the tenant's that stay will stand side by side.
        String peers =
                outcome.filter(Outcome::meetsOtherKeys).isPresent() ? "coalesce(nullif(dq_rank, 1), 3)" : "dq_rank";
        String best = """
                select distinct on (%1$s) %1$s, %2$s, count(*) over (partition by %1$s, %4$s) as dq_matches
                from %3$s visible
                order by %1$s, dq_rank""".formatted(
                        Sql.names(by),
                        own.value() == null ? "visible." + Sql.name(lookup.column()) + " as dq_value" : "dq_value",
                        Sql.nested(visible),
                        peers);
        return "\nleft join " + Sql.nested(best) + " " + alias + " on "
                + IntStream.range(0, by.size())
                        .mapToObj(i -> alias + "." + Sql.name(by.get(i)) + " = " + values.get(i))
                        .collect(joining(" and "));
    }

    /** A key keeps the id it had. A new one's id follows from the key and the run, so a child can know it beforehand. */
    private void ids() {
        List<String> ids =
                Column.names(feed.columns().stream().filter(Column::generated).toList());
        step(
                "identified",
                ids.stream().map(this::id).toList(),
                feed.store().generated() || ids.isEmpty() ? "" : joinLive(ids));
    }

    private void keep(List<String> columns) {
        if (columns.isEmpty()) {
            return;
        }
        List<String> added = new ArrayList<>();
        columns.forEach(column -> added.add(feed.kept().value(feed, column) + " as " + feed.flag("kept", column)));
        if (!feed.kept().unstaged().isEmpty()) {
            added.add(RUN + ".mode = 'insert_only' and " + KeptValues.isLive(feed) + " as dq_skipped");
            output("dq_skipped", "boolean");
        }
        step("stored", added, joinLive(Column.names(feed.store().entity().columns())));
    }

    private String id(String column) {
        String kept = feed.store().generated() ? lastId(column) : "kept." + Sql.name(column);
        return "coalesce(\n    %s,\n    %s) as %s"
                .formatted(kept, newId(feed.store().entity(), column), Sql.name(column));
    }

    /** In a generated store, the id of the key's last version, be it live or closed, unless it has passed to another key. */
    private String lastId(String column) {
        Stored store = feed.store();
        String ofKey = Sql.and(
                "not " + RUN + ".first",
                store.of("l.", RUN + ".tenant_id"),
                Sql.equal("l", "m", store.entity().key()));
        String id = Sql.name(column);
        if (!store.history()) {
            return "(select l.%s from %s l\n     where %s)".formatted(id, store.table(), ofKey);
        }
        String holder = Sql.and("o." + id + " = l." + id, store.of("o.", "l.tenant_id"), "o.valid_to > l.valid_to");
        return """
                (select case when l.valid_to = 'infinity' or not exists (
                             select from %2$s o where %3$s offset 0) then l.%1$s end
                     from %2$s l
                     where %4$s order by l.dq_slot desc limit 1)""".formatted(id, store.table(), holder, ofKey);
    }

    /** A join to some columns of the live rows, as {@code kept}. */
    private String joinLive(List<String> columns) {
        List<String> key = feed.store().entity().key();
        String live = reads.live(
                feed.store(),
                Sql.names(
                        Stream.concat(key.stream(), columns.stream()).distinct().toList()),
                Reads.Wanted.same(key, last),
                RUN);
        String kept = "select distinct on (%s) * from %s l".formatted(Sql.names(key), Sql.nested(live));
        return "\nleft join %s kept on %s".formatted(Sql.nested(kept), Sql.equal("kept", "m", key));
    }

    /**
     * A number that the table has yet to give has a negative stand-in, by which the datasets that depend on this one are
     * validated ahead. It is never written. Each dataset counts from a start of its own.
     */
    private String newId(Entity entity, String id) {
        Column column = entity.column(id);
        String key = Sql.names("m", entity.key());
        if (column.numbered()) {
            int range = column.type().name().equals("smallint") ? Short.MAX_VALUE : Integer.MAX_VALUE;
            return "(-1 - (abs(hashtext(" + RUN + ".dataset_id::text)::bigint) + dense_rank() over (order by " + key
                    + ")) % " + range + ")::" + column.type();
        }
        return feed.names().names().dq("surrogate_fn") + "(" + RUN + ".salt, row("
                + Sql.literal(entity.id().name() + "." + id) + ", " + key + ")::text)";
    }

    private void step(String name, List<String> added, String joins) {
        if (!added.isEmpty()) {
            steps.put(
                    name, "select m.*,\n" + Sql.indent(String.join(",\n", added), 7) + "\nfrom " + last + " m" + joins);
            last = name;
        }
    }

    private void output(String name, String type) {
        output(name, type, "m." + Sql.name(name));
    }

    private void output(String name, String type, String value) {
        results.add(Sql.name(name) + " " + type);
        outputs.add(value);
    }
}
