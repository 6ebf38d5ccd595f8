package dev.stagecraft.plan.table;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Reference;
import dev.stagecraft.model.Store;
import dev.stagecraft.naming.EntityNames;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.sql.SqlName;
import dev.stagecraft.sql.SqlType;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An entity's store, as the SQL that reads it sees it. */
public record Stored(EntityNames names) {
    /** A date or timestamp literal with no offset, with or without its type. */
    private static final Pattern LOCAL_LITERAL =
            Pattern.compile("(?i)[a-z ]*'(\\d{4}-\\d\\d-\\d\\d(?:[ T][\\d:.]+)?)'(?:::[a-z ]+)?");

    private static final Pattern CONSTANT = Pattern.compile("(?i)null|[a-z ]*'[^']*'(?:::[a-z ]+)?");

    public Entity entity() {
        return names.entity();
    }

    public SqlName table() {
        return names.store();
    }

    public Store.@Nullable Existing existing() {
        return entity().store() instanceof Store.Existing existing ? existing : null;
    }

    public boolean generated() {
        return entity().store() instanceof Store.Generated;
    }

    public boolean terminal() {
        return entity().store() instanceof Store.Terminal;
    }

    /** The table's name, with its schema only if that is not the configured one. */
    public String shortName() {
        return table().schema().equals(names.names().settings().schema()) ? table().name() : table().toString();
    }

    /** The columns that an existing table must have beside the entity's. */
    public List<String> bookkeeping() {
        Store.Existing existing = requireNonNull(existing());
        Set<String> columns = new LinkedHashSet<>(existing.audit().keySet());
        if (tenant()) {
            columns.add("tenant_id");
        }
        if (history()) {
            columns.addAll(
                    existing.version()
                            ? List.of("version", "valid_from", "valid_to")
                            : List.of("valid_from", "valid_to"));
        }
        Column.names(entity().columns()).forEach(columns::remove);
        return List.copyOf(columns);
    }

    public boolean tenant() {
        return entity().tenant() && !terminal();
    }

    public boolean history() {
        return entity().history() && !terminal();
    }

    /** The {@code time_zone} of an existing table; null if the model declares none. */
    public @Nullable String getTimeZone() {
        return entity().store() instanceof Store.Existing existing ? existing.timeZone() : null;
    }

    /**
     * The SQL value of a live row's {@code valid_to}. A literal with no offset gets the table's time zone and loses its
     * type: a {@code timestamptz} column then applies the zone, and a {@code timestamp} column ignores it.
     */
    public String openEnd() {
        String openEnd = entity().store() instanceof Store.Existing existing ? existing.openEnd() : "'infinity'";
        Matcher literal = LOCAL_LITERAL.matcher(openEnd);
        return getTimeZone() != null && literal.matches()
                ? Sql.literal(literal.group(1) + " " + getTimeZone())
                : openEnd;
    }

    /** Whether the open end is an expression, such as a function call, whose value can depend on the session's time zone. */
    public boolean hasComputedOpenEnd() {
        return history() && !CONSTANT.matcher(openEnd()).matches();
    }

    /** The condition for a live row; empty if every row is. The qualifier is empty, or an alias with its dot. */
    public String live(String qualifier) {
        return history() ? qualifier + isOpen(openEnd()) : "";
    }

    /** Whether these columns lead the key, so that the key's own index finds rows by them. */
    public boolean leadsKey(List<String> columns) {
        return columns.size() <= entity().key().size()
                && columns.containsAll(entity().key().subList(0, columns.size()));
    }

    /** Whether an index passes by other tenants' rows and history, when live rows are looked for by these columns. */
    public boolean indexesLiveRows(List<String> by) {
        return generated() && (history() ? leadsKey(by) : tenant());
    }

    /**
     * The condition for a live row that is looked for by these columns. With no statistics the planner takes the key's
     * index of live rows to hold one row a tenant, and would use it for any column; {@code >=} rules that index out.
     */
    public String live(String qualifier, List<String> by) {
        return generated() && history() && !leadsKey(by) ? qualifier + "valid_to >= 'infinity'" : live(qualifier);
    }

    /**
     * The query for some columns of the tenants' live rows in a table with no model. Where the table has no
     * {@code tenant_id} or {@code valid_to}, the name falls to {@code absent}, and every row counts.
     */
    public static String liveRows(Reference.OfTable table, List<String> columns, List<String> tenants) {
        String openEnd = table.openEnd();
        return "select t.* from (select " + tenants.get(0) + " as tenant_id"
                + (openEnd == null ? "" : ", (" + openEnd + ")::timestamptz as valid_to") + ") absent, lateral "
                + Sql.nested("select " + Sql.names("t", columns) + " from " + table.table() + " t\nwhere "
                        + Sql.and(
                                "tenant_id in (" + String.join(", ", tenants) + ")",
                                openEnd == null ? "" : isOpen(openEnd)))
                + " t";
    }

    private static String isOpen(String openEnd) {
        return openEnd.equalsIgnoreCase("null") ? "valid_to is null" : "valid_to = " + openEnd;
    }

    /** The condition for a row of a tenant; empty if rows have none. */
    public String of(String qualifier, String tenantId) {
        return tenant() ? qualifier + "tenant_id = " + tenantId : "";
    }

    /** Whether its key surely joins by hash. Some types, such as {@code money}, can only be sorted. */
    public boolean hashesKey() {
        return entity().key().stream()
                .allMatch(name -> entity().column(name).type().element().family() != SqlType.Family.OTHER);
    }

    /** Whether an update sets a column. It sets a key's only where equal values can differ, as 1.0 and 1.00 do. */
    public boolean updatable(String name) {
        Column column = entity().column(name);
        return !column.generated()
                && !(entity().key().contains(name) && column.type().hasExactEquality());
    }

    /** A row with what it takes to find that very version of it again. */
    public String placed() {
        return generated() ? "ctid, xmin, *" : "ctid, xmin, tableoid, *";
    }

    /** The condition that the row {@code l} is the very version that the change {@code c} was found for. */
    public String sameRow() {
        return "l.ctid = c.dq_row and l.xmin = c.dq_xmin" + (generated() ? "" : " and l.tableoid = c.dq_table");
    }

    /** SQL for the dataset that last wrote the live row {@code l}; null if none did. */
    public String owner(String run) {
        return generated() ? "l.dq_dataset_id" : ledger().owner(run);
    }

    /** For an existing table. */
    public Ledger ledger() {
        return new Ledger(this);
    }
}
