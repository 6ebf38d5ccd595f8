package dev.stagecraft.migration;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.expression.SqlStatement;
import dev.stagecraft.expression.SqlText;
import dev.stagecraft.migration.FileShape.Created;
import dev.stagecraft.model.EntityId;
import dev.stagecraft.output.GeneratedFile;
import dev.stagecraft.sql.SqlName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The files that a migration runs again, and the views, routines and triggers that must go before it does. */
final class Replay {
    /** The archetypes of the files that a migration itself calls into. They run first, and replace what they create. */
    private static final Set<String> TOOLS = Set.of(
            "install_begin",
            "install_locks",
            "install_inventory",
            "install_registry_objects",
            "registry_schema",
            "registry_migration",
            "registry_replacement",
            "registry_install");

    private final boolean upgradesRegistry;
    private final Procedures procedures;
    private final List<String> renames = new ArrayList<>();
    private final List<String> drops = new ArrayList<>();
    private final List<GeneratedFile> files;

    /** The kind and the name of each object that is created anew and gets its privileges back. */
    private final Set<List<String>> restored = new HashSet<>();

    Replay(Difference difference, List<GeneratedFile> script, Procedures procedures) {
        this.procedures = procedures;
        Set<String> repeated = new HashSet<>(difference.files());
        // That file holds the registry's stamp, so it is new or changed exactly when the release is.
        upgradesRegistry = script.stream()
                .anyMatch(file -> file.archetype().equals("install_inventory") && repeated.contains(file.path()));
        script.stream()
                .filter(file -> upgradesRegistry
                        ? !file.archetype().equals("seed")
                        : file.archetype().equals("install_finish"))
                .forEach(file -> repeated.add(file.path()));
        Set<Created> staying = staying(difference, script, repeated);
        if (upgradesRegistry) {
            staying.addAll(findRegistryObjects(difference, script));
        }
        // Grants follow the entity, also where another one takes its function's name.
        Map<String, String> successors = difference.successors();
        staying.removeIf(object -> successors.containsKey(object.name()));
        Set<List<String>> coming = difference.now().files().values().stream()
                .flatMap(file -> file.objects().stream())
                .map(object -> List.of(object.kind(), object.name()))
                .collect(Collectors.toSet());
        for (FileShape file : difference.old().files().values()) {
            for (Created object : file.objects()) {
                if (!staying.contains(object)) {
                    String successor = successors.getOrDefault(object.name(), object.name());
                    List<String> heir = List.of(object.kind(), successor);
                    if (coming.contains(heir) && !object.kind().equals("trigger")) {
                        restored.add(heir);
                        drops.add(setAside(object, successor));
                    } else {
                        drops.add("drop " + object.kind() + " if exists " + object.name() + object.detail());
                    }
                }
            }
        }
        Collections.reverse(drops);
        files = script.stream().filter(file -> repeated.contains(file.path())).toList();
    }

    /** The old objects that need no drop. Adds the file of each view or trigger that does to those that are repeated. */
    private Set<Created> staying(Difference difference, List<GeneratedFile> script, Set<String> repeated) {
        Set<Created> old = difference.old().files().values().stream()
                .flatMap(file -> file.objects().stream())
                .collect(Collectors.toSet());
        Set<String> disturbed = difference
                .tables()
                .filter(TableChange::disturbsViews)
                .map(table -> table.now().name().toString())
                .collect(Collectors.toCollection(HashSet::new));
        Set<Created> staying = new HashSet<>();
        Set<List<String>> tools = new HashSet<>();
        Set<String> replacedViews = new HashSet<>();
        Predicate<GeneratedFile> replacesViewsInPlace = getInPlaceFilter(difference);
        for (GeneratedFile file : script) {
            List<Created> objects =
                    requireNonNull(difference.now().files().get(file.path())).objects();
            if (!repeated.contains(file.path())
                    && objects.stream().noneMatch(object -> object.kind().equals("view"))) {
                staying.addAll(objects);
                continue;
            }
            List<SqlStatement.Creation> creations = SqlStatement.split(FileShape.body(file)).stream()
                    .flatMap(statement -> statement.creation().stream())
                    .toList();
            Set<SqlStatement.Creation> rebuilt = new HashSet<>();
            for (SqlStatement.Creation creation : creations) {
                if (creation.kind().equals("view") && replacesViewsInPlace.test(file) && !reads(creation, disturbed)) {
                    replacedViews.add(creation.name());
                } else if (creation.kind().equals("view")
                        && (!old.contains(Created.of(creation)) || reads(creation, disturbed))) {
                    rebuilt.add(creation);
                    disturbed.add(creation.name());
                    repeated.add(file.path());
                } else if (creation.kind().equals("trigger")
                        && disturbed.contains(creation.detail().replaceFirst(" on ", ""))) {
                    // A column that its condition reads could be neither retyped nor dropped.
                    rebuilt.add(creation);
                    repeated.add(file.path());
                }
                if (isTool(file)) {
                    tools.add(List.of(creation.name(), creation.detail()));
                }
            }
            creations.stream()
                    .filter(creation -> !rebuilt.contains(creation))
                    .filter(creation -> creation.replaces() || !repeated.contains(file.path()))
                    .forEach(creation -> staying.add(Created.of(creation)));
        }
        old.stream()
                .filter(object -> tools.contains(List.of(object.name(), object.detail()))
                        || (object.kind().equals("view") && replacedViews.contains(object.name())))
                .forEach(staying::add);
        return staying;
    }

