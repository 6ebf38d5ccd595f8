package dev.stagecraft.resolve;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.EntityId;
import dev.stagecraft.model.Model;
import dev.stagecraft.model.Publish;
import dev.stagecraft.model.Settings;
import dev.stagecraft.resolve.entity.Draft;
import dev.stagecraft.resolve.entity.Entities;
import dev.stagecraft.resolve.entity.EntityBinder;
import dev.stagecraft.resolve.entity.ReferenceBinder;
import dev.stagecraft.resolve.entity.StagedDefaults;
import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.resolve.field.ModelsFolder;
import dev.stagecraft.resolve.rules.RuleBinder;
import dev.stagecraft.resolve.rules.Template;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Reads a models folder into a checked model: first each entity's own parts, then all that names other entities. */
public final class Resolver {
    private Resolver() {}

    /** The model. After an error it holds what could be understood, which can be checked further but not planned. */
    public static Model resolve(Path path, Diagnostics diagnostics) {
        ModelsFolder folder = new ModelsFolder(path);
        Documents documents = Documents.read(folder, diagnostics);
        Settings settings = SettingsBinder.bind(documents.settings());

        Map<EntityId, Draft> written = drafts(documents.of("entity"), settings, diagnostics);
        Map<EntityId, Draft> drafts = each(written, new StagedDefaults(new Entities(written))::fill);
        Entities entities = new Entities(drafts);
        ReferenceBinder references = new ReferenceBinder(settings, entities);
        PublishBinder publishing = new PublishBinder(entities, references, folder);
        RuleBinder rules = new RuleBinder(documents.of("enumeration"), documents.of("template"), references, folder);
        Map<EntityId, Optional<Publish>> publishes = each(drafts, publishing::bind);
        Map<EntityId, List<Publish.Target>> writers = publishes.values().stream()
                .flatMap(Optional::stream)
                .flatMap(publish -> publish.targets().stream())
                .collect(Collectors.groupingBy(Publish.Target::entity));
        Map<EntityId, Entity> linked = each(drafts, draft -> {
            Entity entity = draft.entity();
            return entity.linked(
                    references.all(draft, writers.getOrDefault(entity.id(), List.of())),
                    entity.artefact(),
                    requireNonNull(publishes.get(entity.id())).orElse(null),
                    entity.artefact() == null || entity.columns().isEmpty()
                            ? List.of()
                            : rules.bind(entity, draft.fields()));
        });

        DatasetBinder datasets = new DatasetBinder(entities, folder, documents.of("dataset"));
        Model model = new Model(
                settings,
                Collections.unmodifiableMap(linked),
                datasets.datasets(),
                datasets.bundles(documents.of("bundle")));
        SettingsBinder.checkGrants(documents.settings(), model);
        new Wiring(model, diagnostics).check();
        return model;
    }

    private static Map<EntityId, Draft> drafts(List<Field> documents, Settings settings, Diagnostics diagnostics) {
        Map<EntityId, Draft> drafts = new TreeMap<>();
        documents.parallelStream()
                .flatMap(document -> EntityBinder.bind(document, settings).stream())
                .forEachOrdered(draft -> {
                    Draft first = drafts.putIfAbsent(draft.entity().id(), draft);
                    if (first != null) {
                        diagnostics.error(
                                draft.entity().position(),
                                "entity '" + first.entity().id() + "' is already declared at "
                                        + first.entity().position(),
                                "rename one of the two");
                    }
                });
        return drafts;
    }

    /** Binds one part of every entity, on all cores. */
    private static <T> Map<EntityId, T> each(Map<EntityId, Draft> drafts, Function<Draft, T> binder) {
        return List.copyOf(drafts.values()).parallelStream()
                .collect(
                        Collectors.toMap(draft -> draft.entity().id(), binder, (first, second) -> first, TreeMap::new));
    }

    /** The project's rule templates, which the model holds only as the rules that they yield. */
    public static List<Template> templates(Path folder) {
        Diagnostics diagnostics = new Diagnostics();
        Map<String, Template> templates = Template.read(
                Documents.read(new ModelsFolder(folder), diagnostics).of("template"));
        diagnostics.refuseOnErrors();
        return List.copyOf(templates.values());
    }
}
