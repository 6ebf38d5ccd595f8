package dev.stagecraft.plan.publish;

import dev.stagecraft.plan.table.Stored;
import dev.stagecraft.sql.Sql;
import java.util.List;

/**
 * The SQL of the rules that keep a hierarchy free of cycles.
 *
 * @param parentColumn the column by which a row refers to its parent
 * @param nodeColumn the parent's column that it refers to
 */
record CycleQueries(Reads reads, Feed feed, String parentColumn, String nodeColumn) {
    private static final Run RUN = Run.PARAMETER;

    /** The valid rows that would be their own ancestor, whether or not the invalid rows were written. */
    String buildCyclicRowsSql() {
        return """
                with recursive staged as %s, %s
                select dq_row_id from staged where valid and node in (
                    select %s(array_agg(node), array_agg(parent::text)) from (
                        select node, parent from staged where valid
                        union all
                        select * from live l where not exists (
                            select from staged s where node = l.node and (valid or s.parent is distinct from l.parent))) edges)""".formatted(
                        buildStagedEdgesSql(""),
                        buildAncestorsSql(
                                "staged s where valid and not exists (select from staged where valid and node = s.parent::text)"),
                        reads.catalog().names().dq("cyclic_fn"));
    }

    /** The valid rows that would be their own ancestor only because an invalid row keeps its live parent. */
    String buildBlockedMovesSql() {
        String liveEdges = reads.live(
                feed.store(),
                "%s::text as node, %s as live_parent".formatted(Sql.name(nodeColumn), Sql.name(parentColumn)),
                Reads.Wanted.same(List.of(nodeColumn), feed.rows(RUN) + " s"),
                RUN);
        return """
                with recursive staged as %s, edges as %s, %s
                select dq_row_id from staged where valid and node in (
                    select %s(array_agg(node), array_agg(parent::text), array_agg(live_parent::text), array_agg(valid)) from (
                        select node, parent, live_parent, valid from edges
                        union all
                        select node, parent, parent, true from live l where not exists (select from edges where node = l.node)) nodes
                    where exists (select from edges where not valid and live_parent is not null and live_parent is distinct from parent))""".formatted(
                        buildStagedEdgesSql(Relations.ANY_INVALID),
                        Sql.nested("select * from staged left join " + Sql.nested(liveEdges) + " l using (node)"),
                        buildAncestorsSql("(select parent from edges union select live_parent from edges) s\n    "
                                + "where not exists (select from edges where node = s.parent::text)"),
                        reads.catalog().names().dq("find_blocked_moves_fn"));
    }

    private String buildStagedEdgesSql(String condition) {
        String stored = new InsertOnly(reads, feed, RUN).stores(List.of(parentColumn, nodeColumn));
        return Sql.nested("select dq_row_id, %s::text as node, %s as parent, %s as valid\nfrom %s s where %s"
                .formatted(
                        Sql.name(nodeColumn),
                        Sql.name(parentColumn),
                        feed.valid(RUN),
                        feed.rows(RUN),
                        Sql.and(condition, feed.selected("s."), stored)));
    }

    /** The recursive subquery {@code live}: the live rows at and above the {@code parent} of each row of {@code seeds}. */
    private String buildAncestorsSql(String seeds) {
        Stored store = feed.store();
        return """
                live (node, parent) as (
                    select null::text, parent from %s
                    union
                    select e.parent::text, (
                        select l.%s from %s l
                        where %s limit 1)
                    from live e where e.parent is not null
                )""".formatted(
                        seeds,
                        Sql.name(parentColumn),
                        store.table(),
                        Sql.and(
                                store.of("l.", "(select {tenant})"),
                                store.live("l.", List.of(nodeColumn)),
                                "l." + Sql.name(nodeColumn) + " = e.parent"));
    }
}
