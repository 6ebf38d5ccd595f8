package dev.stagecraft.database.staging;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.database.Session;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Model;
import dev.stagecraft.naming.Names;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.sql.SqlType.Family;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What a dataset's staged rows look like, column by column. */
public record Profile(Entity entity, LoadInfo load, long rows, List<OfColumn> columns) {
    private static final int FEW = 12;

    /** Shapes that text often has, the narrowest first. */
    private static final List<String> PATTERNS = List.of(
            "^[0-9]+$",
            "^[A-Z]+$",
            "^[A-Z]+[0-9]+$",
            "^[A-Z]+-[0-9]+$",
            "^[0-9]{4}-[0-9]{2}-[0-9]{2}$",
            "^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$",
            "^[A-Z0-9]+$",
            "^[^@ ]+@[^@ ]+[.][^@ ]+$",
            "^https?://[^ ]+$");

    /**
     * One column's values, nulls aside.
     *
     * @param min the least number, date or time stamp; for text, the least length
     * @param values every different value of a text column that has few; else none
     * @param pattern a common shape that all of a text column's values have
     */
    public record OfColumn(
            Column column,
            long present,
            long distinct,
            @Nullable String min,
            @Nullable String max,
            List<String> values,
            @Nullable String pattern) {}

    /** Profiles the rows that a call for {@code tenant} would read: its own load, or else the shared rows. */
    public static Profile of(Session session, Model model, String dataset, UUID tenant) throws SQLException {
        Names names = new Names(model.settings());
        return session.snapshot(() -> {
            Staged found = Staged.find(session, model, dataset);
            Entity entity = found.entity();
            Map.Entry<String, LoadInfo> batch = session.query(
                            """
                            select d.id as dataset_id, coalesce(batch_id, d.id) as batch_id, load_id, source
                            from (values (?::uuid)) d (id)
                            left join %s l on l.dataset_id = d.id and (tenant_id is null or tenant_id = %s(d.id, ?))
                            order by tenant_id nulls last limit 1""".formatted(names.dq("loads_tbl"), names.dq("get_load_tenant_fn")),
                            row -> Map.entry(row.getString("batch_id"), LoadInfo.from(row)),
                            found.dataset(),
                            tenant)
                    .getFirst();
            String staged = found.table() + " where dataset_id = '" + batch.getKey() + "'";
            List<OfColumn> columns = new ArrayList<>();
            for (Column column : entity.staging().columns()) {
                columns.add(session.query(query(column, staged), row -> read(column, row))
                        .get(0));
            }
            return new Profile(
                    entity,
                    batch.getValue(),
                    Long.parseLong(
                            session.execute("select count(*) from " + staged).get(0)),
                    columns);
        });
    }

    private static String query(Column column, String staged) {
        Family family = column.type().family();
        boolean ranged = column.type().isNumber()
                || Set.of(Family.DATE, Family.TIMESTAMP, Family.TIMESTAMPTZ).contains(family);
        String pattern = PATTERNS.stream()
                .map(Sql::literal)
                .map(shape -> "when bool_and(t ~ " + shape + ") then " + shape)
                .collect(joining(" ", "case ", " end"));
        return """
                with seen as (select %s as v, count(*) as n from %s and %s is not null group by 1)
                select coalesce(sum(n), 0), count(*), to_jsonb(min(m)) #>> '{}', to_jsonb(max(m)) #>> '{}',
                       array(select v::text collate "C" from seen order by 1 limit %d), %s
                from (select n, v::text as t, %s as m from seen) s""".formatted(
                        column.sql() + (ranged ? "" : "::text"),
                        staged,
                        column.sql(),
                        FEW,
                        family == Family.TEXT ? pattern : "null",
                        ranged ? "v" : family == Family.TEXT ? "length(v)" : "null::integer");
    }

    private static OfColumn read(Column column, ResultSet row) throws SQLException {
        boolean listed = column.type().family() == Family.TEXT && row.getLong(2) <= FEW;
        return new OfColumn(
                column,
                row.getLong(1),
                row.getLong(2),
                row.getString(3),
                row.getString(4),
                listed ? Session.texts(row.getArray(5)) : List.of(),
                row.getString(6));
    }
}
