package dev.stagecraft.plan.publish;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.model.Check;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Reference;
import dev.stagecraft.plan.rules.RulePlan;
import dev.stagecraft.plan.rules.RuleSql;
import dev.stagecraft.plan.table.Stored;
import dev.stagecraft.sql.Sql;
import java.util.List;
import java.util.Optional;

/** The SQL of rules that read rows beyond the dataset's own. */
public final class Relations {
    private static final Run RUN = Run.PARAMETER;
    static final String ANY_INVALID = "($1).invalid <> '{}'";

    private final Reads reads;

    public Relations(Reads reads) {
        this.reads = reads;
    }

    /** The SQL of an author's rule across entities. */
    public RuleSql across(Check check) {
        if (check instanceof Check.References references) {
            Reference reference = references.reference();
            String applies = given(reference.columns());
            return writer(reference)
                    .map(parent -> new RuleSql(
                            RulePlan.Kind.CHAIN, applies, needs(reads.entity(), reference, parent, "left join", "")))
                    .orElseGet(() -> new RuleSql(RulePlan.Kind.ROWS, applies, unresolved(reads.own(), reference)));
        }
        Check.Family family = (Check.Family) check;
        List<String> theirs = List.copyOf(family.match().keySet());
        List<String> ours = List.copyOf(family.match().values());
        String match = Sql.equal("p", theirs, "b", ours);
        if (family.relation() == Check.Relation.HAS_CHILDREN) {
            String children = reads.family(family.entity(), theirs, "all");
            return new RuleSql(RulePlan.Kind.ROWS, given(ours), failing("not exists", children, match));
        }
        String invalid = reads.family(family.entity(), theirs, "invalid");
        String failing = failing("exists", invalid, match);
        if (!family.entity().equals(reads.entity().id())) {
            return new RuleSql(RulePlan.Kind.SPREADING, given(ours), failing);
        }
        // One parent stands for all that match alike, or a family that many rows share would give every pair of them.
        String staged = Feed.staged(reads.own().names(), RUN);
        boolean down = family.relation() == Check.Relation.PARENT_VALID;
        String pairs = "select b.dq_row_id, p.dq_row_id from %s b\njoin %s p on %s\nwhere %s"
                .formatted(
                        down ? "{batch}" : oneOfEach(ours, "{batch}"),
                        down ? oneOfEach(theirs, staged) : staged,
                        match,
                        ANY_INVALID);
        return new RuleSql(
                RulePlan.Kind.CHAIN,
                given(ours),
                "select dq_row_id, null::bigint from " + Sql.nested(failing) + " b\nunion all\n" + pairs);
    }

    private static String oneOfEach(List<String> columns, String rows) {
        return "(select distinct on (" + Sql.names(columns) + ") * from " + rows + " s)";
    }

    /** The condition that none of the columns is null. */
    static String given(List<String> columns) {
        return columns.stream().map(column -> Sql.name(column) + " is not null").collect(joining(" and "));
    }

    /** The feed by which this entity's own publish writes the rows that a reference names, if it does. */
    Optional<Feed> writer(Reference reference) {
        return reference
                .entity()
                .flatMap(reads::own)
                .filter(feed -> feed.columnNames().containsAll(reference.to()));
    }

    /** The query for the rows whose parent is nowhere to be seen. */
    String unresolved(Feed child, Reference reference) {
        Entity entity = child.store().entity();
        Optional<Feed> writer = writer(reference);
        String stored = writer.map(feed -> new InsertOnly(reads, feed, RUN).stores(reference.to()))
                .orElse("");
        Reads.Own own = writer.map(feed ->
                        new Reads.Own(feed.rows(RUN) + " s" + Sql.where(Sql.and(feed.selected(), stored)), null, ""))
                .orElse(Reads.Own.NOTHING);
        String parents = reference.parent() instanceof Reference.OfTable table
                ? inTable(entity, table, reference)
                : inStore(entity, reference, own);
        // A child that is skipped along with its parent needs none of the parent's new values.
        return failing(
                        "not exists",
                        Sql.nested(parents) + " p",
                        Sql.equal("p", reference.to(), "b", reference.columns()))
                + (stored.isEmpty() ? "" : " and " + new InsertOnly(reads, child, RUN).writes("{batch}", "b"));
    }

    /** A {@link RulePlan.Kind#CHAIN}: a row whose parent is staged with it, and is nowhere else, needs that row. */
    String needsParent(Entity child, Reference reference, Feed parent) {
        return needs(child, reference, parent, "join", RUN.buildOmittedRowsSql() + " <> '{}'");
    }

    /** A parent that several valid rows give does not depend on any one of them. */
    private String needs(Entity child, Reference reference, Feed parent, String join, String when) {
        String givers =
                "select %1$s, array_agg(dq_row_id) filter (where %2$s) as dq_rows\nfrom %3$s s%4$s group by %1$s"
                        .formatted(
                                Sql.names(reference.to()),
                                parent.valid(RUN),
                                parent.rows(RUN),
                                Sql.where(parent.selected()));
        return """
                select b.dq_row_id, s.dq_rows[1] from {batch} b
                %s %s s on %s
                where %s and not exists %s""".formatted(
                        join,
                        Sql.nested(givers),
                        Sql.equal("s", reference.to(), "b", reference.columns()),
                        Sql.and(when, "s.dq_rows[2] is null"),
                        matching(
                                Sql.nested(inStore(child, reference, Reads.Own.NOTHING)) + " p",
                                Sql.equal("p", reference.to(), "b", reference.columns())));
    }

    private static String failing(String test, String others, String match) {
        return "select b.dq_row_id from {batch} b\nwhere " + test + " " + matching(others, match);
    }

    private static String matching(String others, String match) {
        return Sql.nested("select from " + others + "\nwhere " + match);
    }

    private String inStore(Entity child, Reference reference, Reads.Own own) {
        Entity parent = reads.catalog().stored(reference.entity().orElseThrow()).entity();
        Reads.Wanted wanted = new Reads.Wanted(
                reference.to(), reference.columns().stream().map(Sql::name).toList(), "{batch} b");
        return reads.visible(parent, reference.to(), wanted, Reads.Whose.seenBy(child, reference.shared()), own, RUN);
    }

    private String inTable(Entity child, Reference.OfTable table, Reference reference) {
        String system = "'" + reads.catalog().settings().systemTenant() + "'";
        String first = child.tenant() ? "{tenant}" : system + "::uuid";
        String rows = Stored.liveRows(
                table, reference.to(), child.tenant() && reference.shared() ? List.of(first, system) : List.of(first));
        return table.declaresOpenEnd()
                ? rows
                : "%s\nwhere (select %s(%s))"
                        .formatted(
                                rows,
                                reads.catalog().names().dq("assert_no_period_fn"),
                                table.table().literal());
    }
}
