package dev.stagecraft.plan.scenario;

import dev.stagecraft.model.Column;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One value of a sample row.
 *
 * @param text the value, where it is known before the SQL runs
 */
record Cell(String sql, @Nullable String text) {
    static final Cell NULL = new Cell("null", null);

    static Cell of(Column column, @Nullable String text) {
        return new Cell(column.type().literal(text), text);
    }

    /** What a row that leaves the column out has. */
    static Cell absent(Column column) {
        return column.defaultSql() == null ? NULL : new Cell(column.defaultSql(), column.defaultValue());
    }

    boolean isNull() {
        return text == null && sql.equals(NULL.sql);
    }

    /** Whether the database may take it for one of these. */
    boolean isAmong(List<Cell> cells) {
        for (Cell other : cells) {
            if ((text != null && other.text != null)
                    ? TypeSamples.compare(text.toLowerCase(Locale.ROOT), other.text.toLowerCase(Locale.ROOT)) == 0
                    : equals(other)) {
                return true;
            }
        }
        return false;
    }
}
