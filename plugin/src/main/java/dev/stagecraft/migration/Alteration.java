package dev.stagecraft.migration;

import dev.stagecraft.migration.EntityShape.Role;
import dev.stagecraft.migration.TableChange.Kept;
import dev.stagecraft.model.Column;
import dev.stagecraft.naming.Names;
import dev.stagecraft.plan.table.TablePlan;
import dev.stagecraft.plan.table.TablePlan.Attribute;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.sql.SqlName;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The statements that change one table, in three steps. New indexes and comments come with the table's own file. */
final class Alteration {
    private static final Pattern UNIQUE_PER_PERIOD = Pattern.compile("unique \\((.+), valid_to\\) deferrable");

    private final TableChange change;
    private final Names names;
    private final Procedures procedures;
    private final SqlName table;
    private final Parts constraints;
    private final Parts indexes;

    Alteration(TableChange change, Names names) {
        this.change = change;
        this.names = names;
        procedures = new Procedures(names);
        table = change.now().name();
        constraints = Parts.of(change, TableShape::constraints);
        indexes = Parts.of(change, TableShape::indexes);
    }

    /** Makes room: after this step the table takes the old rows and the new ones, and has lost nothing. */
    List<String> widen() {
        List<String> sql = new ArrayList<>();
        if (change.isRenamed()) {
            sql.add("alter table " + change.old().name() + " rename to " + Sql.name(table.name()));
            if (change.role() == Role.STORE) {
                // Its component's file declares them again, and the old component's may be gone.
                sql.add("delete from " + names.dq("references_tbl") + " where child = " + table.literal()
                        + "::regclass");
            }
        }
        indexes.dropped().forEach(index -> sql.add("drop index if exists " + new SqlName(table.schema(), index)));
        indexes.renamed()
                .forEach((old, now) -> sql.add(
                        "alter index if exists " + new SqlName(table.schema(), old) + " rename to " + Sql.name(now)));
        alter(sql, constraints.dropped().stream().map(name -> "drop constraint " + Sql.name(name)));
        if (isRekeyed()) {
            sql.add(procedures.call("require_replica_identity_pr", table.literal()));
        }
        constraints.renamed().forEach((old, now) -> sql.add(rename("constraint", old, now)));
        change.old().columns().keySet().stream()
                .filter(column -> !aside(column).equals(column))
                .forEach(column -> sql.add(rename("column", column, aside(column))));
        change.kept().stream()
                .filter(Kept::isRenamed)
                .forEach(column -> sql.add(rename(
                        "column", aside(column.old().name()), column.now().name())));
        alter(
                sql,
                Stream.concat(
                        change.kept().stream()
                                .filter(column -> !column.isNarrowed())
                                .flatMap(Alteration::convert),
                        change.added().stream().map(Alteration::add)));
        require(
                sql,
                false,
                change.kept().stream()
                        .filter(column ->
                                column.old().notNull() && !column.now().notNull())
                        .map(Kept::now));
        return sql;
    }

    /** A default that is computed anew for each row would give the versions of one key different values. */
    List<String> backfill() {
        List<String> key = Stream.concat(
                        change.entity().tenant() ? Stream.of("tenant_id") : Stream.empty(),
                        change.entity().key().stream())
                .toList();
        List<String> computed = change.added().stream()
                .flatMap(column -> change.modelled(column.name()).stream())
                .filter(column -> column.generated() || (column.defaultSql() != null && column.defaultValue() == null))
                .map(Column::name)
                .toList();
        if (!change.hasHistory() || computed.isEmpty()) {
            return List.of();
        }
        return List.of("""
                update %s l set (%s) = row(%s)
                from (select distinct on (%s) * from %1$s order by %4$s, version desc) latest
                where %s and l.version < latest.version""".formatted(
                        table,
                        Sql.names(computed),
                        Sql.names("latest", computed),
                        Sql.names(key),
                        Sql.equal("l", "latest", key)));
    }

    /** Under a new key, rows of different pasts meet. Each takes its version as its slot, so that the key checks those. */
    List<String> reslot() {
        return change.hasHistory() && isRekeyed() ? List.of("update " + table + " set dq_slot = version") : List.of();
    }

