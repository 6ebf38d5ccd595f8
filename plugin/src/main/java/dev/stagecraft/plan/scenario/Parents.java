package dev.stagecraft.plan.scenario;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.model.Check;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.EntityId;
import dev.stagecraft.model.Reference;
import dev.stagecraft.model.Rule;
import dev.stagecraft.model.Value;
import dev.stagecraft.plan.publish.Feed;
import dev.stagecraft.plan.table.Stored;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.sql.SqlType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Plain inserts of the rows that the sample rows refer to or look up, each after its own parents. */
final class Parents {
    /** Keeps each test short, and a long chain of references from making every test long. */
    private static final int MOST = 40;

    private static final String TENANTS = "pg_temp.tenant(1), pg_temp.tenant(2)";

    /** A tenant with no rows of its own sees just those that every tenant sees. */
    private static final String NO_TENANT = "'7e570000-0000-4000-8000-000000000000'::uuid";

    private final Subject subject;
    private final List<String> statements = new ArrayList<>();
    private final Map<String, String> lacking = new LinkedHashMap<>();
    private final Set<Wanted> seen = new HashSet<>();
    private final ParentValues madeUp;

    /**
     * Rows that must be live.
     *
     * @param given SQL for some of their columns
     * @param from what that SQL reads; empty if it is constant
     * @param most how many rows it may give
     * @param system whether they belong to the system tenant, and not to each of the test's
     */
    private record Wanted(EntityId entity, Map<String, String> given, String from, int most, boolean system) {}

    Parents(Subject subject, Samples samples) {
        this.subject = subject;
        madeUp = new ParentValues(subject.model());
        for (Feed feed : subject.feeds()) {
            Map<String, Value> values = feed.target().values();
            feed.target()
                    .lookups()
                    .forEach(lookup -> need(feed, lookup.entity(), lookup.match(), Set.of(lookup.column())));
            for (Reference reference : feed.store().entity().references()) {
                Column column = feed.store().entity().column(reference.columns().get(0));
                Value value = column.defaultSql() == null || values.containsKey(column.name())
                        ? values.get(column.name())
                        : new Value.Expression(column.defaultSql(), null, List.of());
                if (value != null && !(value instanceof Value.Lookup)) {
                    refer(feed, reference, List.of(value));
                }
            }
        }
        for (Rule rule : subject.entity().rules()) {
            if (rule.check() instanceof Check.References check && samples.meet(rule)) {
                refer(
                        subject.own(),
                        check.reference(),
                        check.reference().columns().stream()
                                .<Value>map(name -> new Value.Staged(
                                        Column.find(subject.entity().staging().columns(), name)
                                                .orElseThrow()))
                                .toList());
            }
        }
    }

    List<String> statements() {
        return statements;
    }

    /** Why the test cannot run, and the condition under which that is so. */
    Map<String, String> lacking() {
        return lacking;
    }

    private void refer(Feed feed, Reference reference, List<Value> values) {
        if (reference.parent() instanceof Reference.OfTable table) {
            borrow(feed, reference, table, values.get(0));
            return;
        }
        Map<String, Value> match = new LinkedHashMap<>();
        IntStream.range(0, values.size()).forEach(i -> match.put(reference.to().get(i), values.get(i)));
        need(feed, reference.entity().orElseThrow(), match, Set.of());
    }

    /** Nothing is known of a table with no model, so the samples take the rows that it has. */
    private void borrow(Feed feed, Reference reference, Reference.OfTable table, Value value) {
        String to = Sql.name(reference.to().get(0));
        String tenant = reference.shared() || !subject.hasTenants() ? subject.systemTenant() : NO_TENANT;
        String rows =
                "select distinct * from " + Sql.nested(Stored.liveRows(table, reference.to(), List.of(tenant))) + " t";
        String sql = ((Value.Plain) value).sql();
        if (value instanceof Value.Staged staged) {
            statements.add("update dq_sample staged set " + staged.column().sql() + " = coalesce((\n"
                    + Sql.indent(rows, 4) + "\n    order by 1 offset (staged.dq_row_id = 2)::integer limit 1)::"
                    + staged.column().type() + ", " + sql + ")\nwhere "
                    + sql + " is not null and " + sql + "::text not in (select " + to + "::text from (\n"
                    + Sql.indent(rows, 4) + ") t);");
        }
        lacking.put(
                "it needs live rows of " + table.table() + " that every tenant sees",
                "exists (select from " + subject.source(feed, sql) + " where (" + sql + ")::text not in (select " + to
                        + "::text from (\n" + Sql.indent(rows, 4) + ") t) and (" + sql + ") is not null)");
    }

