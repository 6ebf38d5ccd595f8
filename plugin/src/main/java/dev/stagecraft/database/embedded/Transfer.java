package dev.stagecraft.database.embedded;

import dev.stagecraft.database.Session;
import dev.stagecraft.model.Column;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.sql.SqlName;
import dev.stagecraft.sql.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyOut;

/**
 * Copies one table's rows into its successor in another database. No value is altered to fit.
 *
 * @param origin the table's name in the old database
 */
record Transfer(Session from, SqlName origin, Session to, SqlName table) {
    /**
     * Returns a sentence for each column whose values have no place any more.
     *
     * @param old the origin's columns with their types
     * @param types the successor's
     * @param columns the model's, which tell what was renamed
     */
    List<String> run(Map<String, String> old, Map<String, String> types, List<Column> columns) throws SQLException {
        if (Stream.of("tenant_id", "valid_to")
                .anyMatch(column -> old.containsKey(column) && !types.containsKey(column))) {
            throw new SQLException("closed rows, or those of other tenants, would pass for live ones");
        }
        Map<String, String> sources = new LinkedHashMap<>();
        for (Map.Entry<String, String> column : types.entrySet()) {
            String name = column.getKey();
            String source = old.containsKey(name)
                    ? name
                    : Column.find(columns, name).map(Column::renamedFrom).orElse(name);
            String type = old.get(source);
            if (type != null) {
                requireFit(Sql.name(source), type, column.getValue());
                sources.put(name, source);
            }
        }
        copy(sources);
        if (!origin.equals(table)) {
            followSequences(sources);
        }
        List<String> losses = new ArrayList<>();
        for (String column : old.keySet()) {
            if (!sources.containsValue(column)
                    && from.hasRows(origin + " where num_nonnulls(" + Sql.name(column) + ") = 1")) {
                losses.add(Carry.gone(
                        "The values of " + table + "." + Sql.name(column),
                        "no column has that name, or is `renamed_from` it"));
            }
        }
        return losses;
    }

    /** COPY would round a number and drop a time of day in silence. */
    private void requireFit(String column, String oldType, String newType) throws SQLException {
        boolean mayAlter = !oldType.equals(newType)
                && SqlType.parse(newType)
                        .filter(type ->
                                type.element().family() != SqlType.Family.TEXT && type.family() != SqlType.Family.OTHER)
                        .isPresent();
        if (mayAlter
                && from.hasRows(origin + " where " + column + "::text::" + newType + "::" + oldType
                        + " is distinct from " + column)) {
            throw new SQLException("values of " + column + " would change as " + newType);
        }
    }

    private void copy(Map<String, String> sources) throws SQLException {
        to.execute("delete from " + table);
        CopyIn in =
                to.copy().copyIn("copy " + table + " (" + Sql.names(List.copyOf(sources.keySet())) + ") from stdin");
        CopyOut out = from.copy()
                .copyOut(
                        "copy (select " + Sql.names(List.copyOf(sources.values())) + " from " + origin + ") to stdout");
        for (byte[] row = out.readFromCopy(); row != null; row = out.readFromCopy()) {
            in.writeToCopy(row, 0, row.length);
        }
        in.endCopy();
    }

    /** A renamed table's sequences have other names too. */
    private void followSequences(Map<String, String> sources) throws SQLException {
        for (Map.Entry<String, String> column : sources.entrySet()) {
            from.each(
                    "select last_value from pg_sequences where format('%I.%I', schemaname, sequencename) = pg_get_serial_sequence(?, ?) and last_value is not null",
                    row -> to.each(
                            "select setval(pg_get_serial_sequence(?, ?), ?)",
                            _ -> {},
                            table,
                            column.getKey(),
                            row.getLong(1)),
                    origin,
                    column.getValue());
        }
    }
}
