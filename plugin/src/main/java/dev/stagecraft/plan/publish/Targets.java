package dev.stagecraft.plan.publish;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.model.Column;
import dev.stagecraft.model.Publish;
import dev.stagecraft.model.Store;
import dev.stagecraft.model.Value;
import dev.stagecraft.plan.table.Stored;
import dev.stagecraft.sql.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Plans the changes that a publish makes to each of its stores. */
public final class Targets {
    private static final Run RUN = Run.NAMED;

    private final Feed feed;
    private final Reads reads;
    private final Stored store;
    private final List<String> key;

    public Targets(Feed feed, Reads reads) {
        this.feed = feed;
        this.reads = reads;
        store = feed.store();
        key = store.entity().key();
    }

    public TargetPlan plan() {
        Store.Existing existing = store.existing();
        Reads.Wanted wanted = Reads.Wanted.same(key, "staged");
        boolean countsVersions = existing != null && store.history() && existing.version() && !existing.triggers();
        TargetPlan.Closing closing = new Closings(feed, reads).plan().orElse(null);
        return new TargetPlan(
                feed,
                feed.mapped() ? new Mapping(feed, reads).plan() : null,
                feed.query(RUN),
                feed.valid(RUN),
                resolved(),
                reads.live(store, store.placed(), wanted, RUN),
                countsVersions ? reads.versions(store, Sql.names(key) + ", version", wanted, RUN) : null,
                feed.compared(),
                feed.mutable().stream().map(Column::sql).toList(),
                closing,
                vacated(closing != null),
                existing == null ? Map.of() : filled(existing),
                existing == null ? Map.of() : defaults(),
                existing != null && store.history() ? buildNewKeyPeriodsSql() : null,
                existing != null && !store.history() ? buildManagedKeysSql(closing != null) : null);
    }

    private String buildNewKeyPeriodsSql() {
        Reads.Wanted newKeys = Reads.Wanted.same(key, "changes where dq_action = 'inserted'");
        return reads.versions(store, Sql.names(key) + ", valid_to", newKeys, Run.PARAMETER);
    }

    /**
     * With a {@code scope}, whether a row is deleted depends on its values, so only the staged keys are certain. The live
     * row of a rejected row stays, and a column that the load lacks is not rewritten.
     */
    private String buildManagedKeysSql(boolean closes) {
        Run run = Run.PARAMETER;
        Publish publish = requireNonNull(feed.names().entity().publish());
        String tenantId = run + ".tenant_id";
        String selectKey =
                "select concat(%srow(%s)) from ".formatted(store.tenant() ? tenantId + ", " : "", Sql.names(key));
        String writtenKeys = selectKey
                + Sql.and(feed.validRows(run), run + ".mode <> 'insert_only'", run + ".absent_columns = '{}'");
        if (!closes || !publish.scope().isEmpty()) {
            return writtenKeys;
        }
        String replaceableKeys = publish.closesTenant()
                ? "select * from unnest($2) k where "
                        + (store.tenant() ? "starts_with(k, " + tenantId + "::text)" : "true")
                : selectKey + store.ledger().table() + " where "
                        + Sql.and(store.of("", tenantId), "dq_dataset_id = " + run + ".dataset_id");
        return """
                %1$s and %2$s.mode = 'replace_all'
                    and not exists (select from %3$s s where not (%4$s) is not null)
                except %5$s%3$s s
                union all %6$s""".formatted(replaceableKeys, run, feed.rows(run), Sql.names(key), selectKey, writtenKeys);
    }

    private List<String> vacated(boolean closes) {
        Set<String> named = reads.catalog().unguarded(store.entity().id());
        List<String> queries = new ArrayList<>();
        if (closes && !named.isEmpty()) {
            queries.add("select dq_row from " + feed.missingFunction() + "($1)");
        }
        if (feed.mutable().stream().map(Column::name).anyMatch(named::contains)) {
            queries.add("select dq_row from " + feed.changesFunction() + "($1) where dq_action = 'updated'");
        }
        return queries;
    }

    private List<String> resolved() {
        List<String> conditions = new ArrayList<>();
        feed.target().values().forEach((column, value) -> {
            if (value instanceof Value.Lookup lookup) {
                conditions.add("case when s.%s and s.%s and %s then %s() else true end"
                        .formatted(
                                feed.flag("given", column),
                                feed.unresolved(column, lookup),
                                feed.valid(RUN),
                                feed.names().names().dq("retry_fn")));
            }
        });
        return conditions;
    }

    private Map<String, String> filled(Store.Existing existing) {
        Context context = new Context(feed.names(), store.history() ? Run.PARAMETER : RUN);
        Map<String, String> filled = new LinkedHashMap<>();
        existing.audit().forEach((column, sql) -> {
            if (!feed.columnNames().contains(column)) {
                filled.put(
                        Sql.name(column), context.sources(List.of(sql)).isEmpty() ? sql : context.select(List.of(sql)));
            }
        });
        return filled;
    }

    private Map<String, String> defaults() {
        Map<String, String> defaults = new LinkedHashMap<>();
        for (Column column : store.entity().columns()) {
            boolean written = feed.columnNames().contains(column.name())
                    || requireNonNull(store.existing()).audit().containsKey(column.name());
            if (column.defaultSql() != null && !written) {
                defaults.put(column.sql(), column.defaultSql());
            }
        }
        return defaults;
    }
}
