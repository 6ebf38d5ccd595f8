package dev.stagecraft.migration;

import dev.stagecraft.migration.EntityShape.Role;
import dev.stagecraft.model.Entity;
import dev.stagecraft.naming.Successors;
import dev.stagecraft.output.GeneratedFile;
import dev.stagecraft.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Which of the snapshot's entities and tables are still in the models.
 *
 * @param gone the entities that the models no longer have
 */
record Difference(Snapshot old, Snapshot now, List<Kept> kept, List<EntityShape> gone) {
    /** An entity that stays. */
    record Kept(Entity entity, EntityShape old, EntityShape now, List<TableChange> tables) {
        static Kept of(Entity entity, EntityShape old, EntityShape now) {
            List<TableChange> tables = new ArrayList<>();
            old.tables().forEach((role, table) -> {
                TableShape successor = now.tables().get(role);
                if (successor != null) {
                    tables.add(TableChange.of(entity, role, table, successor, old.history()));
                }
            });
            return new Kept(entity, old, now, tables);
        }

        boolean hasNewNames() {
            return !old.id().equals(now.id())
                    || tables.stream().flatMap(table -> table.kept().stream()).anyMatch(TableChange.Kept::isRenamed);
        }

        /** The tables that it no longer has. */
        Map<Role, TableShape> dropped() {
            Map<Role, TableShape> dropped = new TreeMap<>(old.tables());
            dropped.keySet().removeAll(now.tables().keySet());
            return dropped;
        }
    }

    /** An entity is known by its tables' names first, so its own name is free to change. */
    static Difference of(Snapshot old, Plan plan, List<GeneratedFile> script) {
        Snapshot now = old.next(plan, script);
        Map<EntityShape, EntityShape> successors = Successors.of(
                old.entities(),
                now.entities(),
                List.of(Difference::stem, EntityShape::id, entity -> entity.id().name(), EntityShape::plural));
        List<Kept> kept = new ArrayList<>();
        successors.forEach(
                (entity, successor) -> kept.add(Kept.of(plan.model().entity(successor.id()), entity, successor)));
        List<EntityShape> gone = old.entities().stream()
                .filter(entity -> !successors.containsKey(entity))
                .toList();
        return new Difference(old, now, kept, gone);
    }

    /** The paths of the files that are new or have other text, and then of those that are gone. */
    List<String> files() {
        return Stream.concat(now.files().keySet().stream(), old.files().keySet().stream())
                .distinct()
                .filter(path ->
                        !Objects.equals(old.files().get(path), now.files().get(path)))
                .toList();
    }

    /** What calls for a migration. A new name may show in no file, as when two columns of one type swap theirs. */
    List<String> changes() {
        Stream<String> names = kept.stream()
                .filter(Kept::hasNewNames)
                .map(entity -> "the names in entity '" + entity.now().id() + "'");
        return Stream.concat(files().stream(), names).toList();
    }

    Stream<TableChange> tables() {
        return kept.stream().flatMap(entity -> entity.tables().stream());
    }

    List<TableShape> droppedTables() {
        return Stream.concat(
                        gone.stream().map(EntityShape::tables), kept.stream().map(Kept::dropped))
                .flatMap(tables -> tables.values().stream())
                .toList();
    }

    /** Each exposed view and function that its entity no longer has, with the entity's new one; with an empty name for none. */
    Map<String, String> successors() {
        Map<String, String> successors = new HashMap<>();
        gone.forEach(entity -> entity.exposed().values().forEach(name -> successors.put(name, "")));
        for (Kept entity : kept) {
            entity.old()
                    .exposed()
                    .forEach((use, name) ->
                            successors.put(name, entity.now().exposed().getOrDefault(use, "")));
        }
        successors.entrySet().removeIf(object -> object.getKey().equals(object.getValue()));
        return successors;
    }

    /** The entities that stay staged under another plural or in another component. */
    List<Kept> renamed() {
        return kept.stream()
                .filter(entity -> entity.tables().stream().anyMatch(table -> table.role() == Role.ARTEFACT))
                .filter(entity -> !stem(entity.old()).equals(stem(entity.now())))
                .toList();
    }

    /** What an entity's tables are named after. */
    private static List<String> stem(EntityShape entity) {
        return List.of(entity.id().component(), entity.plural());
    }

    List<String> droppedArtefactTypes() {
        return Stream.concat(
                        gone.stream().filter(entity -> entity.tables().containsKey(Role.ARTEFACT)),
                        kept.stream()
                                .filter(entity -> entity.dropped().containsKey(Role.ARTEFACT))
                                .map(Kept::old))
                .map(EntityShape::plural)
                .toList();
    }

    /** The datasets that are gone, or are now of another entity. */
    List<String> droppedDatasets() {
        Map<String, String> types = new HashMap<>();
        renamed()
                .forEach(entity -> types.put(entity.old().plural(), entity.now().plural()));
        return old.datasets().entrySet().stream()
                .filter(dataset -> !types.getOrDefault(dataset.getValue(), dataset.getValue())
                        .equals(now.datasets().get(dataset.getKey())))
                .map(Map.Entry::getKey)
                .toList();
    }

    List<String> droppedBundles() {
        Set<String> staying = Set.copyOf(now.bundles());
        return old.bundles().stream().filter(code -> !staying.contains(code)).toList();
    }
}
