package dev.stagecraft.model;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Everything under the models folder.
 *
 * @param entities by component and name, in that order
 * @param datasets by code
 * @param bundles by code
 */
public record Model(Settings settings, Map<EntityId, Entity> entities, List<Dataset> datasets, List<Bundle> bundles) {
    public Entity entity(EntityId id) {
        return requireNonNull(entities.get(id));
    }

    /** The entities that a publish of this one refers to or looks up, and does not write itself. */
    public Set<EntityId> parents(Entity entity) {
        Set<EntityId> parents = new TreeSet<>();
        Set<EntityId> written = entity.written();
        entity.targets().forEach(target -> target.lookups().forEach(lookup -> parents.add(lookup.entity())));
        written.forEach(id ->
                entity(id).references().forEach(reference -> reference.entity().ifPresent(parents::add)));
        for (Rule rule : entity.rules()) {
            if (rule.check() instanceof Check.References references) {
                references.reference().entity().ifPresent(parents::add);
            }
        }
        parents.removeAll(written);
        return parents;
    }

    /** The entities that opted in, and so have an artefact table. */
    public List<Entity> staged() {
        return entities.values().stream()
                .filter(entity -> entity.artefact() != null)
                .toList();
    }
}
