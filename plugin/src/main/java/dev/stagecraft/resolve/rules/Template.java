package dev.stagecraft.resolve.rules;

import dev.stagecraft.diagnostic.Position;
import dev.stagecraft.expression.Scope;
import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.resolve.field.Fields;
import dev.stagecraft.resolve.field.Vocabulary;
import dev.stagecraft.syntax.Node;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One rule, or a set of them, to be used by name.
 *
 * @param rules by their names; a template's only rule has the empty name
 */
public record Template(String name, @Nullable String description, Map<String, Field> rules, Position position) {

    /** The templates that these documents declare, by name. One that nobody uses is checked too. */
    public static Map<String, Template> read(List<Field> documents) {
        Map<String, Template> templates = new TreeMap<>();
        Fields.byName(documents, "template", Vocabulary.TEMPLATE)
                .forEach((name, fields) -> templates.put(
                        name,
                        new Template(
                                name,
                                fields.text("description"),
                                rules(fields),
                                fields.map().position())));
        return templates;
    }

    private static Map<String, Field> rules(Fields template) {
        Map<String, Field> rules = new LinkedHashMap<>();
        template.get("rule").ifPresent(rule -> rules.put("", rule));
        template.entries("rules")
                .forEach(entry -> entry.key().name().ifPresent(name -> rules.put(name, entry.value())));
        if (rules.isEmpty() || template.has("rule") == template.has("rules")) {
            template.map().error("a template has either 'rule' or 'rules'", "give one rule, or a map of named rules");
        }
        rules.forEach((name, body) -> Declaration.read(name, body.position(), body));
        return rules;
    }

    /** Whether a use must name a column: a rule mentions {@code {column}}, or needs a column and names none. */
    public boolean takesColumn() {
        return rules.values().stream()
                .flatMap(body -> Declaration.read(name, position, body).stream())
                .anyMatch(rule -> rule.fields().values().values().stream().anyMatch(Template::mentionsSubject)
                        || (rule.type().keys().contains("column")
                                && !rule.fields().has("column")
                                && !rule.fields().has("columns")));
    }

    private static boolean mentionsSubject(Field value) {
        return value.items().stream()
                .anyMatch(item -> StagedColumns.isSubject(item)
                        || (item.node() instanceof Node.Scalar scalar
                                && scalar.text().contains(Scope.SUBJECT)));
    }
}
