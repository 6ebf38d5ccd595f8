package dev.stagecraft.archetype;

import dev.stagecraft.naming.RegistryTemplates;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One named template, which yields one kind of file.
 *
 * @param template its file, in the templates jar or the user's folder
 * @param path its output's path, in which the placeholders of its scope stand for names
 * @param entry for a user's own archetype, the entry point that includes its files, if any
 */
record Archetype(
        String name,
        String template,
        Scope scope,
        String path,
        @Nullable String entry) {
    /** The archetypes of plain files. */
    static final List<Archetype> PLAIN = Stream.concat(
                    RegistryTemplates.PARTS.stream().map(Archetype::registry),
                    Stream.of(
                            install("begin"),
                            install("locks"),
                            install("inventory"),
                            install("finish"),
                            of("install", "inventory_drop", Scope.PROJECT, "drop/dq/dq_inventory_drop.sql"),
                            of("entity", "shape_check", Scope.ENTITY, "create/{component}/{entity}_shape_check.sql"),
                            of("entity", "artefact", Scope.ARTEFACT, "create/dq/{artefact}_create.sql"),
                            of("entity", "artefact_drop", Scope.ARTEFACT, "drop/dq/{artefact}_drop.sql"),
                            of("entity", "store", Scope.STORE, "create/{component}/{entity}_create.sql"),
                            of("entity", "store_drop", Scope.STORE, "drop/{component}/{entity}_drop.sql"),
                            of("entity", "rules", Scope.ARTEFACT, "create/{component}/{entity}_rules_create.sql"),
                            of(
                                    "entity",
                                    "publish",
                                    Scope.PUBLISH,
                                    "create/{component}/{entity}_publish_from_dq_create.sql"),
                            of(
                                    "entity",
                                    "publish_drop",
                                    Scope.ARTEFACT,
                                    "drop/{component}/{entity}_publish_from_dq_drop.sql"),
                            of("entity", "publish_test", Scope.PUBLISH, "test/{component}/{entity}_publish_test.sql"),
                            of(
                                    "component",
                                    "references",
                                    Scope.COMPONENT,
                                    "create/{component}/{component}_references_create.sql"),
                            of(
                                    "component",
                                    "grants",
                                    Scope.COMPONENT,
                                    "create/{component}/{component}_grants_create.sql"),
                            of(
                                    "project",
                                    "artefact_types",
                                    Scope.PROJECT,
                                    "populate/dq/dq_artefact_types_populate.sql"),
                            of("project", "datasets", Scope.PROJECT, "populate/dq/dq_datasets_populate.sql"),
                            of("dataset", "seed", Scope.DATASET, "populate/{component}/{dataset}_seed_populate.sql"),
                            of("project", "table_writes", Scope.PROJECT, "entity_table_writes.json")))
            .toList();

    /** The archetypes that list other files, or what those create. Each sees the files of those before it. */
    static final List<Archetype> LISTS = List.of(
            install("registry_objects"),
            install("entity_objects"),
            of("install", "drop_check", Scope.PROJECT, "drop/dq/dq_drop_check.sql"),
            of("registry", "registry_drop", Scope.PROJECT, "drop/dq/dq_registry_drop.sql"),
            of("registry", "guards_drop", Scope.PROJECT, "drop/dq/dq_guards_drop.sql"),
            of("list", "dq_create", Scope.PROJECT, "create/dq/dq_create.sql"),
            of("list", "dq_drop", Scope.PROJECT, "drop/dq/dq_drop.sql"),
            of(
                    "list",
                    "component_publish",
                    Scope.COMPONENT,
                    "create/{component}/{component}_publish_from_dq_create.sql"),
            of("list", "create", Scope.PROJECT, "create.sql"),
            of("list", "populate", Scope.PROJECT, "populate.sql"),
            of("list", "drop", Scope.PROJECT, "drop.sql"),
            of("list", "drop_stores", Scope.PROJECT, "drop_stores.sql"));

    static final List<Archetype> BUILT_IN =
            Stream.concat(PLAIN.stream(), LISTS.stream()).toList();

    private static Archetype registry(String part) {
        return of("registry", "registry_" + part, Scope.PROJECT, "create/dq/dq_" + part + "_create.sql");
    }

    private static Archetype install(String step) {
        return of("install", "install_" + step, Scope.PROJECT, "create/dq/dq_install_" + step + ".sql");
    }

    private static Archetype of(String folder, String name, Scope scope, String path) {
        return new Archetype(name, folder + "/" + name + ".ftl", scope, path, null);
    }
}
