package dev.stagecraft.resolve.rules;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.model.Check;
import dev.stagecraft.model.Condition;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Rule;
import dev.stagecraft.resolve.entity.ReferenceBinder;
import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.resolve.field.Fields;
import dev.stagecraft.resolve.field.ModelsFolder;
import dev.stagecraft.resolve.suite.Suite;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Binds the {@code rules} and {@code suites} of entities. Thread-safe. */
public final class RuleBinder {
    private static final String BUILT_IN = "model.";
    private static final int MAX_RULES = 5_000;

    private final Enumerations enumerations;
    private final Templates templates;
    private final ReferenceBinder references;
    private final ModelsFolder folder;

    public RuleBinder(
            List<Field> enumerationDocuments,
            List<Field> templateDocuments,
            ReferenceBinder references,
            ModelsFolder folder) {
        this.enumerations = new Enumerations(enumerationDocuments);
        this.templates = new Templates(Template.read(templateDocuments));
        this.references = references;

        this.folder = folder;
    }

    /** The rules of an entity that opted in, in the order in which they are written. */
    public List<Rule> bind(Entity entity, Fields entityDocument) {
        List<Rule> rules = new ArrayList<>();
        Consumer<Declaration> binder = declaration -> rule(entity, declaration).ifPresent(rules::add);
        for (Field.Named entry : entityDocument.entries("rules")) {
            Field body = Fields.respelt(entry.value(), List.of("template"));
            entry.key().name().ifPresent(name -> {
                if (body.get("template").isPresent()) {
                    templates.expand(new Field.Named(name, entry.key(), body), entity, binder);
                } else {
                    Declaration.read(name, entry.key().position(), body).ifPresent(binder);
                }
            });
        }
        entityDocument.items("suites").forEach(suite -> rules.addAll(Suite.read(suite, folder, entity)));
        checkNames(rules, entityDocument.map().diagnostics());
        if (rules.size() > MAX_RULES) {
            entityDocument
                    .map()
                    .diagnostics()
                    .error(
                            rules.get(MAX_RULES).position(),
                            "entity '%s' has %s rules, and the limit is %s"
                                    .formatted(entity.id().name(), rules.size(), MAX_RULES),
                            "merge rules, for example into an 'in_set' or a 'query'");
        }
        return List.copyOf(rules);
    }

    private Optional<Rule> rule(Entity entity, Declaration declaration) {
        Fields fields = declaration.fields();
        StagedColumns staged = new StagedColumns(entity.staging().columns(), declaration.subject());
        Optional<Check> check =
                new CheckBinder(entity, fields, staged, enumerations, references).bind(declaration.type());
        String description = fields.get("description").flatMap(staged::prose).orElse(null);
        String note = fields.get("note").flatMap(staged::prose).orElse(null);
        Rule.Severity severity = fields.get("severity")
                .flatMap(word -> word.constant("severity", Rule.Severity.values()))
                .orElse(Rule.Severity.CRITICAL);
        boolean enabled = fields.flag("enabled", true);
        boolean allTenants = fields.flag("all_tenants", false);
        Condition when = fields.get("when").flatMap(staged::condition).orElse(null);
        Thresholds thresholds = fields.get("thresholds").map(Thresholds::read).orElse(Thresholds.NONE);
        Optional<Integer> tier = fields.get("tier")
                .flatMap(field ->
                        field.checked("tier", "write a whole number from 0 to 9999", text -> text.matches("\\d{1,4}")))
                .map(Integer::valueOf);
        return check.map(bound -> new Rule(
                declaration.name(),
                bound,
                description,
                note,
                severity,
                enabled,
                when,
                thresholds.uncertain(),
                thresholds.failed(),
                tier.orElse(bound.tier()),
                allTenants,
                declaration.position()));
    }

    private static void checkNames(List<Rule> rules, Diagnostics diagnostics) {
        Map<String, Rule> byName = new HashMap<>();
        for (Rule rule : rules) {
            Rule first = byName.putIfAbsent(rule.name(), rule);
            if (first != null) {
                diagnostics.error(
                        rule.position(),
                        "two rules are named '" + rule.name() + "'; the other is at " + first.position(),
                        "rename one of them");
            } else if (rule.name().startsWith(BUILT_IN)) {
                diagnostics.error(
                        rule.position(),
                        "names that start with '" + BUILT_IN + "' are those of built-in rules",
                        "rename the rule, or the suite's file");
            }
        }
    }
}
