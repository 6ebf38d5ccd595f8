package dev.stagecraft.plan.scenario;

import dev.stagecraft.model.Entity;
import dev.stagecraft.model.EntityId;
import dev.stagecraft.model.Model;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The scenarios of a model. SQL and Java both render each, so as many as a small heap holds are worked out once. */
public final class Scenarios {
    private static final int MOST_KEPT = 2000;

    private final Model model;
    private final Map<EntityId, Scenario> kept = new ConcurrentHashMap<>();

    public Scenarios(Model model) {
        this.model = model;
    }

    public Scenario of(Entity entity) {
        Scenario scenario = kept.remove(entity.id());
        if (scenario == null) {
            scenario = Scenario.of(model, entity);
            if (model.settings().javaPackage() != null && kept.size() < MOST_KEPT) {
                kept.put(entity.id(), scenario);
            }
        }
        return scenario;
    }
}
