package dev.stagecraft.resolve.entity;

import dev.stagecraft.model.Artefact;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.EntityId;
import dev.stagecraft.model.Settings;
import dev.stagecraft.model.Store;
import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.resolve.field.Fields;
import dev.stagecraft.resolve.field.Literals;
import dev.stagecraft.resolve.field.Vocabulary;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds an entity's own shape: its columns, key, constraints, store and staging. */
public final class EntityBinder {
    private static final int MAX_INDEXED = 30;

    private EntityBinder() {}

    public static Optional<Draft> bind(Field document, Settings settings) {
        Fields fields = Fields.of(document, Vocabulary.ENTITY);
        Optional<Field> nameField = fields.required("entity", "currency");
        String name = nameField.flatMap(Field::name).orElse("");
        String component =
                fields.required("component", "refdata").flatMap(Field::name).orElse("");
        boolean tenant = fields.flag("tenant", settings.tenant());
        boolean history = fields.flag("history", settings.history());
        Fields publish = fields.fields("publish", Vocabulary.PUBLISH);
        ArtefactBinder staging = new ArtefactBinder(fields);
        Store store = staging.terminal(component)
                ? new Store.Terminal()
                : fields.get("store")
                        .map(field -> StoreBinder.existing(field, settings, history))
                        .orElseGet(Store.Generated::new);

        List<ColumnBinder.Bound> bound = fields.required("columns", "{code: text}")
                .map(map -> ColumnBinder.bind(map, Vocabulary.COLUMN, bookkeeping(store, tenant, history)))
                .orElse(List.of());
        List<Column> columns = bound.stream().map(ColumnBinder.Bound::column).toList();
        List<String> key = key(fields, publish, columns);
        Set<List<String>> unique = new LinkedHashSet<>();
        Map<String, Field> references = new LinkedHashMap<>();
        for (ColumnBinder.Bound each : bound) {
            if (each.column().numbered() && (history || !(store instanceof Store.Existing))) {
                each.fields()
                        .get("generated")
                        .ifPresent(flag -> flag.error(
                                "only an existing table with no history can number its rows",
                                "write {type: uuid, generated: true}"));
            }
            each.fields()
                    .get("unique")
                    .filter(flag -> flag.flag().orElse(false))
                    .ifPresent(flag ->
                            unique.add(ordered(flag, List.of(each.column().name()), columns)));
            each.fields()
                    .get("references")
                    .ifPresent(field -> references.put(each.column().name(), field));
        }
        unique.addAll(columnLists(fields.items("unique"), columns));
        unique.removeIf(list -> list.containsAll(key));

        Artefact artefact = staging.bind(columns, key).orElse(null);
        List<Map<String, @Nullable String>> examples = fields.items("examples").stream()
                .map(row -> row(row, artefact == null ? columns : artefact.columns()))
                .toList();
        String plural = fields.get("plural").flatMap(Field::name).orElseGet(() -> plural(name));
        List<String> checks = Checks.bind(fields, store instanceof Store.Existing ? List.of() : columns);
        List<List<String>> indexes = columnLists(fields.items("indexes"), columns);
        String description = fields.text("description");
        return nameField
                .filter(field -> !name.isEmpty())
                .map(field -> new Entity(
                        new EntityId(component, name),
                        plural,
                        description,
                        columns,
                        key,
                        tenant,
                        history,
                        checks,
                        indexes,
                        List.copyOf(unique),
                        List.of(),
                        examples,
                        store,
                        artefact,
                        null,
                        List.of(),
                        field.position()))
                .map(entity -> new Draft(entity, fields, publish, references));
    }

    private static List<String> bookkeeping(Store store, boolean tenant, boolean history) {
        List<String> names = new ArrayList<>(tenant ? List.of("tenant_id") : List.of());
        if (history && !(store instanceof Store.Terminal)) {
            names.addAll(List.of("valid_from", "valid_to"));
            if (!(store instanceof Store.Existing existing) || existing.version()) {
                names.add("version");
            }
        }
        return names;
    }

    /** The key, led by those columns of the scope that it lacks: the scope bounds matching. */
    private static List<String> key(Fields fields, Fields publish, List<Column> columns) {
        List<String> key = new ArrayList<>();
        for (Field field : Stream.concat(fields.required("key", "code").stream(), publish.get("scope").stream())
                .toList()) {
            List<String> added = indexed(field, columns).stream()
                    .filter(name -> !key.contains(name))
                    .toList();
            key.addAll(0, added);
            for (Column column : columns) {
                if (added.contains(column.name()) && (column.nullable() || column.generated())) {
                    field.error(
                            "rows cannot be matched by '" + column.name() + "', which is "
                                    + (column.nullable() ? "nullable" : "generated"),
                            "use columns that every staged row gives");
                }
            }
        }
        return List.copyOf(key);
    }

    private static List<List<String>> columnLists(List<Field> lists, List<Column> columns) {
        return lists.stream().map(list -> indexed(list, columns)).distinct().toList();
    }

    /** A list of columns that an index can hold. */
    static List<String> indexed(Field list, List<Column> columns) {
        return columns.isEmpty() ? List.of() : ordered(list, list.columns(columns), columns);
    }

    private static List<String> ordered(Field field, List<String> names, List<Column> columns) {
        if (names.size() > MAX_INDEXED) {
            field.error("an index holds at most " + MAX_INDEXED + " columns", "list fewer");
        }
        columns.stream()
                .filter(column ->
                        names.contains(column.name()) && !column.type().isOrdered())
                .forEach(column -> field.error(
                        "column '" + column.name() + "' is of type " + column.type() + ", which cannot be indexed",
                        "use a type that can be sorted, such as text or jsonb"));
        return names;
    }

    /** A literal row, by column. */
    public static Map<String, @Nullable String> row(Field field, List<Column> columns) {
        Map<String, @Nullable String> row = new LinkedHashMap<>();
        for (Field.Named cell : field.entries()) {
            cell.key()
                    .column(columns)
                    .ifPresent(column -> row.put(
                            column.name(),
                            cell.value().isNull()
                                    ? null
                                    : Literals.stored(cell.value(), column.type())
                                            .orElse(null)));
        }
        return row;
    }

    private static String plural(String singular) {
        if (singular.matches("(?i).*[^aeiou]y")) {
            return singular.substring(0, singular.length() - 1) + "ies";
        }
        return singular + (singular.matches("(?i).*(s|x|z|ch|sh)") ? "es" : "s");
    }
}
