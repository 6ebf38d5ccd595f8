package dev.stagecraft.database.importing;

import static dev.stagecraft.syntax.YamlText.list;
import static dev.stagecraft.syntax.YamlText.scalar;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.database.importing.ExistingTable.Attribute;
import dev.stagecraft.database.importing.ExistingTable.ForeignKey;
import dev.stagecraft.sql.SqlName;
import dev.stagecraft.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One table's model file: its entity, and a dataset to load into. */
final class ModelText {
    private static final Pattern LITERAL =
            Pattern.compile("(?s)(-?[\\d.]++|true|false)|'((?:[^']++|'')*+)'::[\\w .\"\\[\\]]++");

    /** An imported table under its names. */
    record Named(Layout layout, String component, String entity, String plural) {
        String dataset() {
            return component + "." + plural;
        }
    }

    private final StringBuilder text = new StringBuilder();
    private final Named self;
    private final Layout layout;
    private final Map<SqlName, Named> earlier;

    /** The earlier tables are those that this one's model may name. */
    ModelText(Named self, Map<SqlName, Named> earlier) {
        this.self = self;
        this.layout = self.layout;
        this.earlier = earlier;
    }

    String write() {
        ExistingTable table = layout.table();
        line("entity", scalar(self.entity));
        line("plural", scalar(self.plural));
        line("component", scalar(self.component));
        if (table.comment() != null) {
            line("description", scalar(table.comment()));
        }
        line("store", store());
        line("tenant", layout.tenant());
        line("history", layout.history());
        line("key", list(layout.key()));
        text.append("columns:\n");
        layout.columns().forEach(column -> line("  " + scalar(column.name()), column(column)));
        if (!layout.leftOut().isEmpty()) {
            line("  # Left for the table to fill", list(layout.leftOut()));
        }
        section(
                "unique",
                layout.uniques().stream()
                        .filter(columns -> layout.covers(columns) && !columns.equals(layout.key()))
                        .filter(columns -> layout.columns().stream()
                                .noneMatch(column -> layout.isSurrogate(column) && columns.contains(column.name())))
                        .map(columns -> "- " + list(columns)));
        section(
                "checks",
                table.checks().stream()
                        .filter(check -> layout.covers(check.columns()))
                        .map(check -> "- " + scalar(check.sql())));
        section(
                "rules",
                foreignKeys()
                        .filter(key -> key.columns().size() > 1)
                        .map(key -> scalar(key.name()) + ": {type: references, columns: " + list(key.columns()) + ", "
                                + parent(key) + ", to: " + list(key.to()) + "}"));
        line("artefact", true);
        text.append("---\n");
        line("dataset", scalar(self.dataset()));
        line("entity", scalar(self.component + "." + self.entity));
        List<String> parents = foreignKeys()
                .flatMap(key -> modelled(key).stream())
                .filter(parent -> !parent.equals(self))
                .map(Named::dataset)
                .distinct()
                .toList();
        if (!parents.isEmpty()) {
            line("depends_on", list(parents));
        }
        return text.toString();
    }

    private String store() {
        List<String> keys =
                new ArrayList<>(List.of("table: " + scalar(layout.table().name().toString())));
        if (layout.history() && !layout.openEnd().startsWith("'infinity'")) {
            keys.add("open_end: " + scalar(layout.openEnd()));
        }
        if (layout.history() && !layout.version()) {
            keys.add("version: false");
        }
        if (layout.history() && layout.table().versionsItself()) {
            keys.add("triggers: true");
        }
        if (layout.needsTimeZone()) {
            keys.add("time_zone: " + scalar(layout.table().timeZone()));
        }
        return "{" + String.join(", ", keys) + "}";
    }

    private String column(Attribute column) {
        String type = scalar(SqlType.parse(column.type()).orElseThrow().toString());
        List<String> keys = new ArrayList<>();
        if (column.nullable()) {
            keys.add("nullable: true");
        }
        if (layout.isSurrogate(column)) {
            keys.add("generated: true");
        } else if (column.filler() != null && !layout.key().contains(column.name())) {
            Matcher literal = LITERAL.matcher(column.filler());
            keys.add(
                    literal.matches()
                            ? "default: "
                                    + scalar(
                                            literal.group(1) != null
                                                    ? literal.group(1)
                                                    : literal.group(2).replace("''", "'"))
                            : "default_sql: " + scalar(column.filler()));
        }
        foreignKeys()
                .filter(key -> key.columns().equals(List.of(column.name())))
                .findFirst()
                .ifPresent(key -> keys.add("references: {" + parent(key) + ", to: "
                        + scalar(key.to().get(0)) + "}"));
        if (column.comment() != null) {
            keys.add("description: " + scalar(column.comment()));
        }
        return keys.isEmpty() ? type : "{type: " + type + ", " + String.join(", ", keys) + "}";
    }

    /** The foreign keys without their tenant column: a reference keeps to the tenant by itself. */
    private Stream<ForeignKey> foreignKeys() {
        return layout.table().foreignKeys().stream()
                .map(key -> {
                    List<Integer> kept = IntStream.range(0, key.columns().size())
                            .filter(i -> !key.columns().get(i).equals("tenant_id"))
                            .boxed()
                            .toList();
                    return new ForeignKey(
                            key.name(),
                            kept.stream().map(key.columns()::get).toList(),
                            key.parent(),
                            kept.stream().map(key.to()::get).toList(),
                            key.parentHasPeriod());
                })
                .filter(key -> !key.columns().isEmpty() && layout.covers(key.columns()));
    }

    /** A foreign key accepts any row of its parent, live or not. */
    private String parent(ForeignKey key) {
        return modelled(key)
                .map(parent -> "entity: " + scalar(parent.component + "." + parent.entity))
                .orElseGet(() ->
                        "table: " + scalar(key.parent().toString()) + (key.parentHasPeriod() ? ", open_end: any" : ""));
    }

    private Optional<Named> modelled(ForeignKey key) {
        return Optional.ofNullable(key.parent().equals(layout.table().name()) ? self : earlier.get(key.parent()))
                .filter(parent -> parent.layout.covers(key.to()) && (layout.tenant() || !parent.layout.tenant()));
    }

    private void section(String key, Stream<String> items) {
        String lines = items.map(item -> "  " + item + "\n").collect(joining());
        text.append(lines.isEmpty() ? "" : key + ":\n" + lines);
    }

    private void line(String key, Object value) {
        text.append(key).append(": ").append(value).append('\n');
    }
}
