package dev.stagecraft.resolve.rules;

import dev.stagecraft.diagnostic.Diagnostic;
import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.diagnostic.Position;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.resolve.field.Fields;
import dev.stagecraft.resolve.field.Vocabulary;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns the uses of templates into rules. */
record Templates(Map<String, Template> templates) {

    /** Hands over each rule that a use of a template stands for. */
    void expand(Field.Named use, Entity entity, Consumer<Declaration> binder) {
        Fields fields = Fields.of(use.value(), Vocabulary.TEMPLATE_USE);
        Map<String, Field> members = fields.get("template")
                .flatMap(name -> name.declared("template", templates.keySet()))
                .map(templates::get)
                .map(Template::rules)
                .orElse(Map.of());
        if (!fields.has("column") && !fields.has("columns")) {
            members.forEach((member, body) -> apply(use, fields, name(use.name(), member), body, null, binder));
            return;
        }
        for (Column column : new StagedColumns(entity.staging().columns(), null).columns(fields)) {
            String suffix = fields.has("columns") ? column.name() : "";
            members.forEach((member, body) ->
                    apply(use, fields, name(name(use.name(), member), suffix), body, column.name(), binder));
        }
    }

    private static String name(String stem, String suffix) {
        return suffix.isEmpty() ? stem : stem + "_" + suffix;
    }

    /** An error inside the template depends on where it is used, so its hint names that place too. */
    private static void apply(
            Field.Named use,
            Fields overrides,
            String name,
            Field body,
            @Nullable String subject,
            Consumer<Declaration> binder) {
        Diagnostics inside = new Diagnostics();
        Position position = use.key().position();
        Declaration.read(name, position, new Field(body.node(), inside)).ifPresent(rule -> {
            Map<String, Field> values = new HashMap<>(rule.fields().values());
            Vocabulary.COMMON.keys().forEach(key -> overrides.get(key).ifPresent(value -> values.put(key, value)));
            binder.accept(new Declaration(
                    name, position, rule.type(), new Fields(rule.fields().map(), values), subject));
        });
        for (Diagnostic error : inside.errors()) {
            body.diagnostics()
                    .error(error.position(), error.message(), error.hint() + "\nthe template is used at " + position);
        }
    }
}