    /**
     * The files whose views an upgrade does not drop although their text changes, so that a materialized view can depend
     * on them: those of the registry, and those of an entity whose columns stay as they are.
     */
    private Predicate<GeneratedFile> getInPlaceFilter(Difference difference) {
        Set<EntityId> unchanged = difference.kept().stream()
                .filter(entity -> entity.tables().stream().allMatch(TableChange::keepsColumns))
                .map(entity -> entity.now().id())
                .collect(Collectors.toSet());
        return file -> upgradesRegistry
                && (runsFirst(file)
                        || (Set.of("store", "artefact").contains(file.archetype())
                                && unchanged.contains(getEntityId(file))));
    }

    static EntityId getEntityId(GeneratedFile file) {
        return new EntityId(requireNonNull(file.component()), requireNonNull(file.entity()));
    }

    /** The old objects of the registry, which an upgrade replaces by the database's own inventory. */
    private List<Created> findRegistryObjects(Difference difference, List<GeneratedFile> script) {
        Set<String> paths =
                script.stream().filter(this::runsFirst).map(GeneratedFile::path).collect(Collectors.toSet());
        Set<String> names = paths.stream()
                .flatMap(path -> requireNonNull(difference.now().files().get(path)).objects().stream())
                .map(Created::name)
                .collect(Collectors.toSet());
        return difference.old().files().values().stream()
                .flatMap(file -> file.objects().stream()
                        .filter(object -> paths.contains(file.path()) || names.contains(object.name())))
                .toList();
    }

    private static boolean reads(SqlStatement.Creation view, Set<String> relations) {
        return SqlText.qualified(view.outline()).stream()
                .anyMatch(name -> relations.contains(new SqlName(name.alias(), name.column()).toString()));
    }

    private static boolean isTool(GeneratedFile file) {
        return TOOLS.contains(file.archetype());
    }

    /** Whether a file precedes the migration's own steps. In an upgrade they need the whole of the new registry. */
    boolean runsFirst(GeneratedFile file) {
        return isTool(file) || (upgradesRegistry && file.archetype().startsWith("registry_"));
    }

    /** A view gets its new name first, so that the user's views on it follow. */
    private String setAside(Created object, String successor) {
        boolean renamed = !object.name().equals(successor);
        if (!object.kind().equals("view")) {
            return renamed
                    ? procedures.withTexts("set_aside_pr", object.kind(), object.name(), object.detail(), successor)
                    : procedures.withTexts("set_aside_pr", object.kind(), object.name(), object.detail());
        }
        if (renamed) {
            renames.add("alter view if exists " + object.name() + " rename to "
                    + SqlName.parse(successor, "").orElseThrow().bare());
        }
        return procedures.withTexts("set_aside_pr", "view", successor);
    }

    /** They come before the drops. */
    List<String> renames() {
        return renames;
    }

    /** Dependants first. */
    List<String> drops() {
        return drops;
    }

    /** In the order of create.sql and populate.sql. */
    List<GeneratedFile> files() {
        return files;
    }

    /** What follows a statement of a repeated file. The file's own grants and revokes come later, and so prevail. */
    Optional<String> after(SqlStatement statement) {
        return statement
                .creation()
                .filter(creation -> restored.contains(List.of(creation.kind(), creation.name())))
                .map(creation -> procedures.withTexts("restore_pr", creation.kind(), creation.name()));
    }
}
