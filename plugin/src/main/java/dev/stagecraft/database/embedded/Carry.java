package dev.stagecraft.database.embedded;

import dev.stagecraft.database.ServerError;
import dev.stagecraft.database.Session;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Dataset;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Model;
import dev.stagecraft.naming.Names;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.sql.SqlName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Copies the rows of an embedded database into its successor, whose tables may differ. */
record Carry(Session from, Session to, Model model, Renames renames) {
    private static final String OURS = " not in ('pg_catalog', 'information_schema')";

    /** Returns a sentence for all that is left behind. */
    List<String> all() throws SQLException {
        List<String> losses = new ArrayList<>();
        Names names = new Names(model.settings());
        Map<SqlName, List<Column>> modelled = modelled(names);
        // Rows arrive as they are: no trigger versions them again, and tables may come in any order.
        to.execute("set session_replication_role = replica");
        // Outside a transaction, a session has the JVM's time zone.
        from.execute("set time zone 'UTC'");
        to.execute("set time zone 'UTC'");
        Map<SqlName, Map<String, String>> before = tables(from);
        Map<SqlName, String> lost = new LinkedHashMap<>();
        Map<SqlName, Map<String, String>> after = tables(to);
        Map<SqlName, SqlName> renamed = new HashMap<>(renames.tables());
        renamed.entrySet()
                .removeIf(table -> before.containsKey(table.getKey())
                        || !after.containsKey(table.getKey())
                        || after.containsKey(table.getValue()));
        for (SqlName table : before.keySet()) {
            if (!after.containsKey(table) && !renamed.containsValue(table) && from.hasRows(table.toString())) {
                lost.put(table, "no model has this table any more");
            }
        }
        for (Map.Entry<SqlName, Map<String, String>> entry : after.entrySet()) {
            SqlName table = entry.getKey();
            SqlName origin = renamed.getOrDefault(table, table);
            Map<String, String> old = before.get(origin);
            if (old == null || !from.hasRows(origin.toString())) {
                continue;
            }
            // What the scripts have filled is newer than what was there, unless it is the user's data.
            if (modelled.containsKey(table) || !to.hasRows(table.toString())) {
                try {
                    losses.addAll(to.transaction(() -> new Transfer(from, origin, to, table)
                            .run(old, entry.getValue(), modelled.getOrDefault(table, List.of()))));
                } catch (SQLException e) {
                    lost.put(table, new ServerError(e).toString());
                }
            } else if (!table.name().startsWith(names.prefix() + "dq_")
                    && !digest(from, table).equals(digest(to, table))) {
                lost.put(table, "it has those of the setup script instead");
            }
        }
        sequences();
        to.execute("reset session_replication_role");
        retype(names);
        for (Entity entity : model.staged()) {
            SqlName table = names.of(entity).artefactTable();
            if (lost.containsKey(table) || !before.containsKey(renamed.getOrDefault(table, table))) {
                reseed(names, entity);
            }
        }
        lost.forEach((table, reason) -> losses.add(gone("The rows of " + table, reason)));
        if (before.containsKey(names.dq("rule_records_tbl"))) {
            losses.addAll(overrides(names.dq("rule_records_tbl")));
        }
        return losses;
    }

    /** The tables that hold the user's data, with the models' columns. */
    private Map<SqlName, List<Column>> modelled(Names names) {
        Map<SqlName, List<Column>> modelled = new HashMap<>();
        for (Entity entity : model.entities().values()) {
            modelled.put(names.of(entity).store(), entity.columns());
            modelled.put(names.of(entity).ledger(), entity.columns());
        }
        for (Entity entity : model.staged()) {
            modelled.put(names.of(entity).artefactTable(), entity.staging().columns());
        }
        return modelled;
    }

    static String gone(String what, String reason) {
        return what + " are gone from the embedded database: " + reason;
    }

    /** Moves datasets and results to the new code of their artefact type, unless another entity has taken the old one. */
    private void retype(Names names) throws SQLException {
        Map<String, String> types = new TreeMap<>(renames.types());
        model.staged().forEach(entity -> types.remove(names.of(entity).artefactType()));
        types.values()
                .retainAll(model.staged().stream()
                        .map(entity -> names.of(entity).artefactType())
                        .toList());
        for (Map.Entry<String, String> type : types.entrySet()) {
            to.execute("call " + names.dq("rename_pr") + "(" + Sql.literal(type.getKey()) + ", "
                    + Sql.literal(type.getValue()) + ", '')");
        }
    }

    private List<String> overrides(SqlName rules) throws SQLException {
        List<String> losses = new ArrayList<>();
        from.each(
                "select enabled_override, severity_override, artefact_type, rule from " + rules
                        + " where num_nonnulls(enabled_override, severity_override) > 0 order by 3, 4",
                row -> {
                    List<Integer> found = to.query(
                            "update " + rules
                                    + " set enabled_override = ?, severity_override = ? where artefact_type = ? and rule = ? returning 1",
                            updated -> 1,
                            row.getString(1),
                            row.getString(2),
                            renames.types().getOrDefault(row.getString(3), row.getString(3)),
                            row.getString(4));
                    if (found.isEmpty()) {
                        losses.add(gone(
                                "The overrides of " + row.getString(4),
                                row.getString(3) + " has no such rule any more"));
                    }
                });
        return losses;
    }

    /** Each table's columns with their types. */
    private static Map<SqlName, Map<String, String>> tables(Session session) throws SQLException {
        Map<SqlName, Map<String, String>> tables = new LinkedHashMap<>();
        session.each(
                "select nspname, relname, attname, format_type(atttypid, atttypmod) from pg_class c"
                        + " join pg_namespace n on n.oid = relnamespace join pg_attribute on attrelid = c.oid"
                        + " where relkind in ('r', 'p') and not relispartition and attnum > 0 and not attisdropped"
                        + " and attgenerated = '' and nspname" + OURS + " order by 1, 2, attnum",
                row -> tables.computeIfAbsent(
                                new SqlName(row.getString(1), row.getString(2)), name -> new LinkedHashMap<>())
                        .put(row.getString(3), row.getString(4)));
        return tables;
    }

    private static List<String> digest(Session session, SqlName table) throws SQLException {
        return session.execute("select sum(hashtextextended(row(t.*)::text, 0)) from " + table + " t");
    }

    private void sequences() throws SQLException {
        from.each(
                "select format('%I.%I', schemaname, sequencename), last_value from pg_sequences where last_value is not null",
                row -> to.each("select setval(to_regclass(?), ?)", _ -> {}, row.getString(1), row.getLong(2)));
    }

    /** Lets the seed scripts run again for an entity whose staged rows are gone. */
    private void reseed(Names names, Entity entity) throws SQLException {
        for (Dataset dataset : model.datasets()) {
            if (dataset.entity().equals(entity.id())) {
                to.execute("update " + names.dq("loads_tbl") + " set seed_hash = null where dataset_id = "
                        + names.dq("dataset_id_fn") + "(" + Sql.literal(dataset.code()) + ")");
            }
        }
    }
}
