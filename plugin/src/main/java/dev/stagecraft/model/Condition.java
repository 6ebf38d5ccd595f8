package dev.stagecraft.model;

import dev.stagecraft.expression.SqlText;
import java.util.List;
import java.util.Set;

/**
 * A condition on one staged row.
 *
 * @param written as its author would recognise it, for descriptions
 * @param reads the columns that it mentions
 */
public record Condition(String written, String sql, List<Column> reads) {
    /** SQL that needs no parsing, over some of these columns. */
    public static Condition of(String sql, List<Column> columns) {
        Set<String> names = SqlText.names(sql);
        return new Condition(
                sql,
                sql,
                columns.stream().filter(column -> names.contains(column.name())).toList());
    }
}
