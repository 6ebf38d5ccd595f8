package dev.stagecraft.plan.scenario;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.model.Value;
import dev.stagecraft.plan.publish.Feed;
import dev.stagecraft.plan.table.Stored;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.sql.SqlType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What a database may turn out to deny a scenario, and the SQL that finds out. */
final class Obstacles {
    private final Subject subject;
    private final Samples samples;
    private final Set<Need> needs = EnumSet.noneOf(Need.class);
    private final List<String> findings = new ArrayList<>();

    Obstacles(Subject subject, Samples samples, Parents parents) {
        this.subject = subject;
        this.samples = samples;
        parents.lacking().forEach((reason, condition) -> add(Need.PUBLISH, reason, condition));
        if (!subject.byHand()) {
            findInStore();
        }
    }

    boolean mayDeny(Need need) {
        return needs.contains(need);
    }

    /** Statements to run once the sample rows and their parents are there. */
    List<String> findings() {
        return findings;
    }

    String sql() {
        if (needs.isEmpty()) {
            return "";
        }
        return "-- Why this database keeps a step from running, if it does.\ncreate temp table dq_obstacle (need text, reason text);\n"
                + Routine.of(
                        "obstacle(variadic p_needs text[])",
                        "text",
                        "(select reason from dq_obstacle where need = any ($1) limit 1)");
    }

    private void findInStore() {
        Stored store = subject.store();
        String rows = "exists (select from " + store.table() + " l where "
                + (store.tenant() ? "l.tenant_id in (pg_temp.tenant(1), pg_temp.tenant(2)) and " : "");
        if (!subject.isolated()) {
            String taken = Stream.concat(Stream.of(subject.entity().key()), subject.entity().unique().stream())
                    .filter(subject.own().target().values().keySet()::containsAll)
                    .map(columns -> new Observers(subject).sampled(columns, "pg_temp.tenant(1)"))
                    .collect(joining("\n    or "));
            add(Need.PUBLISH, store.shortName() + " holds the sample rows already", rows + "(\n    " + taken + "))");
            if (subject.publish().closesTenant() || subject.model().settings().registry() != null) {
                add(
                        Need.REPLACE,
                        "replace_all could close other rows of " + store.shortName(),
                        rows + Sql.and(store.live("l.")) + ")");
            }
        }
        if (samples.rows().containsKey(Samples.CHANGED) && !samples.changeIsSure()) {
            add(
                    Need.CHANGE,
                    "the changed sample row is stored as the first is",
                    "(select count(distinct row(" + String.join(", ", changing()) + ")::text) = 1\n    from "
                            + subject.source(subject.own(), String.join(" ", changing()))
                            + " where staged.dq_row_id in (1, 3))");
        }
    }

    /** A row that the publish itself writes is not there yet to be looked up, so what finds it stands for it. */
    private List<String> changing() {
        Feed own = subject.own();
        return own.target().values().keySet().stream()
                .filter(column -> !subject.publish().ignoreChanges().contains(column))
                .flatMap(column -> own.target().values().get(column) instanceof Value.Lookup lookup
                                && subject.writes(lookup.entity())
                        ? lookup.match().values().stream().map(match -> Subject.typed(match, SqlType.TEXT))
                        : Stream.of(subject.expected(own, column, "pg_temp.tenant(1)")))
                .toList();
    }

    private void add(Need need, String reason, String condition) {
        needs.add(need);
        findings.add(
                "insert into dq_obstacle select '" + need + "', " + Sql.literal(reason) + "\nwhere " + condition + ";");
    }
}
