package dev.stagecraft.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.model.Entity;
import dev.stagecraft.model.EntityId;
import dev.stagecraft.model.Model;
import dev.stagecraft.naming.Names;
import dev.stagecraft.plan.publish.Catalog;
import dev.stagecraft.plan.scenario.Scenario;
import dev.stagecraft.plan.scenario.Scenarios;
import dev.stagecraft.plan.table.Stored;
import dev.stagecraft.plan.table.Tables;
import dev.stagecraft.sql.Sql;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that is generated for a model.
 *
 * @param entities by component and name
 * @param seeds by the code of each dataset that has a file
 */
public record Plan(
        Model model,
        Names names,
        Map<EntityId, EntityPlan> entities,
        Map<String, SeedPlan> seeds,
        Scenarios scenarios) {
    /** With {@code row_security} off, a policy that would hide rows raises an error. */
    private static final List<String> FIXED_SETTINGS = List.of(
            "standard_conforming_strings = on",
            "array_nulls = on",
            "transform_null_equals = off",
            "quote_all_identifiers = off",
            "extra_float_digits = 1",
            "bytea_output = hex",
            "datestyle = 'ISO, YMD'",
            "intervalstyle = postgres",
            "xmloption = content",
            "row_security = off");
    /** Plans a model that has no errors. */
    public static Plan of(Model model, Map<String, SeedPlan> seeds) {
        return of(model, seeds, entity -> true);
    }

    /** Plans some of its entities only. */
    public static Plan of(Model model, Map<String, SeedPlan> seeds, Predicate<EntityId> chosen) {
        Catalog catalog = new Catalog(model);
        Map<EntityId, EntityPlan> entities = new LinkedHashMap<>();
        model.entities().values().parallelStream()
                .filter(entity -> chosen.test(entity.id()))
                .map(entity -> EntityPlan.of(entity, catalog))
                .forEachOrdered(plan -> entities.put(plan.entity().id(), plan));
        return new Plan(model, catalog.names(), Collections.unmodifiableMap(entities), seeds, new Scenarios(model));
    }

    public EntityPlan entity(EntityId id) {
        return requireNonNull(entities.get(id));
    }

    /** The generated test of an entity that has a publish function. */
    public Scenario scenario(Entity entity) {
        return scenarios.of(entity);
    }

    /** The version of the registry's own tables. SQL that was generated for an earlier one refuses them. */
    public int registryVersion() {
        return 2;
    }

    /**
     * The {@code time_zone} of a store whose open end is computed; null if there is none. PostgreSQL caches the value of
     * such an expression in plans and index predicates, so every statement must evaluate it in that zone.
     */
    public @Nullable String getDeclaredTimeZone() {
        return model.entities().values().stream()
                .map(entity -> new Stored(names.of(entity)))
                .filter(store -> store.getTimeZone() != null && store.hasComputedOpenEnd())
                .map(Stored::getTimeZone)
                .findFirst()
                .orElse(null);
    }

    /** The time zone in which scripts, rules and casts run, whatever the session's. */
    public String getTimeZone() {
        return requireNonNullElse(getDeclaredTimeZone(), "UTC");
    }

    /** The settings that affect how SQL is parsed or what it returns, each as {@code name = value}. */
    public List<String> fixedSettings() {
        return Stream.concat(FIXED_SETTINGS.stream(), Stream.of("timezone = " + Sql.literal(getTimeZone())))
                .toList();
    }

    /** The statements that start a script's transaction, so that its checks and casts mean the same for every session. */
    public String preamble() {
        return fixedSettings().stream()
                .map(setting -> "\nset local " + setting + ";")
                .collect(joining("", "set local client_min_messages = warning;", ""));
    }

    /** The role that a session acts as, in SQL. */
    public String caller() {
        return Tables.CALLER;
    }
}
