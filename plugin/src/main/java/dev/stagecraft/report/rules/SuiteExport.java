package dev.stagecraft.report.rules;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import dev.stagecraft.model.Check;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Rule;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An entity's rules as a Great Expectations 1.x suite.
 *
 * @param losses each rule that is left out or changed, with the reason
 */
public record SuiteExport(String json, int expectations, List<String> losses) {
    private static final Gson JSON =
            new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create();

    public static SuiteExport of(Entity entity) {
        List<Object> expectations = new ArrayList<>();
        List<String> losses = new ArrayList<>();
        for (Rule rule : entity.rules()) {
            Optional<Expectation> expectation =
                    obstacle(rule).isPresent() ? Optional.empty() : Expectation.of(entity, rule);
            expectation.ifPresent(found -> expectations.add(item(rule, found)));
            if (expectation.isEmpty()) {
                losses.add(rule.name() + " is left out: "
                        + obstacle(rule).orElse("no expectation has its SQL, its 'when' and its tolerance together"));
            } else if (!rule.uncertain().toString().equals(rule.failed().toString())) {
                losses.add(rule.name() + " passes where it was uncertain: a suite has one threshold");
            }
        }
        Map<String, Object> suite = new LinkedHashMap<>();
        suite.put("name", entity.plural());
        suite.put("expectations", expectations);
        return new SuiteExport(JSON.toJson(suite) + "\n", expectations.size(), losses);
    }

    private static Optional<String> obstacle(Rule rule) {
        Check check = rule.check();
        if (!rule.enabled()) {
            return Optional.of("it is not enabled");
        } else if (check instanceof Check.References || check instanceof Check.Family) {
            return Optional.of("it reads another table");
        } else if (check instanceof Check.Shape || check instanceof Check.Absent) {
            return Optional.of("it is about the staging shape; copy it from the suite that it came from");
        }
        return rule.failed().isZero() || rule.failed().percent()
                ? Optional.empty()
                : Optional.of("its threshold is a count, and 'mostly' is a share");
    }

    private static Map<String, Object> item(Rule rule, Expectation expectation) {
        Map<String, Object> item = new LinkedHashMap<>();
        item.put("type", expectation.type().toString());
        item.put("kwargs", expectation.kwargs());
        item.put("severity", rule.severity().toString());
        Optional.ofNullable(rule.description()).ifPresent(text -> item.put("description", text));
        Optional.ofNullable(rule.note()).ifPresent(text -> item.put("notes", text));
        Map<String, Object> meta = new LinkedHashMap<>(Map.of("rule", rule.name()));
        if (rule.allTenants()) {
            meta.put("all_tenants", true);
        }
        item.put("meta", meta);
        return item;
    }
}
