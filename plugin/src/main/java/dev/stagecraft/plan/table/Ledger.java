package dev.stagecraft.plan.table;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.model.Column;
import dev.stagecraft.model.Store;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.sql.SqlName;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The record of which dataset wrote each row of an existing table. No trigger tells it of plain SQL, so it keeps a
 * mark of the row that it means: a row that was deleted and inserted again by hand is another, and no dataset's.
 */
public record Ledger(Stored store) {
    public SqlName table() {
        return store.names().ledger();
    }

    /** The columns that identify a row, here and in the store. */
    public List<String> key() {
        return Stream.concat(Stream.of("tenant_id").filter(column -> store.tenant()), store.entity().key().stream())
                .toList();
    }

    /** The column that holds the mark: the start of the version that was written, or else the row's own id. */
    public String column() {
        return store.history() ? "dq_valid_from" : "dq_id";
    }

    String type() {
        return store.history() ? "timestamptz" : "text";
    }

    /** The column of the table that gives the mark; empty if only the table itself can tell. */
    private Optional<String> marked() {
        return store.history()
                ? Optional.of("valid_from")
                : store.entity().columns().stream()
                        .filter(Column::generated)
                        .map(Column::name)
                        .findFirst();
    }

    /** SQL for the mark of the row {@code l}. */
    public String mark() {
        if (store.history() && store.getTimeZone() != null && !store.hasComputedOpenEnd()) {
            // The write runs in the table's time zone and the comparison does not, so a timestamp is marked as if in
            // UTC.
            return "to_timestamp(extract(epoch from l.valid_from))";
        }
        return marked().map(column -> "l." + Sql.name(column) + (store.history() ? "" : "::text"))
                .orElse("case when (select %1$s(%2$s)) is not null then to_jsonb(l.*) ->> (select %1$s(%2$s)) end"
                        .formatted(
                                store.names().names().dq("id_column_fn"),
                                store.table().literal()));
    }

    /** What a write must return of the row {@code l}, for its key and its mark. */
    public String returned() {
        return marked().map(column -> Sql.names("l", key()) + ", l." + Sql.name(column))
                .orElse("l.*");
    }

    /** SQL for the dataset that last wrote the live row {@code l}; null if none did. */
    String owner(String run) {
        String tenant = run + ".tenant_id";
        String same = "(g." + column() + " = " + mark() + ") is not false";
        return "(select g.dq_dataset_id from %s g\n           where %s\n             and %s)"
                .formatted(
                        table(),
                        Sql.and(
                                store.of("g.", tenant),
                                Sql.equal("g", "l", store.entity().key())),
                        store.history() ? "(" + same + " or " + unbroken(tenant) + ")" : same);
    }

    /**
     * Whether versions lead without a break from the marked one to {@code l}. A trigger may read the clock twice and so
     * leave a short gap; there, a version that starts again shows the break. One scan answers for all rows.
     */
    private String unbroken(String tenant) {
        Store.Existing existing = requireNonNull(store.existing());
        boolean numbered = existing.triggers() && existing.version();
        return """
                (%1$s) in (
                                 select %1$s from %2$s v join %3$s g on %4$s
                                 group by %1$s, g.dq_valid_from
                                 having max(v.valid_from) > g.dq_valid_from%5$s
                                    and range_agg(tstzrange(v.valid_from, v.valid_to%6$s))
                                        @> tstzrange(least(g.dq_valid_from, max(v.valid_from)), max(v.valid_from)))""".formatted(
                        Sql.names("g", store.entity().key()),
                        store.table(),
                        table(),
                        Sql.and(store.of("g.", tenant), Sql.equal("g", "v", key())),
                        numbered ? " and bool_and(v.valid_from <= g.dq_valid_from or v.version > 1)" : "",
                        numbered ? " + interval '1 second'" : "");
    }
}
