package dev.stagecraft.database.gate;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.database.ServerError;
import dev.stagecraft.database.Session;
import dev.stagecraft.database.gate.Outcome.Change;
import java.sql.SQLException;
import java.util.List;

/** The samples of a dry run's changes, which the server sends as notices. */
final class SampleChanges {
    private static final String SAMPLE = "SC100";

    private SampleChanges() {}

    /**
     * Those of the session's latest call. The server takes them apart, so that values read as they do in SQL. Ids come
     * last in a row, since a long row is cut.
     */
    static List<Change> of(Session session) throws SQLException {
        String samples = session.notices().stream()
                .filter(notice -> SAMPLE.equals(notice.getSQLState()))
                .map(notice -> new ServerError(notice).detail())
                .collect(joining(",", "[", "]"));
        return session.query(
                """
                select s."table", s.action, s.key, c.*
                from rows from (jsonb_to_recordset(?) as ("table" text, action text, key text, old jsonb, new jsonb))
                    with ordinality s,
                lateral (
                    select n.key, coalesce(s.old ->> n.key, 'null'), coalesce(n.value, 'null')
                    from jsonb_each_text(case when s.action = 'updated' then s.new end) n
                    where s.old ->> n.key is distinct from n.value
                    union all
                    select null, max(cells) filter (where s.action = 'deleted'), max(cells) filter (where s.action = 'inserted')
                    from (select string_agg(v.key || '=' || v.value, ', ' order by v.value ~ '^[0-9a-f-]{36}$', length(v.key), v.key) as cells
                          from jsonb_each_text(case s.action when 'deleted' then s.old when 'inserted' then s.new end) v) r
                    having s.action <> 'updated') c
                order by s.ordinality, 4""",
                row -> new Change(
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        row.getString(4),
                        row.getString(5),
                        row.getString(6)),
                samples);
    }
}
