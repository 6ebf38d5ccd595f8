package dev.stagecraft.plan.publish;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.EntityId;
import dev.stagecraft.naming.EntityNames;
import dev.stagecraft.plan.table.Stored;
import dev.stagecraft.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The SQL by which one entity's rules and publish read rows other than its staged ones, and a record of what they read. */
public final class Reads {
    private final Catalog catalog;
    private final Entity entity;
    private final List<Feed> feeds;
    private final Map<EntityId, Links.Tie> ties;
    private final Set<Probe> probes = new LinkedHashSet<>();
    private final Set<String> upstream = new TreeSet<>();
    private final Set<String> joined = new TreeSet<>();

    public Reads(Catalog catalog, Entity entity) {
        this.catalog = catalog;
        this.entity = entity;
        feeds = entity.artefact() == null ? List.of() : catalog.feedsOf(entity);
        ties = Links.ties(feeds);
    }

    /**
     * Values to find in a store.
     *
     * @param columns the store's columns
     * @param values SQL for the value of each, over {@code from}
     */
    record Wanted(List<String> columns, List<String> values, String from) {
        static Wanted same(List<String> columns, String from) {
            return new Wanted(columns, columns.stream().map(Sql::name).toList(), from);
        }
    }

    /**
     * What this publish does to a store that is read.
     *
     * @param rows the end of a query, from its {@code from} item on, for the rows that it writes; null if none is seen
     * @param value a column that is also given as {@code dq_value}, where those rows have a {@code dq_value} of their own
     * @param staying the end of a query for those of the live rows {@code l} that are seen; empty if all are
     */
    record Own(@Nullable String rows, @Nullable String value, String staying) {
        static final Own NOTHING = new Own(null, null, "");
    }

    /** The tenants whose rows are read. */
    enum Whose {
        TARGET,
        TARGET_THEN_SYSTEM,
        SYSTEM;

        /** Every tenant sees a row that has none, so no tenant's own rows may shape it. */
        static Whose seenBy(Entity child, boolean shared) {
            if (!child.tenant()) {
                return SYSTEM;
            }
            return shared ? TARGET_THEN_SYSTEM : TARGET;
        }
    }

    Entity entity() {
        return entity;
    }

    public List<Probe> probes() {
        return List.copyOf(probes);
    }

    /** The artefact types whose datasets it reads when it depends on them. */
    public List<String> upstream() {
        return List.copyOf(upstream);
    }

    /** The artefact types whose datasets it reads when either depends on the other. */
    public List<String> joined() {
        return List.copyOf(joined);
    }

    /** A query for the tenant's live rows: at least the wanted ones. */
    String live(Stored store, String outputs, Wanted wanted, Run run) {
        return rows(store, outputs, wanted, true, Whose.TARGET, run);
    }

    /** A query for the tenant's rows, closed ones too: at least the wanted ones. */
    String versions(Stored store, String outputs, Wanted wanted, Run run) {
        return rows(store, outputs, wanted, false, Whose.TARGET, run);
    }

    private String rows(Stored store, String outputs, Wanted wanted, boolean live, Whose whose, Run run) {
        UnaryOperator<String> visible =
                target -> Sql.and(store.of("", tenants(whose, target)), live ? store.live("", wanted.columns()) : "");
        String label = (whose == Whose.TARGET ? "" : whose.name().toLowerCase(Locale.ROOT) + " ")
                + store.shortName()
                + (live ? " by " : " history by ")
                + String.join(", ", wanted.columns());
        boolean indexed = live && store.indexesLiveRows(wanted.columns());
        probes.add(new Probe(label, store.table(), wanted.columns(), live, indexed ? visible.apply("$1") : null));
        String scanned = visible.apply(run + ".tenant_id");
        // The case is settled before planning. Its second branch leaves the planner nothing to choose: a tenant in a
        // subquery cannot pass for a rare one. Partitions repeat a ctid, and "is true" keeps that check from any index.
        return """
                select %1$s from %2$s
                where case when %4$s <> all (%5$s.probed) then %3$s
                    else %10$sctid = any (array(select unnest(array(
                        select ctid from %2$s l
                        where %9$s
                    )) from (select distinct %6$s from %7$s) k%8$s)) end""".formatted(
                        outputs,
                        store.table(),
                        scanned,
                        Sql.literal(label),
                        run,
                        String.join(", ", wanted.values()),
                        wanted.from(),
                        wanted.equals(Wanted.same(wanted.columns(), wanted.from()))
                                ? ""
                                : " (" + Sql.names(wanted.columns()) + ")",
                        Sql.and(visible.apply("(select " + run + ".tenant_id)"), Sql.equal("l", "k", wanted.columns())),
                        store.generated() || scanned.equals("true") ? "" : "(" + scanned + ") is true and ");
    }

