package dev.stagecraft.resolve.rules;

import dev.stagecraft.diagnostic.Position;
import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.resolve.field.Fields;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One rule whose keys were checked against its type, whether it was written out or came from a template.
 *
 * @param subject the column that a template is applied to
 */
record Declaration(
        String name,
        Position position,
        RuleType type,
        Fields fields,
        @Nullable String subject) {

    static Optional<Declaration> read(String name, Position position, Field written) {
        Field body = Fields.respelt(written, List.of("type"));
        Optional<Field> type = body.get("type");
        if (type.isEmpty()) {
            return body.refuse(
                    "a rule is a map with a 'type'",
                    "write it as in {type: not_null, column: email}, or name a 'template'");
        }
        return type.get()
                .constant("rule type", RuleType.values())
                .map(known -> new Declaration(name, position, known, Fields.of(body, known.keys()), null));
    }
}
