package dev.stagecraft.resolve;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Publish;
import dev.stagecraft.model.Value;
import dev.stagecraft.resolve.entity.EntityBinder;
import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.resolve.field.Fields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides where each column of one target's store comes from. */
record TargetBinder(ValueBinder publish, Entity target, Fields fields) {
    /** Empty if a column that needs a source has none. */
    Optional<Publish.Target> bind() {
        Map<String, String> each = new LinkedHashMap<>();
        for (Field.Named entry : fields.entries("each")) {
            entry.key()
                    .identifier()
                    .ifPresent(name -> each.put(name, publish.sql(entry.value()).orElse("null")));
        }
        ValueBinder binder = publish.withEach(each.keySet());
        List<Map<String, @Nullable String>> rows = fields.items("rows").stream()
                .map(row -> EntityBinder.row(row, target.columns()))
                .toList();
        Map<String, Field> given = new HashMap<>();
        for (Field.Named entry : fields.entries("values")) {
            entry.key()
                    .oneOf("column", Column.names(target.columns()))
                    .ifPresent(name -> given.put(name, entry.value()));
        }

        Map<String, Value> values = new LinkedHashMap<>();
        List<Column> unmapped = new ArrayList<>();
        for (Column column : target.columns()) {
            Field field = given.get(column.name());
            Optional<Value> value =
                    field == null ? byName(column, rows, each.keySet()) : binder.value(target, column, field);
            value.ifPresent(found -> values.put(column.name(), found));
            if (value.isEmpty()
                    && field == null
                    && (column.required() || target.key().contains(column.name()))) {
                unmapped.add(column);
            }
        }
        report(unmapped);
        values.forEach((column, value) -> {
            if (value instanceof Value.Lookup lookup && lookup.entity().equals(target.id())) {
                checkHierarchy(requireNonNull(given.get(column)), column, lookup, values);
            }
        });
        boolean constant =
                !rows.isEmpty() && each.isEmpty() && values.values().stream().noneMatch(Value::readsStaged);
        Publish.Target bound = new Publish.Target(
                target.id(),
                values,
                fields.get("where").flatMap(binder::sql).orElse(null),
                fields.flag("distinct", constant),
                each,
                rows);
        return unmapped.isEmpty() ? Optional.of(bound) : Optional.empty();
    }

    private Optional<Value> byName(Column column, List<Map<String, @Nullable String>> rows, Set<String> each) {
        if (column.generated()) {
            return Optional.empty();
        }
        if (rows.stream().anyMatch(row -> row.containsKey(column.name()))) {
            return Optional.of(new Value.Expression("literal." + column.sql(), column.type(), List.of()));
        }
        if (each.contains(column.name())) {
            return Optional.of(new Value.Expression("each." + column.sql(), null, List.of()));
        }
        return Column.find(publish.source().staging().columns(), column.name()).map(Value.Staged::new);
    }

    /** A row finds its parent by columns that must be known before any parent is. */
    private void checkHierarchy(Field field, String column, Value.Lookup lookup, Map<String, Value> values) {
        Stream.concat(Stream.of(lookup.column()), lookup.match().keySet().stream())
                .filter(name -> values.get(name) instanceof Value.Lookup other
                        ? other.entity().equals(target.id())
                        : !values.containsKey(name)
                                && !(name.equals(lookup.column())
                                        && target.column(name).generated()))
                .forEach(name -> field.error(
                        "a parent cannot be found through '" + name + "', which the staged row does not give",
                        "match by staged columns, such as the key"));
        if (target.key().contains(column)) {
            field.error("the key cannot hold a lookup into the entity itself", "key the rows by a staged code or path");
        }
    }

    private void report(List<Column> unmapped) {
        Diagnostics diagnostics = fields.map().diagnostics();
        Entity source = publish.source();
        boolean own = target.id().equals(source.id());
        if (!unmapped.isEmpty() && own && source.position().source().isOrg()) {
            diagnostics.warning(
                    source.position(),
                    "'" + source.id().name() + "' gets no publish function: no staged column gives "
                            + String.join(", ", Column.names(unmapped)),
                    "add a YAML file with\nentity: " + source.id().name() + "\nextends: org\npublish:\n  values:"
                            + unmapped.stream()
                                    .map(column -> "\n    " + column.name() + ": {sql: ...}")
                                    .collect(joining()));
            return;
        }
        unmapped.forEach(column -> diagnostics.error(
                own ? column.position() : fields.map().position(),
                "nothing gives a value for the required column '" + column.name() + "' of '"
                        + target.id().name() + "'",
                "stage a column of that name, or add it to 'values'"
                        + (target.key().contains(column.name()) ? "" : ", or give it a default")));
    }
}
