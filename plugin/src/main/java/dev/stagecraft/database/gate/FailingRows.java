package dev.stagecraft.database.gate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.database.Session;
import dev.stagecraft.database.gate.Findings.Checked;
import dev.stagecraft.database.gate.Findings.FailingRow;
import dev.stagecraft.database.gate.Findings.Finding;
import dev.stagecraft.database.gate.Findings.Origin;
import dev.stagecraft.naming.Names;
import dev.stagecraft.sql.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The staged rows that broke rules. */
public record FailingRows(Session session, Names names) {
    /**
     * Streams those that broke any of a dataset's reported rules, in the order of their lines.
     *
     * @return false if the dataset was restaged or validated again since, so that this run's rows are gone
     */
    public boolean stream(Checked dataset, Consumer<FailingRow> sink) throws SQLException {
        Origin origin = dataset.origin();
        List<Finding> rules =
                dataset.rules().stream().filter(rule -> rule.failed() > 0).toList();
        return session.snapshot(() -> {
            // Before any other relation, in the order in which create.sql locks them.
            session.execute("set local jit = off; select from " + names.dq("known_datasets_vw") + " limit 0");
            boolean superseded = session.hasRows("%s where dataset_id = '%s' and tenant_id = '%s' and id > %s"
                            .formatted(
                                    names.dq("validation_runs_tbl"), origin.dataset(), origin.tenant(), origin.run()))
                    || (dataset.load().id() != null
                            && !session.hasRows("%s where batch_id = '%s' and revision = %s"
                                    .formatted(names.dq("loads_tbl"), origin.batch(), origin.revision())));
            if (!superseded && !rules.isEmpty()) {
                stream(dataset, rules, sink);
            }
            return !superseded;
        });
    }

    private void stream(Checked dataset, List<Finding> rules, Consumer<FailingRow> sink) throws SQLException {
        Origin origin = dataset.origin();
        // Freshly staged rows have no statistics, and no index has their dq_row_id: a nested loop would take hours.
        session.execute("set local enable_nestloop = off; set local work_mem = '64MB'");
        // The values become text after the sort, which so has less to move and ends sooner.
        session.stream(
                """
                select dq_row_id, dq_broken_rules%s
                from (select *
                      from (select dq_row_id, string_agg(n::text, ',') as dq_broken_rules
                            from %s join unnest(array[%s]) with ordinality r (rule, n) using (rule)
                            where dataset_id = '%s' and tenant_id = '%s' group by 1) f
                      left join (select * from %s where dataset_id = '%s') a using (dq_row_id)
                      order by 1) sorted
                order by 1""".formatted(
                        dataset.columns().stream()
                                .map(column -> ", " + Sql.name(column) + "::text")
                                .collect(joining()),
                        names.dq("validation_failures_vw"),
                        rules.stream().map(rule -> Sql.literal(rule.name())).collect(joining(", ")),
                        origin.dataset(),
                        origin.tenant(),
                        origin.table(),
                        origin.batch()),
                row -> sink.accept(new FailingRow(
                        Long.parseLong(requireNonNull(row.get(0))),
                        numbered(rules, requireNonNull(row.get(1))),
                        new ArrayList<@Nullable String>(row.subList(2, row.size())))));
    }

    /** The rules whose numbers have commas between them, in the model's order. */
    private static List<Finding> numbered(List<Finding> rules, String numbers) {
        BitSet chosen = new BitSet();
        for (String number : StringUtils.split(numbers, ',')) {
            chosen.set(Integer.parseInt(number) - 1);
        }
        List<Finding> found = new ArrayList<>();
        for (int i = chosen.nextSetBit(0); i >= 0; i = chosen.nextSetBit(i + 1)) {
            found.add(rules.get(i));
        }
        return found;
    }
}
