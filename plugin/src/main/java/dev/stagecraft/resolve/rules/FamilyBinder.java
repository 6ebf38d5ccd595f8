package dev.stagecraft.resolve.rules;

import dev.stagecraft.model.Check;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.resolve.entity.Entities;
import dev.stagecraft.resolve.entity.ReferenceBinder;
import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.resolve.field.Fields;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Binds the rules that read the related staged rows of an entity. */
record FamilyBinder(Entities entities) {
    Optional<Check> bind(Check.Relation relation, Entity entity, Fields rule) {
        Optional<Field> match = rule.required("match", "{its_column: own_column}");
        return rule.required("entity", "account")
                .flatMap(name -> entities.findStaged(name, entity.id().component()))
                .flatMap(other ->
                        match.map(pairs -> new Check.Family(relation, other.id(), match(pairs, entity, other))));
    }

    private static Map<String, String> match(Field pairs, Entity entity, Entity other) {
        Map<String, String> match = new LinkedHashMap<>();
        for (Field.Named pair : pairs.entries()) {
            Optional<Column> own = staged(pair.value(), entity);
            staged(pair.key(), other)
                    .ifPresent(theirs -> own.ifPresent(ours -> {
                        ReferenceBinder.checkTypes(pair.value(), ours, theirs);
                        match.put(theirs.name(), ours.name());
                    }));
        }
        if (pairs.isMap() && pairs.entries().isEmpty()) {
            pairs.error("'match' is empty", "pair a column of " + other.id().name() + " with one of this entity");
        }
        return Collections.unmodifiableMap(match);
    }

    private static Optional<Column> staged(Field name, Entity entity) {
        List<Column> columns = entity.staging().columns();
        return name.oneOf("column of " + entity.id().name(), Column.names(columns))
                .flatMap(found -> Column.find(columns, found));
    }
}
