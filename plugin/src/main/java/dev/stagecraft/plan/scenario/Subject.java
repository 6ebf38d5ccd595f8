package dev.stagecraft.plan.scenario;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.expression.SqlText;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.EntityId;
import dev.stagecraft.model.Model;
import dev.stagecraft.model.Publish;
import dev.stagecraft.model.Value;
import dev.stagecraft.naming.Names;
import dev.stagecraft.plan.publish.Feed;
import dev.stagecraft.plan.table.Stored;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The entity under test, and the SQL for what its sample rows become. There, {@code staged} is a sample row. */
record Subject(Model model, Entity entity, List<Feed> feeds, Feed own) {
    static Subject of(Model model, Entity entity) {
        List<Feed> feeds = Feed.of(entity, model);
        return new Subject(
                model,
                entity,
                feeds,
                feeds.stream().filter(Feed::own).findFirst().orElseThrow());
    }

    Names names() {
        return new Names(model.settings());
    }

    Publish publish() {
        return requireNonNull(entity.publish());
    }

    Stored stored(EntityId id) {
        return new Stored(names().of(model.entity(id)));
    }

    Stored store() {
        return own.store();
    }

    boolean writes(EntityId id) {
        return feeds.stream().anyMatch(feed -> feed.target().entity().equals(id));
    }

    boolean byHand() {
        return publish().body() != null;
    }

    /** Whether the test has two tenants to publish into. */
    boolean hasTenants() {
        return entity.tenant() && !publish().systemOnly();
    }

    /** Whether its rows cannot meet any that the database holds already. */
    boolean isolated() {
        return hasTenants() && store().generated();
    }

    String systemTenant() {
        return "'" + model.settings().systemTenant() + "'::uuid";
    }

    /** The sample rows as a feed sees them, for a {@code from} clause that serves these expressions. */
    String source(Feed feed, String expressions) {
        List<String> from = new ArrayList<>(List.of("dq_sample staged"));
        from.addAll(context(expressions + " " + String.join(" ", feed.multipliers())));
        from.addAll(feed.multipliers());
        return String.join(", ", from);
    }

    /** The {@code params} and {@code dataset} that SQL reads, for a {@code from} clause. */
    static List<String> context(String sql) {
        String lower = sql.toLowerCase(Locale.ROOT);
        if (!lower.contains("params") && !lower.contains("dataset")) {
            return List.of(); // Most SQL need not be split into words.
        }
        return SqlText.qualified(sql).stream()
                .map(SqlText.Qualified::alias)
                .filter(alias -> alias.equals("params") || alias.equals("dataset"))
                .distinct()
                .map(alias -> "dq_" + alias + " " + alias)
                .toList();
    }

    /** What a stored column should hold. */
    String expected(Feed feed, String column, String tenant) {
        Value value = requireNonNull(feed.target().values().get(column));
        if (!(value instanceof Value.Lookup lookup)) {
            return typed(value, feed.store().entity().column(column).type());
        }
        Stored parent = stored(lookup.entity());
        boolean both = parent.tenant() && lookup.shared();
        String match = lookup.match().entrySet().stream()
                .map(by -> "p." + Sql.name(by.getKey()) + " = "
                        + typed(
                                by.getValue(),
                                parent.entity().column(by.getKey()).type()))
                .collect(joining(" and "));
        String visible = both ? "p.tenant_id in (" + tenant + ", " + systemTenant() + ")" : parent.of("p.", tenant);
        return "(select p." + Sql.name(lookup.column()) + " from " + parent.table() + " p\n    where "
                + Sql.and(visible, parent.live("p."), match)
                + (both ? " order by p.tenant_id <> " + tenant + " limit 1)" : ")");
    }

    /** A value that is no lookup, as the given type. */
    static String typed(Value value, SqlType type) {
        if (value instanceof Value.Staged staged) {
            return "staged." + staged.column().sql() + (staged.column().type().equals(type) ? "" : "::" + type);
        }
        Value.Expression expression = (Value.Expression) value;
        return type.equals(expression.type()) ? expression.sql() : "(" + expression.sql() + ")::" + type;
    }
}