    private void need(Feed feed, EntityId id, Map<String, ? extends Value> match, Set<String> read) {
        if (subject.writes(id)) {
            return;
        }
        Entity parent = subject.model().entity(id);
        Map<String, String> given = new LinkedHashMap<>();
        match.forEach((column, value) ->
                given.put(column, Subject.typed(value, parent.column(column).type())));
        String from = subject.source(feed, String.join(" ", given.values()));
        insert(
                new Wanted(id, given, from, feed.multipliers().isEmpty() ? Samples.BROKEN : 16, !subject.hasTenants()),
                read);
    }

    private void insert(Wanted need, Set<String> read) {
        if (seen.size() >= MOST && !seen.contains(need)) {
            lacking.put("its sample rows need more than " + MOST + " kinds of parent rows", "true");
            return;
        }
        if (!seen.add(need)) {
            return;
        }
        Stored store = subject.stored(need.entity());
        Entity entity = store.entity();
        boolean system = need.system()
                || !store.tenant()
                || (entity.publish() != null && entity.publish().systemOnly());
        Map<String, List<String>> others = madeUp.others(entity, need.given().keySet(), read, need.most());
        for (Reference reference : entity.references()) {
            reference.entity().ifPresent(parent -> grandparent(need, reference, parent, others, system));
        }

        Map<String, String> values = new LinkedHashMap<>();
        need.given().keySet().forEach(column -> values.put(column, "needed." + Sql.name(column)));
        others.forEach((column, each) -> values.put(
                column,
                each.size() == 1
                        ? each.get(0)
                        : "(" + array(entity, column, each) + ")[dense_rank() over (order by "
                                + Sql.names("needed", List.copyOf(need.given().keySet())) + ")]"));
        ParentValues.bookkeeping(store).forEach(values::putIfAbsent);
        List<String> given = List.copyOf(need.given().keySet());
        List<String> from = new ArrayList<>(List.of("(select distinct "
                + given.stream()
                        .map(column -> need.given().get(column) + " as " + Sql.name(column))
                        .collect(joining(", "))
                + (need.from().isEmpty() ? "" : " from " + need.from()) + ") needed"));
        if (store.tenant()) {
            from.add("unnest(array[" + (system ? subject.systemTenant() : TENANTS) + "]) dq_tenant");
        }
        from.addAll(Subject.context(String.join(" ", values.values())));
        statements.add(
                "insert into %s (%s)%s\nselect %s\nfrom %s\nwhere needed is not null and not exists (\n    select from %s p where %s);"
                        .formatted(
                                store.table(),
                                Sql.names(List.copyOf(values.keySet())),
                                given.stream().map(entity::column).anyMatch(Column::numbered)
                                        ? " overriding system value"
                                        : "",
                                Sql.wrapped(List.copyOf(values.values()), 7),
                                String.join(",\n     ", from),
                                store.table(),
                                Sql.and(
                                        store.of("p.", "dq_tenant"),
                                        store.live("p."),
                                        Sql.equal("p", "needed", given))));
    }

    private void grandparent(
            Wanted need, Reference reference, EntityId parent, Map<String, List<String>> others, boolean system) {
        String column = reference.columns().get(0);
        String to = reference.to().get(0);
        SqlType type = subject.model().entity(parent).column(to).type();
        String given = need.given().get(column);
        List<String> values = others.get(column);
        if (given != null) {
            String sql = given.endsWith("::" + type) ? given : "(" + given + ")::" + type;
            insert(new Wanted(parent, Map.of(to, sql), need.from(), need.most(), system), Set.of());
        } else if (values != null && !parent.equals(need.entity())) {
            String sql = values.size() == 1
                    ? values.get(0)
                    : "unnest(" + array(subject.model().entity(need.entity()), column, values) + ")";
            insert(new Wanted(parent, Map.of(to, "(" + sql + ")::" + type), "", values.size(), system), Set.of());
        }
    }

    private static String array(Entity entity, String column, List<String> values) {
        return "array[" + String.join(", ", values) + "]::"
                + entity.column(column).type() + "[]";
    }
}
