package dev.stagecraft.plan.publish;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Model;
import dev.stagecraft.model.Publish;
import dev.stagecraft.model.Value;
import dev.stagecraft.naming.EntityNames;
import dev.stagecraft.naming.Names;
import dev.stagecraft.plan.table.Stored;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.sql.SqlName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One entity's staged rows, in the shape of one store that they feed.
 *
 * @param names the names of the entity that is staged
 */
public record Feed(EntityNames names, Publish.Target target, Stored store, KeptValues kept) {
    /** The stores that an entity's staged rows reach, in the order of writing. */
    public static List<Feed> of(Entity entity, Model model) {
        Names names = new Names(model.settings());
        return targets(entity).stream()
                .map(target -> new Feed(
                        names.of(entity), target, new Stored(names.of(model.entity(target.entity()))), KeptValues.NONE))
                .map(bare -> new Feed(bare.names, bare.target, bare.store, KeptValues.of(bare)))
                .toList();
    }

    /** Where no mapping is declared, it is by equal names and types. */
    private static List<Publish.Target> targets(Entity entity) {
        if (!entity.targets().isEmpty()) {
            return entity.targets();
        }
        Map<String, Value> values = new LinkedHashMap<>();
        entity.columns()
                .forEach(column -> Column.find(entity.staging().columns(), column.name())
                        .filter(staged -> staged.type().equals(column.type()))
                        .ifPresent(staged -> values.put(column.name(), new Value.Staged(staged))));
        return List.of(new Publish.Target(entity.id(), values, null, false, Map.of(), List.of()));
    }

    /** A dataset's staged rows, for a {@code from} clause. */
    static String staged(EntityNames names, Run run) {
        return "(" + stagedQuery(names, run) + ")";
    }

    private static String stagedQuery(EntityNames names, Run run) {
        return "select * from " + names.artefactTable() + " where dataset_id = " + run + ".batch_id";
    }

    /** Whether it feeds the staged entity's own store, and not one of {@code also}. */
    public boolean own() {
        return target.entity().equals(names.entity().id());
    }

    /** Whether a publish writes it as declared, and not by hand or not at all. */
    public boolean declared() {
        return !names.entity().targets().isEmpty();
    }

    /** The store's columns that get a value, generated ones among them. */
    public List<Column> columns() {
        return store.entity().columns().stream()
                .filter(column -> target.values().containsKey(column.name()) || (column.generated() && declared()))
                .toList();
    }

    /** Those that an insert names. */
    public List<Column> inserted() {
        return columns().stream().filter(column -> !column.numbered()).toList();
    }

    List<String> columnNames() {
        return Column.names(columns());
    }

    /** Whether its rows come from a function, where otherwise the staged rows serve as they are. */
    public boolean mapped() {
        return target.where() != null
                || !own()
                || !kept.unstaged().isEmpty()
                || !columnNames().stream().allMatch(this::asStaged);
    }

    /** Whether a column takes the staged one of the same name and type. */
    boolean asStaged(String column) {
        return target.values().get(column) instanceof Value.Staged staged
                && staged.column().name().equals(column)
                && !needsCast(column)
                && !kept.ignored().contains(column);
    }

    /** The columns that an update sets. */
    List<Column> mutable() {
        return columns().stream()
                .filter(column -> store.updatable(column.name()))
                .toList();
    }

    /** Those whose change makes an update, each with the cast that makes {@code =} exact. */
    List<String> compared() {
        return mutable().stream()
                .filter(column -> !ignores(column.name()))
                .map(column -> column.sql() + (column.type().hasExactEquality() ? "" : "::text"))
                .toList();
    }

    boolean ignores(String column) {
        Publish publish = names.entity().publish();
        return own() && publish != null && publish.ignoreChanges().contains(column);
    }

