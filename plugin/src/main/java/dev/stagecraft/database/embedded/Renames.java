package dev.stagecraft.database.embedded;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.model.Model;
import dev.stagecraft.naming.EntityNames;
import dev.stagecraft.naming.Names;
import dev.stagecraft.naming.Successors;
import dev.stagecraft.sql.SqlName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What has another name since an entity's plural or component changed.
 *
 * @param tables the old name of each such table, by its new one
 * @param types the new code of each such artefact type, by its old one
 */
record Renames(Map<SqlName, SqlName> tables, Map<String, String> types) {
    /** An entity, with its artefact table, its store and its ledger, whether it has them or not. */
    private record Named(String component, String name, String plural, List<SqlName> tables) {
        static Named of(EntityNames names) {
            return new Named(
                    names.entity().id().component(),
                    names.entity().id().name(),
                    names.artefactType(),
                    List.of(names.artefactTable(), names.store(), names.ledger()));
        }

        static Named parse(String line) {
            List<String> cells = List.of(line.split("\t", -1));
            return new Named(
                    cells.get(0),
                    cells.get(1),
                    cells.get(2),
                    cells.stream()
                            .skip(3)
                            .map(table -> SqlName.parse(table, "").orElseThrow())
                            .toList());
        }

        String line() {
            return Stream.concat(
                            Stream.of(component, name, plural), tables.stream().map(SqlName::toString))
                    .collect(joining("\t"));
        }
    }

    /** A line for each entity, to be kept with a database. */
    static List<String> roster(Model model) {
        return named(model).stream().map(Named::line).toList();
    }

    /** Recognises entities as a migration does: by their tables' names, then by their own, then by their plurals. */
    static Renames since(List<String> roster, Model model) {
        Renames renames = new Renames(new HashMap<>(), new HashMap<>());
        Successors.of(
                        roster.stream().map(Named::parse).toList(),
                        named(model),
                        List.of(
                                entity -> List.of(entity.component(), entity.plural()),
                                entity -> List.of(entity.component(), entity.name()),
                                Named::name,
                                Named::plural))
                .forEach(renames::add);
        return renames;
    }

    private void add(Named old, Named now) {
        if (!old.plural().equals(now.plural())) {
            types.put(old.plural(), now.plural());
        } else if (old.component().equals(now.component())) {
            return;
        }
        for (int i = 0; i < now.tables().size(); i++) {
            if (!tables.containsValue(old.tables().get(i))) {
                tables.putIfAbsent(now.tables().get(i), old.tables().get(i));
            }
        }
    }

    private static List<Named> named(Model model) {
        Names names = new Names(model.settings());
        return model.entities().values().stream().map(names::of).map(Named::of).toList();
    }
}
