package dev.stagecraft.migration;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.migration.EntityShape.Role;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.plan.table.TablePlan.Attribute;
import dev.stagecraft.sql.SqlType;
import dev.stagecraft.sql.TypeChange;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * A table that stays, and which of its columns are the same ones.
 *
 * @param entity the entity as it is now
 * @param names each staying column's new name, by its old one
 */
record TableChange(
        Entity entity, Role role, TableShape old, TableShape now, Map<String, String> names, boolean hadHistory) {
    /** A column that stays. */
    record Kept(Attribute old, Attribute now) {
        boolean isRenamed() {
            return !old.name().equals(now.name());
        }

        boolean isRetyped() {
            return !old.type().equals(now.type());
        }

        boolean isNarrowed() {
            return isRetyped() && !types().widens();
        }

        TypeChange types() {
            return new TypeChange(
                    SqlType.parse(old.type()).orElseThrow(),
                    SqlType.parse(now.type()).orElseThrow());
        }
    }

    static TableChange of(Entity entity, Role role, TableShape old, TableShape now, boolean hadHistory) {
        Map<String, String> names = new HashMap<>();
        newMarkers(old, now).forEach((column, former) -> {
            if (old.columns().containsKey(former)) {
                names.putIfAbsent(former, column);
            }
        });
        Set<String> renamed = Set.copyOf(names.values());
        now.columns().keySet().stream()
                .filter(column -> old.columns().containsKey(column) && !renamed.contains(column))
                .forEach(column -> names.putIfAbsent(column, column));
        return new TableChange(entity, role, old, now, names, hadHistory);
    }

    /** Each {@code renamed_from} that no earlier migration has seen. */
    static Map<String, String> newMarkers(TableShape old, TableShape now) {
        Map<String, String> markers = new TreeMap<>(now.renamedFrom());
        markers.entrySet().removeAll(old.renamedFrom().entrySet());
        return markers;
    }

    boolean isRenamed() {
        return !old.name().equals(now.name());
    }

    List<Kept> kept() {
        return old.columns().values().stream()
                .filter(column -> names.containsKey(column.name()))
                .map(column -> new Kept(column, now.column(requireNonNull(names.get(column.name())))))
                .toList();
    }

    List<Attribute> added() {
        Set<String> kept = Set.copyOf(names.values());
        return now.columns().values().stream()
                .filter(column -> !kept.contains(column.name()))
                .toList();
    }

    List<Attribute> dropped() {
        return old.columns().values().stream()
                .filter(column -> !names.containsKey(column.name()))
                .toList();
    }

    /** The model's own column of this name, which a bookkeeping column has none of. */
    Optional<Column> modelled(String column) {
        return Column.find(role.columns(entity), column);
    }

    /** Whether the table holds closed rows from now on. */
    boolean hasHistory() {
        return role == Role.STORE && entity.history();
    }

    /** Whether it held closed rows until now, and does so no more. */
    boolean losesHistory() {
        return role == Role.STORE && !entity.history() && hadHistory;
    }

    /** Whether a column that views read changes under them. */
    boolean disturbsViews() {
        return !dropped().isEmpty() || kept().stream().anyMatch(column -> column.isRenamed() || column.isRetyped());
    }

    /** Whether the table has the same name, and the same columns in the same order. */
    boolean keepsColumns() {
        return !isRenamed()
                && !disturbsViews()
                && List.copyOf(old.columns().keySet())
                        .equals(List.copyOf(now.columns().keySet()));
    }
}
