package dev.stagecraft.archetype;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.stagecraft.output.GeneratedFile;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The objects that the files rendered so far create in the project's schema. Public so that templates can call it. */
public final class Inventory {
    private final Includes includes;
    private final String schema;
    private @Nullable List<Group> entityGroups;

    /**
     * The unqualified names of objects that exist together.
     *
     * @param parent the entity's table that they belong to; null for the registry
     * @param types the tables, views and domains
     */
    public record Group(@Nullable String parent, List<String> types, List<String> routines) {
        static Group of(@Nullable String parent, List<CreatedObject> objects) {
            return new Group(
                    parent,
                    getNames(objects, object -> !object.isRoutine()),
                    getNames(objects, CreatedObject::isRoutine));
        }

        private static List<String> getNames(List<CreatedObject> objects, Predicate<CreatedObject> filter) {
            return objects.stream()
                    .filter(filter)
                    .map(object -> object.name().name())
                    .toList();
        }
    }

    Inventory(Includes includes, String schema) {
        this.includes = includes;
        this.schema = schema;
    }

    /** The objects that {@code sql} creates in the project's schema. */
    public List<CreatedObject> parse(String sql) {
        return CreatedObject.parse(sql).stream()
                .filter(object -> object.name().schema().equals(schema))
                .toList();
    }

    public Group getRegistryGroup() {
        return Group.of(null, parseFiles(includes.of("registry")));
    }

    /** A group for each artefact table, and for each store or ledger. The first call must follow the entities' files. */
    public synchronized List<Group> getEntityGroups() {
        if (entityGroups == null) {
            entityGroups = Stream.concat(groupByEntity("artefact", "rules", "publish"), groupByEntity("store"))
                    .toList();
        }
        return entityGroups;
    }

    private Stream<Group> groupByEntity(String... archetypes) {
        return Stream.of(archetypes)
                .flatMap(archetype -> includes.of(archetype).stream())
                .collect(groupingBy(file -> file.component() + "." + file.entity(), LinkedHashMap::new, toList()))
                .values()
                .parallelStream()
                .flatMap(files -> findGroup(parseFiles(files)).stream())
                .toList()
                .stream();
    }

    /** The first table is the parent. Any other comes from a user's template, and is the user's. */
    private static Optional<Group> findGroup(List<CreatedObject> objects) {
        Predicate<CreatedObject> isTable = object -> object.kind().equals("table");
        return objects.stream()
                .filter(isTable)
                .findFirst()
                .map(parent -> Group.of(
                        parent.name().name(),
                        objects.stream()
                                .filter(isTable.negate().or(parent::equals))
                                .toList()));
    }

    private List<CreatedObject> parseFiles(List<GeneratedFile> files) {
        return files.stream()
                .flatMap(file -> parse(file.text()).stream())
                .distinct()
                .toList();
    }
}
