package dev.stagecraft.resolve.entity;

import dev.stagecraft.model.Column;
import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.resolve.field.Fields;
import dev.stagecraft.resolve.field.Literals;
import dev.stagecraft.resolve.field.Vocabulary;
import dev.stagecraft.sql.SqlType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/** Binds a map of columns: an entity's, an artefact table's, or the parameters of a publish. */
public final class ColumnBinder {
    private static final int MAX_COLUMNS = 1000;
    private static final Pattern BOOKKEEPING = Pattern.compile(
            "dq_(row_id|dataset_id|written_by|is_valid|broken_rules|run|action|row|xmin|table|version|selected|closed"
                    + "|live|rank|value|matches|(raw|unfit|given|match|matches)_\\d+)|ctid|xmin|xmax|cmin|cmax|tableoid");

    private ColumnBinder() {}

    /** A column, beside the map that it was read from. */
    record Bound(Column column, Fields fields) {}

    /** Binds the columns. None may take one of the reserved names, which the table has already. */
    static List<Bound> bind(Field map, Vocabulary vocabulary, Collection<String> reserved) {
        List<Field.Named> entries = map.entries();
        if (map.isMap() && (entries.isEmpty() || entries.size() > MAX_COLUMNS)) {
            map.error("expected 1 to " + MAX_COLUMNS + " columns, not " + entries.size(), "list them as 'name: type'");
            return List.of();
        }
        List<Bound> columns = new ArrayList<>();
        for (Field.Named entry : entries) {
            if (reserved.contains(entry.name())
                    || BOOKKEEPING.matcher(entry.name()).matches()) {
                entry.key()
                        .error(
                                "the name '" + entry.name() + "' is taken",
                                "Stagecraft or PostgreSQL uses it here: remove or rename it");
            } else if (entry.key().identifier().isPresent()) {
                Fields fields = Fields.of(entry.value(), vocabulary, "type");
                columns.add(new Bound(column(entry, fields), fields));
            }
        }
        return List.copyOf(columns);
    }

    public static List<Column> columns(Field map, Vocabulary vocabulary, Collection<String> reserved) {
        return bind(map, vocabulary, reserved).stream().map(Bound::column).toList();
    }

    private static Column column(Field.Named entry, Fields fields) {
        if (entry.value().isNull()) {
            entry.key()
                    .error("column '" + entry.name() + "' has no type", "write it as in '" + entry.name() + ": text'");
        }
        SqlType type = fields.required("type", "text").flatMap(TypeBinder::bind).orElse(SqlType.TEXT);

        boolean nullable = fields.flag("nullable", false);
        boolean generated = fields.flag("generated", false);
        String literal = fields.get("default")
                .flatMap(field -> Literals.stored(field, type))
                .orElse(null);
        String sql = fields.get("default_sql")
                .flatMap(field -> field.sqlValue(List.of()))
                .orElse(null);
        if (literal != null && sql != null) {
            entry.key().error("column '" + entry.name() + "' has two defaults", "keep 'default' or 'default_sql'");
        }
        boolean surrogate = type.equals(SqlType.UUID) || type.family() == SqlType.Family.INTEGER;
        if (generated && (!surrogate || nullable || literal != null || sql != null)) {
            entry.key()
                    .error(
                            "a generated column is a uuid or an integer with no default, and is never null",
                            "write {type: uuid, generated: true}");
        }
        return new Column(
                entry.name(),
                type,
                nullable,
                literal,
                literal == null ? sql : type.literal(literal),
                generated,
                fields.text("description"),
                fields.get("renamed_from").flatMap(Field::identifier).orElse(null),
                entry.key().position());
    }
}
