package dev.stagecraft.archetype;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.stagecraft.diagnostic.Position;
import dev.stagecraft.diagnostic.Source;
import dev.stagecraft.model.Dataset;
import dev.stagecraft.model.Entity;
import dev.stagecraft.naming.EntityNames;
import dev.stagecraft.naming.Names;
import dev.stagecraft.output.Header;
import dev.stagecraft.plan.EntityPlan;
import dev.stagecraft.plan.Plan;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One thing to yield files for: the project, a component, an entity or a dataset.
 *
 * @param scopes those of the archetypes that apply to it
 * @param model the model file that the header names
 * @param variables what templates see of it
 * @param fileNames what its {@linkplain Scope#placeholders() placeholders} stand for
 */
record Subject(
        Set<Scope> scopes,
        String model,
        Position position,
        @Nullable String component,
        @Nullable Entity entity,
        Map<String, Object> variables,
        List<String> fileNames) {
    static List<Subject> all(Plan plan) {
        Position settings = new Source("stagecraft.yaml", "").at(1, 1, 0);
        List<Subject> all = new ArrayList<>();
        all.add(new Subject(Set.of(Scope.PROJECT), Header.SHARED, settings, null, null, Map.of(), List.of()));
        plan.entities().values().forEach(entity -> all.add(entity(entity)));
        plan.entities().values().stream()
                .collect(groupingBy(entity -> entity.entity().id().component(), TreeMap::new, toList()))
                .forEach((component, entities) -> all.add(component(component, entities)));
        plan.model().datasets().forEach(dataset -> all.add(dataset(dataset, entity(plan.entity(dataset.entity())))));
        return all;
    }

    static Subject entity(EntityPlan plan) {
        Entity entity = plan.entity();
        EntityNames names = plan.names();
        Set<Scope> scopes = EnumSet.of(Scope.ENTITY);
        if (plan.artefact() != null) {
            scopes.add(Scope.ARTEFACT);
        }
        if (plan.table() != null || plan.ledger() != null || plan.store().terminal()) {
            scopes.add(Scope.STORE);
        }
        if (entity.publish() != null) {
            scopes.add(Scope.PUBLISH);
        }
        return new Subject(
                scopes,
                entity.position().source().name(),
                entity.position(),
                entity.id().component(),
                entity,
                Map.of("e", plan, "entity", entity, "names", names),
                List.of(names.folder(), names.file(), names.artefactFile()));
    }

    private static Subject component(String component, List<EntityPlan> entities) {
        EntityPlan first = entities.get(0);
        return new Subject(
                Set.of(Scope.COMPONENT),
                Header.SHARED,
                first.entity().position(),
                component,
                null,
                Map.of("component", component, "entities", entities),
                List.of(first.names().folder()));
    }

    private static Subject dataset(Dataset dataset, Subject entity) {
        Map<String, Object> variables = new HashMap<>(entity.variables());
        variables.put("dataset", dataset);
        List<String> fileNames = new ArrayList<>(entity.fileNames());
        fileNames.add(Names.fileName(dataset.code()));
        return new Subject(
                Set.of(Scope.DATASET),
                dataset.position().source().name(),
                dataset.position(),
                entity.component(),
                entity.entity(),
                variables,
                fileNames);
    }
}
