package dev.stagecraft.generate;

import dev.stagecraft.archetype.Renderer;
import dev.stagecraft.archetype.Templates;
import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.javagen.JavaCollisions;
import dev.stagecraft.model.EntityId;
import dev.stagecraft.model.Model;
import dev.stagecraft.output.GeneratedFile;
import dev.stagecraft.plan.Collisions;
import dev.stagecraft.plan.Plan;
import dev.stagecraft.plan.SeedPlan;
import dev.stagecraft.plan.Stamp;
import dev.stagecraft.plan.publish.Unsupported;
import dev.stagecraft.plan.rules.TenantFilterValidator;
import dev.stagecraft.resolve.Resolver;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ForkJoinTask;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** From a models folder to files in memory. */
public final class Pipeline {
    private Pipeline() {}

    /** The checked model alone, which takes a fraction of the time. */
    public static Model model(Path models) {
        return model(models, new Diagnostics());
    }

    static Model model(Path models, Diagnostics diagnostics) {
        Model model = Resolver.resolve(models, diagnostics);
        diagnostics.refuseOnErrors();
        return model;
    }

    /** What a database that is up to date has recorded for some staged entities. */
    public static Map<EntityId, Stamp> stamps(Model model, @Nullable Path userTemplates, Set<EntityId> ids) {
        Diagnostics diagnostics = new Diagnostics();
        Set<EntityId> written =
                ids.stream().flatMap(id -> model.entity(id).written().stream()).collect(Collectors.toSet());
        // A user's template may read the plan of any entity.
        Plan plan = Plan.of(model, Map.of(), id -> userTemplates != null || written.contains(id));
        Map<EntityId, Stamp> stamps = Renderer.stamps(plan, ids, userTemplates, diagnostics);
        diagnostics.refuseOnErrors();
        return stamps;
    }

    /**
     * Generates every file, or none.
     *
     * @throws dev.stagecraft.diagnostic.Refusal with all the errors of the models and their files, or else of running the templates
     */
    public static Generation run(Path models, @Nullable Path userTemplates) {
        Diagnostics diagnostics = new Diagnostics();
        ForkJoinTask<Templates> parsing = ForkJoinTask.adapt(() -> new Templates(userTemplates, diagnostics))
                .fork();
        Model model = Resolver.resolve(models, diagnostics);
        Collisions.report(model, diagnostics);
        JavaCollisions.report(model, diagnostics);
        TenantFilterValidator.validate(model, diagnostics);
        Map<String, SeedPlan> seeds = SeedPlan.read(model, diagnostics);
        Templates templates = parsing.join();
        diagnostics.refuseOnErrors();
        Unsupported.report(model, diagnostics);
        diagnostics.refuseOnErrors();

        Plan plan = Plan.of(model, seeds);
        List<GeneratedFile> sql = Renderer.render(plan, templates, diagnostics);
        diagnostics.refuseOnErrors();

        return new Generation(plan, sql, diagnostics.warnings(), diagnostics.namedFiles());
    }
}
