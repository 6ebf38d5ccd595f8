package dev.stagecraft.plan.table;

import dev.stagecraft.model.Column;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.sql.SqlName;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table that Stagecraft creates; {@code storage} is its {@code with} clause, if any. */
public record TablePlan(
        SqlName name,
        @Nullable String comment,
        List<Attribute> columns,
        List<Constraint> constraints,
        String storage,
        List<Index> indexes) {

    /**
     * A column.
     *
     * @param filler what follows the type and fills the column when a row leaves it out: a default or an identity
     */
    public record Attribute(
            String name,
            String type,
            boolean notNull,
            @Nullable String filler,
            @Nullable String comment) {
        static Attribute of(Column column) {
            String filler = column.generated() ? "gen_random_uuid()" : defaultOf(column);
            return new Attribute(
                    column.name(),
                    column.type().toString(),
                    !column.nullable(),
                    filler == null ? null : "default " + filler,
                    column.description());
        }

        /** A table's definition takes operators such as {@code at time zone} only between parentheses. */
        private static @Nullable String defaultOf(Column column) {
            String sql = column.defaultSql();
            return sql != null && column.defaultValue() == null && sql.matches("(?s).*\\s.*") ? "(" + sql + ")" : sql;
        }

        public String sql() {
            return Sql.name(name);
        }

        public String definition() {
            return sql() + " " + type + (notNull ? " not null" : "") + (filler == null ? "" : " " + filler);
        }
    }

    /** A primary key, a unique list or a check. */
    public record Constraint(String name, String condition) {
        public String definition() {
            return "constraint " + Sql.name(name) + " " + condition;
        }
    }

    /** An index; {@code storage} is its {@code with} clause, if any, and {@code where} makes it partial. */
    public record Index(
            SqlName name,
            boolean unique,
            List<String> columns,
            String storage,
            @Nullable String where) {}

    /** The lines between the parentheses of {@code create table}. */
    public List<String> definitions() {
        return Stream.concat(
                        columns.stream().map(Attribute::definition),
                        constraints.stream().map(Constraint::definition))
                .toList();
    }
}
