package dev.stagecraft.plan.publish;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.model.Column;
import dev.stagecraft.model.Publish;
import dev.stagecraft.model.Reference;
import dev.stagecraft.model.Value;
import dev.stagecraft.plan.publish.TargetPlan.Closing;
import dev.stagecraft.plan.table.Stored;
import dev.stagecraft.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Plans which live rows of one store a publish closes, unless their key is staged. */
final class Closings {
    private static final Run RUN = Run.NAMED;

    private final Feed feed;
    private final Reads reads;
    private final Publish publish;
    private final Stored store;

    Closings(Feed feed, Reads reads) {
        this.feed = feed;
        this.reads = reads;
        publish = requireNonNull(feed.names().entity().publish());
        store = feed.store();
    }

    /** Empty for a target of {@code also} that is no child. */
    Optional<Closing> plan() {
        return feed.own() ? Optional.of(own()) : reads.tie(feed).map(this::children);
    }

    private Closing own() {
        String live = Sql.and(store.of("", RUN + ".tenant_id"), store.live(""));
        boolean counts = feed.selected().isEmpty();
        List<String> where = new ArrayList<>(List.of(counts ? live : Sql.and(RUN + ".mode = 'replace_all'", live)));
        where.addAll(replaceable(feed.rows(RUN), RUN));
        where.removeIf(String::isEmpty);
        return new Closing(
                returned(),
                store.table().toString(),
                where,
                null,
                counts ? "select count(*) from " + store.table() + Sql.where(live) : null);
    }

    /**
     * The condition for a live row {@code l} that stays; empty if every row does.
     *
     * @param missing the condition that it is the tenant's, and its key is not staged
     * @param rows the feed's rows, for a {@code from} clause
     */
    String spares(String missing, String rows) {
        if (feed.own()) {
            return "(" + Sql.and(missing, replaces(rows, RUN)) + ") is not true";
        }
        return reads.tie(feed)
                .map(tie -> "not exists "
                        + Sql.nested("select from " + Sql.nested(parents(tie)) + " p\nwhere "
                                + Sql.and(missing, RUN + ".mode <> 'insert_only'", buildNotKeptSql(RUN), tied(tie))))
                .orElse("");
    }

    /** The condition that the tenant's live row {@code l} of the entity's own store, whose key is not staged, is closed. */
    String replaces(String rows, Run run) {
        return Sql.and(run + ".mode = 'replace_all'", String.join(" and ", replaceable(rows, run)));
    }

    /** The conditions for a live row {@code l} of the entity's own store that {@code replace_all} may close. */
    private List<String> replaceable(String rows, Run run) {
        List<String> conditions = new ArrayList<>();
        if (!publish.closesTenant()) {
            conditions.add(store.owner(run.toString()) + " = " + run + ".dataset_id");
        }
        if (!publish.scope().isEmpty()) {
            conditions.add(inScope(rows, run));
        }
        conditions.add(buildNotKeptSql(run));
        return conditions;
    }

    /** The condition that no rejected row keeps the live row {@code l}. The hash is that of {@code dq_build_live_rows_sql_fn}. */
    private String buildNotKeptSql(Run run) {
        return "(%1$s.kept_rows is null or hashtextextended(row(%2$s, %3$s)::text, 0) <> all (%1$s.kept_rows))"
                .formatted(
                        run,
                        store.table().literal(),
                        Sql.names("l", store.entity().key()));
    }

    private String inScope(String rows, Run run) {
        List<Value> values = publish.scope().stream()
                .map(column -> requireNonNull(feed.target().values().get(column)))
                .toList();
        String scope = "(" + Sql.names("l", publish.scope()) + ") in ";
        if (values.stream().anyMatch(value -> value.readsStaged() || value instanceof Value.Lookup)) {
            return scope + "(select distinct " + Sql.names("s", publish.scope()) + " from " + rows + " s where "
                    + feed.valid(run) + ")";
        }
        // A scope that the parameters give holds for an empty dataset too.
        return scope
                + new Context(feed.names(), run)
                        .select(publish.scope().stream()
                                .map(column -> constant(column, run))
                                .toList());
    }

    private String constant(String column, Run run) {
        Value.Plain value = (Value.Plain) requireNonNull(feed.target().values().get(column));
        String sql = "(" + value.sql() + ")";
        if (feed.needsCast(column)) {
            return new Casts(reads.catalog().names(), run + ".careful")
                    .exact(sql, value.type(), store.entity().column(column).type());
        }
        return feed.changesType(column) ? sql + "::text" : value.sql();
    }

    /** The children of the parents that this publish writes or closes. They are closed before any parent changes. */
    private Closing children(Links.Tie tie) {
        return new Closing(
                returned(),
                Sql.nested(reads.live(
                        store, store.placed(), Reads.Wanted.same(tie.link().columns(), "parents"), RUN)),
                List.of(
                        RUN + ".mode <> 'insert_only'",
                        buildNotKeptSql(RUN),
                        "exists (select from parents p where " + tied(tie) + ")"),
                parents(tie),
                null);
    }

    /** The query for those parents, as their children name them. */
    private String parents(Links.Tie tie) {
        Feed parent = tie.parent();
        Reference link = tie.link();
        List<String> held = IntStream.range(0, link.to().size())
                .mapToObj(i -> tie.theirs(i).sql() + (tie.printed(i) ? "::text" : ""))
                .toList();
        String named = IntStream.range(0, held.size())
                .mapToObj(i ->
                        "s." + held.get(i) + " as " + Sql.name(link.columns().get(i)))
                .collect(joining(", "));
        String names = String.join(", ", held);
        List<String> parents = new ArrayList<>(List.of(
                "select %s, false as dq_closed from %s".formatted(named, parent.validRows(RUN)),
                "select %s, true from %s(%s)".formatted(names, parent.missingFunction(), RUN)));
        if (link.to().stream().anyMatch(parent.store()::updatable)) {
            // A parent that is being renamed is also known by its old name.
            List<String> key = parent.store().entity().key();
            String live = reads.live(parent.store(), "*", Reads.Wanted.same(key, parent.rows(RUN) + " s"), RUN);
            parents.add("select %s, false from %s l\nwhere exists (select from %s and %s)"
                    .formatted(names, Sql.nested(live), parent.validRows(RUN), Sql.equal("s", "l", key)));
        }
        return String.join("\nunion all\n", parents);
    }

    private String tied(Links.Tie tie) {
        return Sql.and(Sql.equal("p", "l", tie.link().columns()), goesWithParent());
    }

    /**
     * The condition for a live child {@code l} that its parent {@code p} may close. One that was added by hand, or by a
     * dataset of another entity, stays as long as its parent does.
     */
    private String goesWithParent() {
        if (publish.closesTenant()) {
            return "";
        }
        String owner = store.owner(RUN.toString());
        String ours = owner + " is not null";
        if (reads.catalog().feeds(store.entity().id()).size() > 1) {
            ours += "\n    and %s not in (select id from %s where artefact_type <> %s.artefact_type)"
                    .formatted(owner, reads.catalog().names().dq("known_datasets_vw"), RUN);
        }
        return "(p.dq_closed or " + ours + ")";
    }

    /** The key, and the columns by which the row's own children name it. */
    private List<Column> returned() {
        Stream<String> named = reads.feeds().stream()
                .flatMap(child -> reads.tie(child).stream())
                .filter(tie -> tie.parent().equals(feed))
                .flatMap(tie -> tie.link().to().stream());
        return Stream.concat(store.entity().key().stream(), named)
                .distinct()
                .map(store.entity()::column)
                .toList();
    }
}