    private String tenants(Whose whose, String target) {
        String system = "'" + catalog.settings().systemTenant() + "'";
        return switch (whose) {
            case TARGET -> target;
            case TARGET_THEN_SYSTEM -> "any (array[" + target + ", " + system + "])";
            case SYSTEM -> "(select " + system + "::uuid)";
        };
    }

    /**
     * A query for the rows that a reference or a lookup sees, with a {@code dq_rank} that is lower for those that count
     * first: the rows that this publish writes, valid rows that are staged upstream, the tenant's, the system tenant's.
     */
    String visible(Entity parent, List<String> columns, Wanted wanted, Whose whose, Own own, Run run) {
        Stored store = catalog.stored(parent.id());
        String names = Sql.names(columns);
        boolean mixed = whose == Whose.TARGET_THEN_SYSTEM || (whose == Whose.SYSTEM && own.rows() != null);
        String rank = (mixed && store.tenant() ? "case tenant_id when " + run + ".tenant_id then 3 else 4 end" : "3")
                + " as dq_rank, ";
        UnaryOperator<String> value =
                alias -> own.value() == null ? "" : ", " + alias + Sql.name(own.value()) + " as dq_value";
        List<String> parts = new ArrayList<>();
        parts.add(
                own.staying().isEmpty()
                        ? rows(store, rank + names + value.apply(""), wanted, true, whose, run)
                        : "select " + rank + Sql.names("l", columns) + value.apply("l.") + " from "
                                + Sql.nested(rows(store, store.placed(), wanted, true, whose, run)) + " l"
                                + own.staying());
        if (own.rows() != null) {
            boolean repeats = own(parent.id()).orElseThrow().target().distinct();
            parts.add("select " + (repeats ? "distinct " : "") + "1, " + names
                    + (own.value() == null ? "" : ", dq_value") + " from " + own.rows());
        }
        for (Feed feed : catalog.feeds(parent.id())) {
            if (feed.columnNames().containsAll(columns)) {
                String type = feed.names().artefactType();
                upstream.add(type);
                List<Column> typed = columns.stream().map(parent::column).toList();
                String source = feed.selected().isEmpty()
                        ? feed.rows(Run.PARAMETER)
                        : "(select * from " + feed.rows(Run.PARAMETER) + " s where " + feed.selected() + ")";
                parts.add("select distinct 2, *" + value.apply("") + " from "
                        + peers(run + ".upstream", type, "valid", typed, feed.mapped() ? source : null) + "\nwhere "
                        + run + ".ahead");
            }
        }
        return String.join("\nunion all\n", parts);
    }

    /** The {@code invalid} or {@code all} staged rows of an entity, in the datasets that are joined to this one, as {@code p}. */
    String family(EntityId other, Collection<String> columns, String which) {
        EntityNames names = catalog.stored(other).names();
        joined.add(names.artefactType());
        List<Column> typed = columns.stream()
                .map(name ->
                        Column.find(names.entity().staging().columns(), name).orElseThrow())
                .toList();
        return peers(Run.PARAMETER + ".joined", names.artefactType(), which, typed, null);
    }

    private String peers(
            String runs, String artefactType, String which, List<Column> columns, @Nullable String source) {
        UnaryOperator<String> typed = between -> columns.stream()
                .map(column -> column.sql() + between + column.type())
                .collect(joining(", "));
        return "%s(%s, %s, '%s', %s%s) p (%s)"
                .formatted(
                        catalog.names().dq("peers_fn"),
                        runs,
                        Sql.literal(artefactType),
                        which,
                        Sql.literal(typed.apply("::")),
                        source == null ? "" : ",\n    " + Sql.literal(source),
                        typed.apply(" "));
    }

    /** The stores that this entity's staged rows reach, in the order of writing. */
    public List<Feed> feeds() {
        return feeds;
    }

    /** How a feed's rows name the parent that they are closed with, if they have one. */
    Optional<Links.Tie> tie(Feed feed) {
        return Optional.ofNullable(ties.get(feed.target().entity()));
    }

    /** What this entity's publish writes to its own store. */
    Feed own() {
        return own(entity.id()).orElseThrow();
    }

    /** What this entity's publish writes to a store, if anything. */
    Optional<Feed> own(EntityId store) {
        return feeds.stream()
                .filter(feed -> feed.store().entity().id().equals(store))
                .findFirst();
    }

    Catalog catalog() {
        return catalog;
    }
}