    private boolean isRekeyed() {
        return constraints.added().values().stream().anyMatch(added -> added.startsWith("primary key"));
    }

    /** Takes away what the user has confirmed, once their own SQL has had the chance to read it. */
    List<String> narrow() {
        List<String> sql = new ArrayList<>();
        if (change.losesHistory()) {
            sql.add("delete from " + table + " where valid_to < 'infinity'");
        }
        alter(
                sql,
                Stream.concat(
                        change.dropped().stream().map(column -> "drop column " + Sql.name(aside(column.name()))),
                        change.kept().stream().filter(Kept::isNarrowed).flatMap(Alteration::convert)));
        if (change.old().comment() != null && change.now().comment() == null) {
            sql.add("comment on table " + table + " is null");
        }
        change.kept().stream()
                .filter(column -> column.old().comment() != null && column.now().comment() == null)
                .forEach(column -> sql.add(
                        "comment on column " + table + "." + column.now().sql() + " is null"));
        return sql;
    }

    /** Binds the rows. It comes after the seeds, which may have replaced staged rows that would not pass. */
    List<String> tighten() {
        List<String> sql = new ArrayList<>();
        Stream<Attribute> unbound = Stream.concat(
                change.kept().stream()
                        .filter(column -> !column.old().notNull() || change.losesHistory())
                        .map(Kept::now),
                change.added().stream().filter(column -> column.filler() == null));
        require(sql, true, unbound.filter(Attribute::notNull));
        List<String> actions = new ArrayList<>();
        constraints.added().forEach((name, definition) -> {
            Matcher unique = UNIQUE_PER_PERIOD.matcher(definition);
            if (change.hasHistory() && unique.matches()) {
                sql.add(procedures.withTexts("unique_pr", table.toString(), name, unique.group(1)));
            } else {
                actions.add("add " + new TablePlan.Constraint(name, definition).definition());
            }
        });
        alter(sql, actions.stream());
        return sql;
    }

    /** Turns a store's triggers off or on; nothing for another table, whose triggers keep no history. */
    List<String> triggers(boolean enabled) {
        return change.role() == Role.STORE
                ? List.of(procedures.call("triggers_pr", table.literal(), "p_enabled => " + enabled))
                : List.of();
    }

    boolean isEmpty() {
        return widen().isEmpty()
                && narrow().isEmpty()
                && tighten().isEmpty()
                && indexes.added().isEmpty();
    }

    TableChange change() {
        return change;
    }

    /** The name under which an old column waits, which is another while a renamed column needs its own. */
    private String aside(String column) {
        boolean wanted =
                !column.equals(change.names().get(column)) && change.names().containsValue(column);
        return wanted ? Sql.shortened("dq_old_" + column, "") : column;
    }

    private static String add(Attribute column) {
        return "add column " + (column.filler() == null ? column.sql() + " " + column.type() : column.definition());
    }

    private static Stream<String> convert(Kept column) {
        String name = column.now().sql();
        String filler = column.now().filler();
        boolean refilled = column.isRetyped() || !Objects.equals(column.old().filler(), filler);
        List<String> actions = new ArrayList<>();
        if (refilled && column.old().filler() != null && (column.isRetyped() || filler == null)) {
            actions.add("alter " + name + " drop default");
        }
        if (column.isRetyped()) {
            actions.add(column.types().action(name));
        }
        if (refilled && filler != null) {
            actions.add("alter " + name + " set " + filler);
        }
        return actions.stream();
    }

    private void require(List<String> sql, boolean required, Stream<Attribute> columns) {
        if (change.hasHistory()) {
            columns.forEach(column -> sql.add(procedures.call(
                    "require_pr", table.literal(), Sql.literal(column.name()), "p_required => " + required)));
        } else {
            alter(sql, columns.map(column -> "alter " + column.sql() + (required ? " set" : " drop") + " not null"));
        }
    }

    private void alter(List<String> sql, Stream<String> actions) {
        List<String> all = actions.toList();
        if (!all.isEmpty()) {
            sql.add("alter table " + table + (all.size() == 1 ? " " : "\n    ") + String.join(",\n    ", all));
        }
    }

    private String rename(String kind, String old, String now) {
        return "alter table " + table + " rename " + kind + " " + Sql.name(old) + " to " + Sql.name(now);
    }
}
