package dev.stagecraft.resolve.entity;

import dev.stagecraft.model.Artefact;
import dev.stagecraft.model.Column;
import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.resolve.field.Fields;
import dev.stagecraft.resolve.field.Vocabulary;
import dev.stagecraft.sql.SqlType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Binds an entity's {@code artefact}: the opt-in and the staging shape. */
final class ArtefactBinder {
    private static final List<String> BOOKKEEPING = List.of("dataset_id", "tenant_id");

    private final Fields entity;

    private final Optional<Fields> artefact;

    ArtefactBinder(Fields entity) {
        this.entity = entity;
        artefact = entity.get("artefact")
                .filter(field -> field.isMap() || field.flag().orElse(false))
                .map(field -> field.isMap() ? Fields.of(field, Vocabulary.ARTEFACT) : new Fields(field, Map.of()));
    }

    boolean terminal(String component) {
        Optional<Field> terminal = artefact.flatMap(fields -> fields.get("terminal"))
                .filter(field -> field.flag().orElse(false));
        terminal.ifPresent(field -> {
            if (!component.equals("dq")) {
                field.error(
                        "only an entity of component 'dq' can be terminal", "move it to 'dq', or remove 'terminal'");
            }
            entity.forbid(List.of("store", "publish"), "has no place in a terminal entity", "remove it, or 'terminal'");
        });
        return terminal.isPresent();
    }

    Optional<Artefact> bind(List<Column> entityColumns, List<String> entityKey) {
        if (!entity.has("artefact")) {
            entity.forbid(
                    List.of("publish", "rules", "suites"),
                    "has no effect: the entity is not staged",
                    "opt in with 'artefact: true'");
        }
        return artefact.map(fields -> {
            List<Column> columns = fields.get("columns")
                    .map(map -> ColumnBinder.columns(map, Vocabulary.STAGED_COLUMN, BOOKKEEPING))
                    .orElseGet(() -> inherited(entityColumns));
            List<String> key = fields.get("key")
                    .map(list -> EntityBinder.indexed(list, columns))
                    .orElseGet(() -> fields.has("columns") ? firstOrdered(columns) : entityKey);
            return new Artefact(
                    fields.flag("lenient", false)
                            ? columns.stream().map(Column::asNullable).toList()
                            : columns,
                    key,
                    Checks.bind(fields, columns),
                    fields.items("indexes").stream()
                            .map(index -> index(index, columns))
                            .distinct()
                            .toList());
        });
    }

    private static List<String> firstOrdered(List<Column> columns) {
        return columns.stream()
                .filter(column -> column.type().isOrdered())
                .limit(1)
                .map(Column::name)
                .toList();
    }

    private List<Column> inherited(List<Column> entityColumns) {
        entityColumns.stream()
                .filter(column -> BOOKKEEPING.contains(column.name()))
                .forEach(column -> entity.map()
                        .diagnostics()
                        .error(
                                column.position(),
                                "the artefact table has a '" + column.name() + "' of its own",
                                "stage it under another name in 'artefact.columns', and map it in 'publish.values'"));
        return entityColumns.stream().filter(column -> !column.generated()).toList();
    }

    private static Artefact.Index index(Field field, List<Column> columns) {
        Fields fields = Fields.of(field, Vocabulary.ARTEFACT_INDEX, "columns");
        // An index may hold the table's own columns too, as the `on conflict` of a seed script can call for.
        List<Column> all = Stream.concat(
                        columns.stream(),
                        BOOKKEEPING.stream().map(name -> Column.of(name, SqlType.UUID, field.position())))
                .toList();
        return new Artefact.Index(
                fields.required("columns", "[code]")
                        .map(list -> EntityBinder.indexed(list, all))
                        .orElse(List.of()),
                fields.flag("unique", false));
    }
}
