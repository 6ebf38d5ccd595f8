package dev.stagecraft.resolve;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.model.Bundle;
import dev.stagecraft.model.Dataset;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.EntityId;
import dev.stagecraft.model.Model;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks that datasets and bundles can be published as they are wired. */
final class Wiring {
    private final Model model;
    private final Diagnostics diagnostics;
    private final Map<String, Dataset> datasets = new LinkedHashMap<>();

    Wiring(Model model, Diagnostics diagnostics) {
        this.model = model;
        this.diagnostics = diagnostics;
        model.datasets().forEach(dataset -> datasets.put(dataset.code(), dataset));
    }

    void check() {
        List<String> cycle =
                Order.of(datasets.keySet(), code -> dataset(code).dependsOn()).cycle();
        if (!cycle.isEmpty()) {
            diagnostics.error(
                    dataset(cycle.get(0)).position(),
                    "datasets depend on each other in a cycle: " + String.join(" -> ", cycle),
                    "remove one of these from 'depends_on'");
        }
        model.bundles().forEach(this::check);
        if (model.settings().registry() != null) {
            Stream.concat(
                            model.datasets().stream().map(Dataset::position),
                            model.bundles().stream().map(Bundle::position))
                    .forEach(position -> diagnostics.error(
                            position,
                            "datasets and bundles belong to the existing registry",
                            "declare it there, or remove 'registry' from the settings"));
        }
    }

    private void check(Bundle bundle) {
        Map<EntityId, List<Dataset>> byEntity = bundle.members().stream()
                .map(Bundle.Member::dataset)
                .filter(datasets::containsKey)
                .map(this::dataset)
                .collect(Collectors.groupingBy(Dataset::entity, LinkedHashMap::new, Collectors.toList()));
        Map<EntityId, List<Dataset>> writers = new HashMap<>();
        byEntity.forEach((id, members) -> model.entity(id)
                .written()
                .forEach(written -> writers.computeIfAbsent(written, key -> new ArrayList<>())
                        .add(members.get(0))));
        byEntity.forEach((id, members) -> {
            Entity entity = model.entity(id);
            if (entity.publish() != null && entity.publish().systemOnly() && !bundle.system()) {
                diagnostics.error(
                        bundle.position(),
                        "bundle '" + bundle.code() + "' is for tenants, but its dataset '"
                                + members.get(0).code() + "' is system_only",
                        "move the dataset to a bundle with 'system: true'");
            }
            for (EntityId parent : model.parents(entity)) {
                writers.getOrDefault(parent, List.of()).stream()
                        // Entities that refer to each other cannot both come first.
                        .filter(writer ->
                                Collections.disjoint(model.parents(model.entity(writer.entity())), entity.written()))
                        .findFirst()
                        .ifPresent(writer -> members.forEach(member -> require(bundle, member, parent, writer)));
            }
        });
    }

    private void require(Bundle bundle, Dataset member, EntityId parent, Dataset writer) {
        if (!dependsOn(member, parent)) {
            diagnostics.error(
                    member.position(),
                    "dataset '" + member.code() + "' refers to '" + parent.name() + "', which bundle '" + bundle.code()
                            + "' publishes too, but depends on none of its datasets",
                    "add 'depends_on: [" + writer.code() + "]'");
        }
    }

    private boolean dependsOn(Dataset dataset, EntityId entity) {
        Set<String> seen = new HashSet<>();
        Deque<String> queue = new ArrayDeque<>(dataset.dependsOn());
        while (!queue.isEmpty()) {
            Dataset next = datasets.get(queue.remove());
            if (next != null && seen.add(next.code())) {
                if (model.entity(next.entity()).written().contains(entity)) {
                    return true;
                }
                queue.addAll(next.dependsOn());
            }
        }
        return false;
    }

    private Dataset dataset(String code) {
        return requireNonNull(datasets.get(code));
    }
}
