package dev.stagecraft.resolve;

import dev.stagecraft.diagnostic.Spelling;
import dev.stagecraft.expression.Fault;
import dev.stagecraft.expression.SqlText;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Value;
import dev.stagecraft.resolve.entity.Entities;
import dev.stagecraft.resolve.entity.ReferenceBinder;
import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.resolve.field.Fields;
import dev.stagecraft.resolve.field.Vocabulary;
import dev.stagecraft.sql.SqlType;
import dev.stagecraft.sql.TypeChange;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Binds what a publish says of one staged row: SQL, and lookups.
 *
 * @param each the names of the target's arrays
 */
record ValueBinder(
        Entities entities, ReferenceBinder references, Entity source, List<Column> params, Set<String> each) {
    ValueBinder withEach(Set<String> names) {
        return new ValueBinder(entities, references, source, params, names);
    }

    Optional<Value> value(Entity target, Column column, Field field) {
        if (column.generated()) {
            return field.refuse("column '" + column.name() + "' is generated", "remove its value, or 'generated'");
        }
        if (!field.isMap()) {
            return field.refuse(
                    "expected {sql: ...} or {lookup: ..., match: ...}",
                    "write a column as {sql: staged.code}, and a constant as {sql: \"'text'\"}");
        }
        Fields value = Fields.of(field, Vocabulary.VALUE);
        return value.either("sql", "lookup").flatMap(given -> {
            if (value.has("lookup")) {
                return lookup(target, column, given, value);
            }
            value.forbid(List.of("match", "shared", "on_missing"), "belongs to a lookup", "remove it");
            return expression(given).map(Value.class::cast);
        });
    }

    private Optional<Value> lookup(Entity target, Column column, Field field, Fields value) {
        return entities.path(field, source.id().component()).flatMap(path -> {
            Entity parent = path.entity();
            if (path.columns().size() != 1) {
                return field.refuse(
                        "a lookup gives one column",
                        "name it, as in '" + parent.id().name() + ".id'");
            }
            SqlType found = parent.column(path.columns().get(0)).type();
            if (!takes(column.type(), found)) {
                field.error(
                        "the lookup gives " + found + ", but '" + column.name() + "' is " + column.type(),
                        "give it that type, or a wider one");
            }
            Map<String, Value.Plain> match = new LinkedHashMap<>();
            value.required("match", "{name: staged.name}").ifPresent(map -> {
                map.entries()
                        .forEach(entry -> entry.key()
                                .oneOf("column", Column.names(parent.columns()))
                                .ifPresent(name -> expression(entry.value()).ifPresent(sql -> match.put(name, sql))));
                if (map.isMap() && map.entries().isEmpty()) {
                    map.error("a lookup needs a column to match", "write it as in {name: staged.name}");
                }
            });
            // Here a null is a value.
            boolean optional = value.values().containsKey("on_missing")
                    && (!value.has("on_missing") || value.chooses("on_missing", "fail", "null"));
            boolean shared = references.seesSystem(field, target, parent, value);
            return Optional.of(new Value.Lookup(parent.id(), path.columns().get(0), match, shared, optional));
        });
    }

    /** A cast to a float would add binary noise. */
    private static boolean takes(SqlType column, SqlType found) {
        return column.equals(found)
                || column.equals(found.widest())
                || (column.element().family() != SqlType.Family.FLOAT && new TypeChange(found, column).widens());
    }

    /** SQL as a value. A lone staged column or parameter has a known type, which spares it a cast. */
    private Optional<Value.Plain> expression(Field field) {
        return sql(field).map(sql -> {
            Optional<Value.Plain> lone = SqlText.qualified(sql).stream()
                    .filter(name -> name.length() == sql.length())
                    .findFirst()
                    .flatMap(name -> switch (name.alias()) {
                        case "staged" ->
                            Column.find(source.staging().columns(), name.column())
                                    .map(Value.Staged::new);
                        case "params" ->
                            Column.find(params, name.column())
                                    .map(param -> new Value.Expression(sql, param.type(), List.of()));
                        default -> Optional.empty();
                    });
            return lone.orElseGet(() -> new Value.Expression(sql, null, SqlText.reads(sql, "staged", stagedNames())));
        });
    }

    private List<String> stagedNames() {
        return Stream.concat(Column.names(source.staging().columns()).stream(), Stream.of("dq_row_id"))
                .toList();
    }

    /** SQL whose qualified names are all known. */
    Optional<String> sql(Field field) {
        Map<String, Collection<String>> known =
                Map.of("staged", stagedNames(), "params", Column.names(params), "each", each);
        Optional<String> sql = field.sqlValue(
                known.values().stream().flatMap(Collection::stream).toList());
        for (SqlText.Qualified name :
                sql.flatMap(sound -> field.text()).map(SqlText::qualified).orElse(List.of())) {
            Collection<String> names = known.get(name.alias());
            if (names != null && !names.contains(name.column())) {
                String kind = name.alias().equals("params") ? "parameter" : name.alias() + " column";
                field.report(new Fault(
                        name.offset(),
                        name.length(),
                        "unknown " + kind + " '" + name.column() + "'",
                        Spelling.hint(name.column(), names)));
            }
        }
        return sql;
    }
}
