package dev.stagecraft.migration;

import dev.stagecraft.model.Bundle;
import dev.stagecraft.model.Model;
import dev.stagecraft.model.Settings;
import dev.stagecraft.output.Checksum;
import dev.stagecraft.output.GeneratedFile;
import dev.stagecraft.plan.Plan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What a migration must know of the schema that it starts from.
 *
 * @param registry the version of the registry's own tables
 * @param settings those that no migration can change, by their keys in the model
 * @param datasets each dataset's artefact type, by its code
 * @param files in the order in which they run, by path
 */
record Snapshot(
        int registry,
        Map<String, String> settings,
        Map<String, String> datasets,
        List<String> bundles,
        List<EntityShape> entities,
        Map<String, FileShape> files) {

    static final Snapshot EMPTY = new Snapshot(0, Map.of(), Map.of(), List.of(), List.of(), Map.of());

    /** The snapshot that follows this one. */
    Snapshot next(Plan plan, List<GeneratedFile> script) {
        Model model = plan.model();
        Settings given = model.settings();
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("product", given.product());
        settings.put("schema", given.schema());
        settings.put("system_tenant", given.systemTenant().toString());
        settings.put("registry", given.registry() == null ? "generated" : "existing");
        Map<String, String> datasets = new TreeMap<>();
        model.datasets()
                .forEach(dataset -> datasets.put(
                        dataset.code(), plan.entity(dataset.entity()).names().artefactType()));
        List<FileShape> shapes = script.parallelStream()
                .map(file -> unchanged(file).orElseGet(() -> FileShape.of(file)))
                .toList();
        return new Snapshot(
                plan.registryVersion(),
                settings,
                datasets,
                model.bundles().stream().map(Bundle::code).sorted().toList(),
                plan.entities().values().stream().map(EntityShape::of).toList(),
                TableShape.byName(shapes, FileShape::path, shape -> shape));
    }

    private Optional<FileShape> unchanged(GeneratedFile file) {
        return Optional.ofNullable(files.get(file.path()))
                .filter(old -> old.hash().equals(Checksum.of(FileShape.body(file))));
    }
}
