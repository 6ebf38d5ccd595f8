package dev.stagecraft.migration;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.stagecraft.model.Column;
import dev.stagecraft.plan.table.TablePlan;
import dev.stagecraft.plan.table.TablePlan.Attribute;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.sql.SqlName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A table that Stagecraft creates.
 *
 * @param columns by name
 * @param renamedFrom each column's {@code renamed_from}, so that one which is left in the model is known as spent
 * @param constraints each one's definition, by name
 * @param indexes each one's definition, by name
 */
record TableShape(
        SqlName name,
        @Nullable String comment,
        Map<String, Attribute> columns,
        Map<String, String> renamedFrom,
        Map<String, String> constraints,
        Map<String, String> indexes) {

    static TableShape of(TablePlan table, List<Column> modelled) {
        Map<String, Attribute> columns = byName(table.columns(), Attribute::name, column -> column);
        Map<String, String> renamedFrom = new TreeMap<>();
        for (Column column : modelled) {
            if (column.renamedFrom() != null && columns.containsKey(column.name())) {
                renamedFrom.put(column.name(), column.renamedFrom());
            }
        }
        return new TableShape(
                table.name(),
                table.comment(),
                columns,
                renamedFrom,
                byName(table.constraints(), TablePlan.Constraint::name, TablePlan.Constraint::condition),
                byName(table.indexes(), index -> index.name().name(), TableShape::definition));
    }

    /** A map in the order of the items. */
    static <T, V> Map<String, V> byName(List<T> items, Function<T, String> name, Function<T, V> value) {
        return items.stream().collect(toMap(name, value, (first, second) -> first, LinkedHashMap::new));
    }

    Attribute column(String column) {
        return requireNonNull(columns.get(column));
    }

    private static String definition(TablePlan.Index index) {
        return (index.unique() ? "unique (" : "(") + Sql.names(index.columns()) + ")"
                + (index.where() == null ? "" : " where " + index.where());
    }
}
