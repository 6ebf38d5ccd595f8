package dev.stagecraft.resolve.entity;

import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.EntityId;
import dev.stagecraft.model.Publish;
import dev.stagecraft.model.Reference;
import dev.stagecraft.model.Settings;
import dev.stagecraft.model.Store;
import dev.stagecraft.model.Value;
import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.resolve.field.Fields;
import dev.stagecraft.resolve.field.Vocabulary;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Binds references: those that columns declare, those that lookups imply, and those of rules. */
public record ReferenceBinder(Settings settings, Entities entities) {
    /** The references of an entity's columns. */
    public List<Reference> declared(EntityId id) {
        Draft draft = entities.draft(id);
        return draft.references().entrySet().stream()
                .flatMap(entry ->
                        ofColumn(draft.entity(), draft.entity().column(entry.getKey()), entry.getValue()).stream())
                .toList();
    }

    /** The declared references, and one for each lookup of a generated id: such a value means nothing but its row. */
    public List<Reference> all(Draft draft, List<Publish.Target> writers) {
        Set<Reference> references = new LinkedHashSet<>(declared(draft.entity().id()));
        for (Publish.Target target : writers) {
            target.values().forEach((column, value) -> {
                if (value instanceof Value.Lookup lookup) {
                    Reference implied = lookup.from(column);
                    boolean widened = lookup.shared()
                            && references.remove(
                                    new Reference(implied.columns(), implied.parent(), implied.to(), false));
                    if (widened
                            || (!draft.references().containsKey(column)
                                    && entities.found(lookup).generated())) {
                        references.add(implied);
                    }
                }
            });
        }
        return List.copyOf(references);
    }

    /** The reference of a rule, from some staged columns. */
    public Optional<Reference> ofRule(Entity child, List<Column> columns, Fields rule) {
        return bind(child, columns, rule, Column.names(columns), "name one column in 'to' for each in 'columns'");
    }

    private Optional<Reference> ofColumn(Entity child, Column column, Field field) {
        Fields fields = Fields.of(field, Vocabulary.REFERENCE, "entity");
        if (column.type().dimensions() > 0 && fields.has("entity")) {
            return field.refuse("an array cannot refer to an entity", "give its elements an entity of their own");
        }
        return bind(
                child,
                List.of(column),
                fields,
                List.of("id"),
                "name one column, as in 'country.id'; to match several, use a rule of type 'references'");
    }

    /**
     * @param ofTable what is referred to in a table with no model, unless {@code to} says
     * @param onLength the hint for a parent with another number of columns
     */
    private Optional<Reference> bind(
            Entity child, List<Column> columns, Fields fields, List<String> ofTable, String onLength) {
        return fields.either("entity", "table")
                .filter(parent -> !columns.isEmpty())
                .flatMap(parent -> fields.has("table")
                        ? toTable(parent, columns, fields, ofTable)
                        : toEntity(parent, child, columns, fields))
                .flatMap(reference -> reference.to().size() == columns.size()
                        ? Optional.of(reference)
                        : fields.get("to")
                                .orElse(fields.map())
                                .refuse(
                                        "(" + String.join(", ", reference.columns()) + ") cannot refer to ("
                                                + String.join(", ", reference.to()) + "): the lists differ in length",
                                        onLength));
    }

    private Optional<Reference> toTable(Field table, List<Column> columns, Fields fields, List<String> usual) {
        List<String> to = fields.has("to")
                ? fields.items("to").stream()
                        .flatMap(item -> item.identifier().stream())
                        .toList()
                : usual;
        Optional<String> declared = StoreBinder.openEnd(fields);
        String openEnd = declared.filter(sql -> !StoreBinder.isAnyOpenEnd(sql)).orElse(null);
        return table.table(settings.schema())
                .map(name -> new Reference(
                        Column.names(columns),
                        new Reference.OfTable(name, openEnd, declared.isPresent()),
                        to,
                        fields.flag("shared", false)));
    }

    private Optional<Reference> toEntity(Field name, Entity child, List<Column> columns, Fields fields) {
        fields.forbid(List.of("open_end"), "is for a 'table'", "remove it");
        return entities.path(name, child.id().component()).flatMap(path -> {
            Entity parent = path.entity();
            List<String> to = fields.get("to")
                    .map(field -> field.columns(parent.columns()))
                    .orElse(path.columns());
            if (to.isEmpty() || to.size() < fields.items("to").size()) {
                return Optional.empty();
            }
            for (int i = 0; to.size() == columns.size() && i < to.size(); i++) {
                checkTypes(name, columns.get(i), parent.column(to.get(i)));
            }
            boolean shared = seesSystem(name, child, parent, fields);
            return Optional.of(new Reference(Column.names(columns), new Reference.OfEntity(parent.id()), to, shared));
        });
    }

    /**
     * Whether a reference or a lookup sees the system tenant's rows. Reports a child with no tenant that does not, if its
     * parent has one: there is no telling whose rows it means.
     */
    public boolean seesSystem(Field place, Entity child, Entity parent, Fields fields) {
        boolean shared = fields.flag("shared", false) || entities.isSystemOnly(parent);
        if (!child.tenant() && parent.tenant() && !shared && !(parent.store() instanceof Store.Terminal)) {
            place.error(
                    "'" + child.id().name() + "' has no tenant, so it cannot refer to the tenants' rows of '"
                            + parent.id().name() + "'",
                    "give both the same 'tenant', or add 'shared: true' to mean the system tenant's rows");
        }
        return shared;
    }

    public static void checkTypes(Field place, Column own, Column other) {
        if (!own.type().comparesWith(other.type())) {
            place.error(
                    own.name() + " (" + own.type() + ") cannot be matched with " + other.name() + " (" + other.type()
                            + ")",
                    "give both the same sortable type");
        }
    }
}