    /** What multiplies a staged row, for a {@code from} clause: {@code each} and the literal rows. */
    public List<String> multipliers() {
        List<String> from = new ArrayList<>();
        if (!target.each().isEmpty()) {
            from.add(target.each().entrySet().stream()
                    .map(each -> "unnest(" + each.getValue() + ") as " + Sql.name(each.getKey()))
                    .collect(joining(", ", "lateral (select * from ", ") each")));
        }
        if (!target.rows().isEmpty()) {
            from.add(literalRows());
        }
        return from;
    }

    private String literalRows() {
        List<Column> columns = columns().stream()
                .filter(column -> target.rows().stream().anyMatch(row -> row.containsKey(column.name())))
                .toList();
        return target.rows().stream()
                .map(row -> columns.stream().map(column -> cell(row, column)).collect(joining(", ", "(", ")")))
                .collect(joining(",\n    ", "(values\n    ", "\n) literal (" + Sql.names(Column.names(columns)) + ")"));
    }

    private static String cell(Map<String, ? extends @Nullable String> row, Column column) {
        String value =
                row.containsKey(column.name()) ? column.type().literal(row.get(column.name())) : column.defaultSql();
        return "cast(" + value + " as " + column.type() + ")";
    }

    public SqlName rowsFunction() {
        return names.stepFunction(store.entity(), "rows");
    }

    public SqlName changesFunction() {
        return names.stepFunction(store.entity(), "changes");
    }

    public SqlName missingFunction() {
        return names.stepFunction(store.entity(), "missing");
    }

    /** Its rows, for a {@code from} clause. */
    String rows(Run run) {
        return mapped() ? rowsFunction() + "(" + run.whole() + ")" : staged(names, run);
    }

    /** The query for its rows. */
    String query(Run run) {
        return mapped() ? "select * from " + rows(run) : stagedQuery(names, run);
    }

    /** The condition for a row that {@code publish.where} lets through; empty if every row is. */
    String selected() {
        return selected("");
    }

    /** The qualifier is empty, or an alias with its dot. */
    String selected(String qualifier) {
        return own() && target.where() != null ? qualifier + "dq_selected" : "";
    }

    /** The condition for a row {@code s} that is to be written. */
    String valid(Run run) {
        return Sql.and(selected("s."), "s.dq_row_id <> all (" + run.buildOmittedRowsSql() + ")");
    }

    /** The rows that are to be written, as {@code s}, for the end of a query. */
    String validRows(Run run) {
        return rows(run) + " s where " + valid(run);
    }

    /** The condition for a row whose lookup was given values, and found too few rows or too many. */
    String unresolved(String column, Value.Lookup lookup) {
        return flag("matches", column) + (lookup.optional() ? " > 1" : " <> 1");
    }

    boolean canBeNull(String column) {
        if (!target.values().containsKey(column)) {
            return Column.find(store.entity().columns(), column)
                    .filter(Column::nullable)
                    .isPresent();
        }
        return canBeAbsent(column) || needsCast(column);
    }

    /** Whether a column is given a value that can be null before any cast. */
    boolean canBeAbsent(String column) {
        Value value = target.values().get(column);
        return value instanceof Value.Staged staged
                ? staged.column().nullable()
                : value != null && !isRequiredParam(value);
    }

    private boolean isRequiredParam(Value value) {
        return value instanceof Value.Expression expression
                && requireNonNull(names.entity().publish()).params().stream()
                        .anyMatch(param -> param.required() && expression.sql().equals("params." + param.sql()));
    }

    /** Whether a column's value may not fit its type. Every value fits {@code text}. */
    boolean needsCast(String column) {
        return changesType(column)
                && !store.entity().column(column).type().toString().equals("text");
    }

    /** Whether a column's value is, or may be, of another type. */
    boolean changesType(String column) {
        return target.values().get(column) instanceof Value.Plain value
                && !store.entity().column(column).type().equals(value.type());
    }

    /** The name of a column of {@link #rows} that says something about a stored column, such as {@code dq_unfit_3}. */
    String flag(String kind, String column) {
        return "dq_" + kind + "_" + (Column.names(store.entity().columns()).indexOf(column) + 1);
    }
}
