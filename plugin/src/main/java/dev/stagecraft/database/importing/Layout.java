package dev.stagecraft.database.importing;

import dev.stagecraft.database.importing.ExistingTable.Attribute;
import dev.stagecraft.database.importing.ExistingTable.Condition;
import dev.stagecraft.sql.SqlType;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How a table maps onto an entity: which columns are bookkeeping, which are staged, and which match rows. */
record Layout(ExistingTable table) {
    private static final Pattern STAMP = Pattern.compile(
            "(?i).*\\b(now\\(|\\w+_timestamp|localtimestamp|current_user|session_user|gen_random_uuid|uuid_generate|uuidv\\d).*");
    private static final Pattern OPEN_END = Pattern.compile("valid_to = (.+?)(?: AND .*)?$");

    boolean tenant() {
        return has("tenant_id", "uuid");
    }

    /** A period that is only data, such as a price's, has no say in which rows are unique. */
    boolean history() {
        return has("valid_from", "timestamp")
                && has("valid_to", "timestamp")
                && (table.versionsItself()
                        || table.uniques().stream()
                                .anyMatch(unique -> unique.sql().contains("valid_to")
                                        || unique.columns().contains("valid_to")
                                        || unique.columns().contains("version")));
    }

    boolean version() {
        return table.attribute("version").isPresent();
    }

    /** The SQL value of a live row's {@code valid_to}. */
    String openEnd() {
        Attribute end = table.attribute("valid_to").orElseThrow();
        return table.uniques().stream()
                .flatMap(unique -> OPEN_END.matcher(unique.sql()).results())
                .map(found -> found.group(1))
                .findFirst()
                .or(() -> Optional.ofNullable(end.filler()))
                .orElse(end.nullable() ? "null" : "'infinity'");
    }

    /** Whether the values that a publish stores depend on the time zone in which it writes. */
    boolean needsTimeZone() {
        return (history() && !openEnd().matches("null|'.*"))
                || table.attributes().stream()
                        .filter(column -> column.type().matches("timestamp\\S* without time zone"))
                        .anyMatch(column -> column.filler() != null || isBookkeeping(column.name()));
    }

    /** The lists of columns that are unique among a tenant's live rows. */
    List<List<String>> uniques() {
        return table.uniques().stream()
                .filter(unique ->
                        unique.sql().isEmpty() || (history() && unique.sql().contains("valid_to")))
                .map(Condition::columns)
                .map(columns -> columns.stream()
                        .filter(column -> !isBookkeeping(column))
                        .toList())
                .filter(columns -> !columns.isEmpty())
                .distinct()
                .toList();
    }

    /** A natural key if there is one, as a file cannot know the numbers that the table hands out. Empty if there is no key. */
    List<String> key() {
        return uniques().stream()
                .filter(columns -> attributes(columns).noneMatch(column -> column.nullable() || column.computed()))
                .min(Comparator.comparing(columns -> attributes(columns).anyMatch(Layout::fillsItself)))
                .orElse(List.of());
    }

    /** The entity's columns. */
    List<Attribute> columns() {
        List<String> key = key();
        return table.attributes().stream()
                .filter(column -> key.contains(column.name())
                        || isSurrogate(column)
                        || !(isBookkeeping(column.name()) || fillsItself(column)))
                .toList();
    }

    /** Columns that the table fills. If they were staged, every load would count as a change. */
    List<String> leftOut() {
        List<Attribute> columns = columns();
        return table.attributes().stream()
                .filter(column -> !columns.contains(column) && !isBookkeeping(column.name()))
                .map(Attribute::name)
                .toList();
    }

    boolean covers(List<String> names) {
        return columns().stream().map(Attribute::name).toList().containsAll(names);
    }

    /** A uuid or a number that identifies the row and that the table makes up. */
    boolean isSurrogate(Attribute column) {
        boolean numbered = column.counted() && !history() && column.type().matches("smallint|integer|bigint");
        return (column.type().equals("uuid") || numbered)
                && fillsItself(column)
                && !column.nullable()
                && !key().contains(column.name())
                && uniques().contains(List.of(column.name()));
    }

    /** Why no model can describe this table, if none can. */
    Optional<String> obstacle() {
        if (key().isEmpty()) {
            return Optional.of("it has no primary key or unique columns whose values a file could give");
        }
        return columns().stream()
                .flatMap(column ->
                        column.name().equals("tenant_id") || column.name().equals("dataset_id")
                                ? Stream.of("its column '" + column.name() + "' has a name that staging uses")
                                : SqlType.parse(column.type()).isEmpty()
                                        ? Stream.of("the type " + column.type() + " cannot be staged")
                                        : Stream.empty())
                .findFirst();
    }

    private boolean isBookkeeping(String column) {
        return column.equals("tenant_id")
                ? tenant()
                : List.of("version", "valid_from", "valid_to").contains(column) && history();
    }

    private static boolean fillsItself(Attribute column) {
        return column.counted()
                || column.computed()
                || (column.filler() != null && STAMP.matcher(column.filler()).matches());
    }

    private Stream<Attribute> attributes(List<String> names) {
        return names.stream().flatMap(name -> table.attribute(name).stream());
    }

    private boolean has(String column, String type) {
        return table.attribute(column)
                .filter(attribute -> attribute.type().startsWith(type))
                .isPresent();
    }
}
