package dev.stagecraft.resolve.entity;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.EntityId;
import dev.stagecraft.model.Value;
import dev.stagecraft.resolve.field.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the entity that a name means. Names are unique per component, so {@code component.entity} is taken too. */
public final class Entities {
    private final Map<EntityId, Draft> drafts;
    private final Map<String, List<Entity>> byName;

    public Entities(Map<EntityId, Draft> drafts) {
        this.drafts = drafts;
        byName = drafts.values().stream()
                .map(Draft::entity)
                .collect(Collectors.groupingBy(entity -> entity.id().name(), TreeMap::new, Collectors.toList()));
    }

    public Draft draft(EntityId id) {
        return requireNonNull(drafts.get(id));
    }

    /** The column whose value a lookup gives. */
    public Column found(Value.Lookup lookup) {
        return draft(lookup.entity()).entity().column(lookup.column());
    }

    /** Whether the entity's rows live in the system tenant alone. */
    public boolean isSystemOnly(Entity entity) {
        return draft(entity.id()).publish().flag("system_only", false);
    }

    /** The entity that a field names; one of the component {@code near} wins over its namesakes. */
    public Optional<Entity> find(Field field, String near) {
        return field.text().flatMap(name -> choose(field, name, named(name), near));
    }

    /** The same for an entity that must have opted in. Namesakes that have not are passed over. */
    public Optional<Entity> findStaged(Field field, @Nullable String near) {
        return field.text().flatMap(name -> {
            List<Entity> staged = named(name).stream()
                    .filter(entity -> entity.artefact() != null)
                    .toList();
            return staged.isEmpty() && !named(name).isEmpty()
                    ? field.refuse("entity '" + name + "' is not staged", "opt it in with 'artefact: true'")
                    : choose(field, name, staged, near);
        });
    }

    /** Reads {@code entity} or {@code entity.column}. */
    public Optional<Path> path(Field field, String near) {
        return field.text().flatMap(text -> {
            int dot = text.lastIndexOf('.');
            String stem = text.substring(0, Math.max(dot, 0));
            if (dot < 0 || (!named(text).isEmpty() && named(stem).isEmpty())) {
                return choose(field, text, named(text), near).map(entity -> new Path(entity, entity.key()));
            }
            return choose(field, stem, named(stem), near)
                    .flatMap(entity -> field.among("column", text.substring(dot + 1), Column.names(entity.columns()))
                            .map(column -> new Path(entity, List.of(column))));
        });
    }

    private Optional<Entity> choose(Field field, String name, List<Entity> found, @Nullable String near) {
        if (found.isEmpty()) {
            if (field.diagnostics().hasAllModels()) {
                field.diagnostics().unknown(field.position(), "entity", name, byName.keySet());
            }
            return Optional.empty();
        }
        return found.stream()
                .filter(entity -> found.size() == 1 || entity.id().component().equals(near))
                .findFirst()
                .or(() -> field.refuse(
                        "several components have an entity '" + name + "'",
                        found.stream().map(entity -> entity.id().toString()).collect(joining(" or ", "write ", ""))));
    }

    private List<Entity> named(String name) {
        return byName.containsKey(name)
                ? byName.get(name)
                : byName.getOrDefault(name.substring(name.indexOf('.') + 1), List.of()).stream()
                        .filter(entity -> entity.id().toString().equals(name))
                        .toList();
    }

    /** An entity and one of its columns, or its key. */
    public record Path(Entity entity, List<String> columns) {}
}
