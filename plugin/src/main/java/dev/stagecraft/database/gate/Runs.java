package dev.stagecraft.database.gate;

import dev.stagecraft.database.Session;
import dev.stagecraft.database.gate.Findings.Checked;
import dev.stagecraft.database.gate.Findings.Definition;
import dev.stagecraft.database.gate.Findings.Dependency;
import dev.stagecraft.database.gate.Findings.Finding;
import dev.stagecraft.database.gate.Findings.Origin;
import dev.stagecraft.database.gate.Findings.Point;
import dev.stagecraft.database.staging.LoadInfo;
import dev.stagecraft.naming.Names;
import dev.stagecraft.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Reads what one call has recorded, and only what a role that may validate its datasets can.
 *
 * @param asked the datasets that the call was for, in the order of publishing
 * @param rule the one rule to report; null for all
 */
record Runs(
        Session session,
        Names names,
        List<UUID> asked,
        @Nullable String rule) {
    /** The result of a validation for a refusal that no rule explains. The rules table has no row for it. */
    static final String PUBLISHABLE_RULE = "model.publishable";

    private static final int TREND_RUNS = 12;
    private static final String RAN_AT = "to_char(ran_at at time zone 'UTC', 'YYYY-MM-DD\"T\"HH24:MI:SS\"Z\"')";

    /** A dataset that was only validated alongside counts if one of its rules could not run: that stops a publish too. */
    Findings of(String call, String lastRunBefore) throws SQLException {
        List<Checked> datasets = new ArrayList<>(session.query(
                """
                select r.id, r.dataset_id, r.tenant_id, r.revision, r.dataset_code, r.artefact_type, r.staged, r.rejected,
                       %s as ran_at, r.ran_by, r.batch_id, r.load_id, s.source, e.artefact_table, e.staging_key,
                       array(select attname::text from pg_catalog.pg_attribute
                             where attrelid = e.artefact_table::regclass and attnum > 0 and not attisdropped
                               and attname not in ('dataset_id', 'tenant_id', 'dq_row_id') order by attnum) as columns
                from (select distinct on (dataset_id) * from %s where id > ? and params ->> 'dq_call' = ?
                      order by dataset_id, id desc) r
                join %s e using (artefact_type) left join %s s using (batch_id, revision)
                order by array_position(?::uuid[], r.dataset_id), r.id""".formatted(RAN_AT, names.dq("validation_runs_tbl"), names.dq("entities_tbl"), names.dq("loads_tbl")),
                this::checked,
                lastRunBefore,
                call,
                Session.array(asked)));
        datasets.removeIf(dataset -> dataset.results().isEmpty()
                && (rule != null || !asked.contains(dataset.origin().dataset())));
        return new Findings(datasets, dependencies(datasets));
    }

    private Checked checked(ResultSet row) throws SQLException {
        Origin origin = new Origin(
                row.getLong("id"),
                row.getObject("dataset_id", UUID.class),
                row.getString("tenant_id"),
                row.getObject("batch_id", UUID.class),
                row.getLong("revision"),
                row.getString("artefact_table"));
        List<Finding> rules = new ArrayList<>(rules(origin, row.getString("artefact_type")));
        long unreported = rules.stream()
                .filter(found -> found.ran() && !isWanted(origin, found))
                .count();
        if (unreported > 0) {
            rules.removeIf(found -> !found.ran() || !isWanted(origin, found));
        }
        List<String> columns = Session.texts(row.getArray("columns"));
        String key = ", " + row.getString("staging_key") + ", ";
        return new Checked(
                row.getString("dataset_code"),
                origin,
                LoadInfo.from(row),
                row.getLong("staged"),
                row.getLong("rejected"),
                row.getString("ran_at"),
                row.getString("ran_by"),
                unreported,
                columns,
                columns.stream()
                        .filter(column -> key.contains(", " + Sql.name(column) + ", "))
                        .toList(),
                rules);
    }

    private boolean isWanted(Origin origin, Finding found) {
        return (rule == null || found.name().equals(rule))
                && (asked.contains(origin.dataset()) || found.status().equals("error"));
    }

    /** Those that ran, and those that are switched off. */
    private List<Finding> rules(Origin origin, String artefactType) throws SQLException {
        Map<String, List<Point>> trends = trends(origin);
        return session.query(
                """
                select rule, coalesce(r.description, 'the database accepts the publish') as description, r.column_name, r.note,
                       coalesce(x.severity, r.severity) as ran_as, coalesce(x.status, 'off') as status,
                       x.evaluated, x.failed, x.observed, x.blocks, coalesce(r.kind, 'publish') as kind,
                       r.sql, r.applies, r.passes, r.source,
                       coalesce(r.uncertain_above, '0') as uncertain_above, coalesce(r.failed_above, '0') as failed_above
                from (select * from %s where artefact_type = ?) r
                full join (select * from %s where run_id = ? offset 0) x using (rule)
                where x.status is not null and (r.rule is not null or rule = '%s') or not r.enabled
                order by r.position""".formatted(names.dq("validation_rules_tbl"), names.dq("validation_results_tbl"), PUBLISHABLE_RULE),
                row -> new Finding(
                        row.getString("rule"),
                        row.getString("description"),
                        row.getString("column_name"),
                        row.getString("note"),
                        row.getString("ran_as"),
                        row.getString("status"),
                        row.getLong("evaluated"),
                        row.getLong("failed"),
                        row.getString("observed"),
                        row.getBoolean("blocks"),
                        new Definition(
                                row.getString("kind"),
                                code(row, "sql"),
                                code(row, "applies"),
                                code(row, "passes"),
                                code(row, "source"),
                                row.getString("uncertain_above"),
                                row.getString("failed_above")),
                        trends.getOrDefault(row.getString("rule"), List.of())),
                artefactType,
                origin.run());
    }

    /** A rule's SQL, without the indent that it has in its generated file. */
    private static @Nullable String code(ResultSet row, String column) throws SQLException {
        String sql = row.getString(column);
        return sql == null ? null : sql.stripTrailing().stripIndent().strip();
    }

    /** Validating a bundle may run a dataset again with a relative, so only the last run of each call counts. */
    private Map<String, List<Point>> trends(Origin origin) throws SQLException {
        Map<String, List<Point>> trends = new HashMap<>();
        session.each(
                """
                select x.rule, %s, x.status, x.evaluated, x.failed
                from (select max(id) as id, max(ran_at) as ran_at
                      from (select id, ran_at, coalesce(params ->> 'dq_call', id::text) as call
                            from %s where dataset_id = ? and tenant_id = ? and id <= ? order by id desc limit 1000) r
                      group by call order by 1 desc limit %s) r,
                     lateral (select * from %s where run_id = r.id offset 0) x
                order by r.id""".formatted(RAN_AT, names.dq("validation_runs_tbl"), TREND_RUNS, names.dq("validation_results_tbl")),
                row -> trends.computeIfAbsent(row.getString(1), rule -> new ArrayList<>())
                        .add(new Point(row.getString(2), row.getString(3), row.getLong(4), row.getLong(5))),
                origin.dataset(),
                origin.tenant(),
                origin.run());
        return trends;
    }

    private List<Dependency> dependencies(List<Checked> datasets) throws SQLException {
        return session.query(
                """
                with recursive needed (id) as (
                    select unnest(?::uuid[])
                    union
                    select d.dependency_id from needed n join %1$s d on d.dataset_id = n.id)
                select a.code, b.code
                from needed n join %1$s d on d.dataset_id = n.id join %2$s a on a.id = n.id join %2$s b on b.id = d.dependency_id
                order by a.code collate "C", b.code collate "C\"""".formatted(names.dq("known_dependencies_vw"), names.dq("known_datasets_vw")),
                row -> new Dependency(row.getString(1), row.getString(2)),
                Session.array(datasets.stream()
                        .map(dataset -> dataset.origin().dataset())
                        .toList()));
    }
}
