package dev.stagecraft.resolve.entity;

import dev.stagecraft.model.Settings;
import dev.stagecraft.model.Store;
import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.resolve.field.Fields;
import dev.stagecraft.resolve.field.Vocabulary;
import dev.stagecraft.sql.Sql;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Binds an entity's {@code store}. */
public final class StoreBinder {
    private StoreBinder() {}

    static Store existing(Field field, Settings settings, boolean history) {
        Fields fields = Fields.of(field, Vocabulary.STORE);
        if (!history && fields.flag("triggers", false)) {
            field.error(
                    "'triggers' versions rows, but the entity has no history", "remove 'triggers' or 'history: false'");
        }
        Optional<Field> own = fields.get("audit");
        List<Field.Named> given = own.filter(Field::isMap).map(Field::entries).orElse(List.of());
        Map<String, String> audit = audit(given);
        if (own.filter(value -> !value.isMap()).flatMap(Field::flag).orElse(true)) {
            // The settings override what an org model implies, but not what the author wrote for this store.
            audit.putAll(settings.audit());
            audit.putAll(audit(given.stream()
                    .filter(entry -> !entry.key().position().source().isOrg())
                    .toList()));
        }
        String openEnd = openEnd(fields).orElse("'infinity'");
        if (isAnyOpenEnd(openEnd)) {
            fields.get("open_end")
                    .ifPresent(value -> value.error(
                            "'open_end: any' is valid only in a reference",
                            "give the valid_to of a live row, or set 'history: false' if every row is live"));
        }
        String timeZone =
                fields.get("time_zone").flatMap(StoreBinder::bindTimeZone).orElse(null);
        return fields.required("table", "legacy.currency")
                .flatMap(table -> table.table(settings.schema()))
                .<Store>map(table -> new Store.Existing(
                        table,
                        openEnd,
                        fields.flag("triggers", false),
                        fields.flag("version", true),
                        audit,
                        timeZone,
                        fields.flag("allow_cascade", false)))
                .orElseGet(Store.Generated::new);
    }

    /** Accepts no offset: PostgreSQL reads the time zone {@code +05:00} as five hours west of UTC. */
    private static Optional<String> bindTimeZone(Field field) {
        return field.checked(
                "time zone name",
                "give an IANA name, such as America/New_York or UTC",
                ZoneId.getAvailableZoneIds()::contains);
    }

    /** Whether {@code open_end} is the keyword that makes every row count, whatever its {@code valid_to}. */
    static boolean isAnyOpenEnd(String openEnd) {
        return openEnd.equalsIgnoreCase("any");
    }

    /** Here a null is a value. YAML takes the quotes off {@code '9999-12-31'}, so a bare date gets them back. */
    static Optional<String> openEnd(Fields fields) {
        return Optional.ofNullable(fields.values().get("open_end"))
                .flatMap(field -> field.isNull()
                        ? Optional.of("null")
                        : field.sql()
                                .map(sql -> sql.matches("(?i)infinity|\\d{4}-[\\d :.+TZ-]+") ? Sql.literal(sql) : sql));
    }

    /** SQL for each audit column, from a literal or from {@code {sql: ...}}. */
    public static Map<String, String> audit(List<Field.Named> entries) {
        Map<String, String> audit = new LinkedHashMap<>();
        for (Field.Named entry : entries) {
            Field value = entry.value();
            Optional<String> sql = value.isMap()
                    ? Fields.of(value, Vocabulary.AUDIT_VALUE)
                            .required("sql", "current_user")
                            .flatMap(Field::sql)
                    : value.text().map(Sql::literal);
            entry.key().identifier().ifPresent(column -> sql.ifPresent(text -> audit.put(column, text)));
        }
        return audit;
    }
}
