package dev.stagecraft.model;

import dev.stagecraft.diagnostic.Position;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.sql.SqlType;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A column of a store or an artefact table, or a parameter of a publish.
 *
 * @param defaultValue the default as typed, where it is a literal
 * @param defaultSql the default as SQL, whether it was given as a literal or as an expression
 * @param generated a surrogate, made on first insert and kept across versions
 */
public record Column(
        String name,
        SqlType type,
        boolean nullable,
        @Nullable String defaultValue,
        @Nullable String defaultSql,
        boolean generated,
        @Nullable String description,
        @Nullable String renamedFrom,
        Position position) {

    /** A column that no model declares, to stand in for one. */
    public static Column of(String name, SqlType type, Position position) {
        return new Column(name, type, true, null, null, false, null, null, position);
    }

    public static Optional<Column> find(List<Column> columns, String name) {
        for (Column column : columns) {
            if (column.name.equals(name)) {
                return Optional.of(column);
            }
        }
        return Optional.empty();
    }

    public static List<String> names(List<Column> columns) {
        return columns.stream().map(Column::name).toList();
    }

    /** The name as SQL spells it. */
    public String sql() {
        return Sql.name(name);
    }

    /** Whether a row cannot be written without a value for it. */
    public boolean required() {
        return !nullable && defaultSql == null && !generated;
    }

    /** Whether it is a serial or identity column, which an existing table fills and no publish writes. */
    public boolean numbered() {
        return generated && type.family() == SqlType.Family.INTEGER;
    }

    /** SQL for a value of this column's type, with the default in place of a null. */
    public String orDefault(String value) {
        return defaultSql == null
                ? value
                : "coalesce(" + value + ", "
                        + (defaultValue == null ? "(" + defaultSql + ")::" + type.widest() : defaultSql) + ")";
    }

    public Column as(SqlType other) {
        return new Column(
                name, other, nullable, defaultValue, defaultSql, generated, description, renamedFrom, position);
    }

    public Column withDefault(String value) {
        return new Column(
                name, type, nullable, value, type.literal(value), generated, description, renamedFrom, position);
    }

    public Column asNullable() {
        return new Column(name, type, true, defaultValue, defaultSql, generated, description, renamedFrom, position);
    }

    public boolean hasComputedDefault() {
        return defaultSql != null && defaultValue == null;
    }
}
