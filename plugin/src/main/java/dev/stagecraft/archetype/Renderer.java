package dev.stagecraft.archetype;

import static java.util.stream.Collectors.toMap;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.diagnostic.Position;
import dev.stagecraft.model.Dataset;
import dev.stagecraft.model.EntityId;
import dev.stagecraft.model.Settings;
import dev.stagecraft.naming.Claims;
import dev.stagecraft.output.GeneratedFile;
import dev.stagecraft.output.Header;
import dev.stagecraft.output.Packer;
import dev.stagecraft.plan.Plan;
import dev.stagecraft.plan.Stamp;
import dev.stagecraft.sql.Sql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs each archetype on each of its subjects. A template that prints nothing yields no file. */
public final class Renderer {
    private final Plan plan;
    private final Templates templates;
    private final Includes includes = new Includes();
    private final Packer packer = new Packer();
    private final Map<String, Object> shared;

    private record Rendered(Archetype archetype, Position position, GeneratedFile file) {}

    private Renderer(Plan plan, Templates templates) {
        this.plan = plan;
        this.templates = templates;
        Settings settings = plan.model().settings();
        String dq = Sql.name(settings.schema()) + "." + plan.names().prefix() + "dq_";
        shared = Map.of(
                "plan",
                plan,
                "settings",
                settings,
                "dq",
                dq,
                "includes",
                includes,
                "inventory",
                new Inventory(includes, settings.schema()),
                "registry_stamp",
                RegistryStamp.TEXT);
    }

    /** Every file of the SQL folder, by path. */
    public static List<GeneratedFile> render(Plan plan, Templates templates, Diagnostics diagnostics) {
        Renderer renderer = new Renderer(plan, templates);
        List<Subject> subjects = Subject.all(plan);
        List<Rendered> all = new ArrayList<>(renderer.pass(Archetype.PLAIN, subjects));
        // These may include the files of any archetype before them.
        Stream.concat(templates.added().stream(), Archetype.LISTS.stream())
                .forEach(archetype -> all.addAll(renderer.pass(List.of(archetype), subjects)));

        Claims paths = new Claims(diagnostics);
        for (Rendered each : all) {
            paths.claim(
                    each.file().path().toLowerCase(Locale.ROOT),
                    "a file of archetype '" + each.archetype().name() + "'",
                    each.position());
        }
        return all.stream()
                .map(Rendered::file)
                .sorted(Comparator.comparing(GeneratedFile::path))
                .toList();
    }

    /** The stamps that the rules files of some staged entities record. Nothing else is rendered. */
    public static Map<EntityId, Stamp> stamps(
            Plan plan, Set<EntityId> ids, @Nullable Path userTemplates, Diagnostics diagnostics) {
        List<Archetype> covered = Archetype.PLAIN.stream().filter(Stamps::cover).toList();
        Renderer renderer = new Renderer(plan, new Templates(userTemplates, diagnostics, covered));
        return ids.stream()
                .map(plan::entity)
                .collect(toMap(
                        each -> each.entity().id(),
                        each -> Stamps.of(plan, each.entity(), renderer.drafts(covered, Subject.entity(each)))));
    }

    /** Renders on all cores, and lets later passes include the files. */
    private List<Rendered> pass(List<Archetype> archetypes, List<Subject> subjects) {
        List<Rendered> rendered = subjects.parallelStream()
                .<Rendered>mapMulti((subject, files) -> {
                    List<Draft> drafts = drafts(archetypes, subject);
                    for (Draft draft : drafts) {
                        GeneratedFile file = Stamps.fill(plan, draft, drafts).file();
                        if (subject.variables().get("dataset") instanceof Dataset dataset
                                && plan.seeds().containsKey(dataset.code())) {
                            file = plan.seeds().get(dataset.code()).expandPlaceholders(file);
                        }
                        files.accept(new Rendered(draft.archetype(), subject.position(), packer.pack(file)));
                    }
                })
                .toList();
        rendered.forEach(each -> includes.add(each.archetype(), each.file()));
        return rendered;
    }

    private List<Draft> drafts(List<Archetype> archetypes, Subject subject) {
        List<Draft> drafts = new ArrayList<>();
        for (Archetype archetype : archetypes) {
            if (subject.scopes().contains(archetype.scope())) {
                String path = archetype.scope().fill(archetype.path(), subject.fileNames());
                Map<String, Object> own = Map.of("path", path, "header", Header.text(subject.model(), path));
                String body = templates
                        .run(archetype, List.of(shared, subject.variables(), own, Stamps.variables(archetype)))
                        .strip();
                if (!body.isEmpty()) {
                    drafts.add(new Draft(archetype, subject, path, body));
                }
            }
        }
        return drafts;
    }
}
