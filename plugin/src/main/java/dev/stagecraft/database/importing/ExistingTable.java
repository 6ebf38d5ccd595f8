package dev.stagecraft.database.importing;

import dev.stagecraft.database.Session;
import dev.stagecraft.sql.SqlName;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog says of a table.
 *
 * @param uniques its unique indexes on plain columns, the primary key first
 * @param versionsItself whether a trigger before each insert deals with {@code valid_to}
 * @param timeZone the time zone that the database or the server is configured for
 */
record ExistingTable(
        SqlName name,
        @Nullable String comment,
        boolean versionsItself,
        String timeZone,
        List<Attribute> attributes,
        List<Condition> uniques,
        List<Condition> checks,
        List<ForeignKey> foreignKeys) {

    /**
     * A column.
     *
     * @param counted whether a sequence fills it
     * @param computed whether an insert may not name it
     */
    record Attribute(
            String name,
            String type,
            boolean nullable,
            @Nullable String filler,
            boolean counted,
            boolean computed,
            @Nullable String comment) {}

    /** A check on some columns, or a unique index on them with its predicate, which may be empty. */
    record Condition(List<String> columns, String sql) {}

    /** A foreign key constraint, with whether its parent has a {@code valid_to} column. */
    record ForeignKey(String name, List<String> columns, SqlName parent, List<String> to, boolean parentHasPeriod) {}

    Optional<Attribute> attribute(String column) {
        return attributes.stream()
                .filter(attribute -> attribute.name.equals(column))
                .findFirst();
    }

    /** A schema's tables, less partitions and those of extensions. Types and functions come with their schema. */
    static List<ExistingTable> read(Session session, String schema) throws SQLException {
        return session.snapshot(() -> {
            session.execute("set local search_path = pg_catalog");
            String timeZone = readTimeZone(session);
            return session.query(
                    """
                    select c.oid, c.relname, obj_description(c.oid, 'pg_class'), exists (
                        select from pg_trigger t join pg_proc p on p.oid = t.tgfoid
                        where t.tgrelid = c.oid and t.tgtype & 7 = 7 and p.prosrc ~* 'valid_to')
                    from pg_class c join pg_namespace n on n.oid = c.relnamespace
                    where n.nspname = ? and c.relkind in ('r', 'p') and not c.relispartition and not exists (
                        select from pg_depend d where d.classid = c.tableoid and d.objid = c.oid and d.deptype = 'e')
                    order by c.relname""",
                    row -> new ExistingTable(
                            new SqlName(schema, row.getString(2)),
                            row.getString(3),
                            row.getBoolean(4),
                            timeZone,
                            attributes(session, row.getLong(1)),
                            uniques(session, row.getLong(1)),
                            checks(session, row.getLong(1)),
                            foreignKeys(session, row.getLong(1))),
                    schema);
        });
    }

    /** The driver overrides the server's {@code timezone}, but not {@code log_timezone}, which initdb sets alike. */
    private static String readTimeZone(Session session) throws SQLException {
        return session.query("""
                        select coalesce((
                            select split_part(setting, '=', 2) from pg_db_role_setting left join pg_database d on d.oid = setdatabase, unnest(setconfig) setting
                            where setrole = 0 and (datname = current_database()) is not false and setting ilike 'timezone=%'
                            order by setdatabase desc limit 1), current_setting('log_timezone'))""", row -> row.getString(1)).getFirst();
    }

    private static List<Attribute> attributes(Session session, long table) throws SQLException {
        return session.query(
                """
                select attname, format_type(atttypid, atttypmod), not attnotnull, filler,
                    attidentity <> '' or filler like 'nextval(%', attidentity = 'a' or attgenerated <> '',
                    col_description(attrelid, attnum)
                from pg_attribute left join pg_attrdef on (adrelid, adnum) = (attrelid, attnum),
                    pg_get_expr(adbin, adrelid, true) filler
                where attrelid = ? and attnum > 0 and not attisdropped order by attnum""",
                row -> new Attribute(
                        row.getString(1),
                        row.getString(2),
                        row.getBoolean(3),
                        row.getString(4),
                        row.getBoolean(5),
                        row.getBoolean(6),
                        row.getString(7)),
                table);
    }

    private static List<Condition> uniques(Session session, long table) throws SQLException {
        return session.query(
                "select " + namesOf("indrelid", "(indkey::int2[])[0:indnkeyatts - 1]")
                        + ", coalesce(pg_get_expr(indpred, indrelid, true), '')"
                        + " from pg_index where indrelid = ? and indisunique and indexprs is null order by not indisprimary, indnkeyatts, 1",
                row -> new Condition(Session.texts(row.getArray(1)), row.getString(2)),
                table);
    }

    private static List<Condition> checks(Session session, long table) throws SQLException {
        return session.query(
                "select " + namesOf("conrelid", "conkey") + ", pg_get_expr(conbin, conrelid, true)"
                        + " from pg_constraint where conrelid = ? and contype = 'c' order by conname",
                row -> new Condition(Session.texts(row.getArray(1)), row.getString(2)),
                table);
    }

    private static List<ForeignKey> foreignKeys(Session session, long table) throws SQLException {
        return session.query(
                "select conname, " + namesOf("conrelid", "conkey") + ", nspname, relname, "
                        + namesOf("confrelid", "confkey")
                        + ", exists (select from pg_attribute where attrelid = confrelid and attname = 'valid_to')"
                        + " from pg_constraint join pg_class c on c.oid = confrelid join pg_namespace n on n.oid = relnamespace"
                        + " where conrelid = ? and contype = 'f' and conparentid = 0 order by conname",
                row -> new ForeignKey(
                        row.getString(1),
                        Session.texts(row.getArray(2)),
                        new SqlName(row.getString(3), row.getString(4)),
                        Session.texts(row.getArray(5)),
                        row.getBoolean(6)),
                table);
    }

    private static String namesOf(String table, String numbers) {
        return "array(select attname::text from unnest(" + numbers + ") with ordinality k (number, place)"
                + " join pg_attribute on attrelid = " + table + " and attnum = k.number order by k.place)";
    }
}
