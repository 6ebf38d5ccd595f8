package dev.stagecraft.resolve;

import dev.stagecraft.model.Model;
import dev.stagecraft.model.Settings;
import dev.stagecraft.resolve.entity.StoreBinder;
import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.resolve.field.Fields;
import dev.stagecraft.resolve.field.Vocabulary;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import javax.lang.model.SourceVersion;

/** Binds {@code stagecraft.yaml}. */
final class SettingsBinder {
    private static final UUID SYSTEM_TENANT = new UUID(-1, -1);

    private SettingsBinder() {}

    static Settings bind(Fields fields) {
        String schema = matching(fields, "schema", "[\\p{L}\\d_ -]{1,63}", "letters, digits, spaces, - and _")
                .orElse("public");
        Fields defaults = fields.fields("defaults", Vocabulary.DEFAULTS);
        Map<String, List<String>> grants = new TreeMap<>();
        for (Field.Named grant : fields.entries("grants")) {
            grants.put(
                    grant.name(),
                    grant.value().items().stream()
                            .flatMap(role -> role(role).stream())
                            .distinct()
                            .sorted()
                            .toList());
        }
        return new Settings(
                matching(fields, "product", "[a-z][a-z0-9_]{0,23}", "up to 24 lower-case letters, digits and _")
                        .orElse(""),
                schema,
                matching(fields, "system_tenant", "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}", "a UUID")
                        .map(UUID::fromString)
                        .orElse(SYSTEM_TENANT),
                fields.get("java_package")
                        .flatMap(field ->
                                field.checked("Java package", "write it as in com.acme.data", SourceVersion::isName))
                        .orElse(null),
                grants,
                defaults.flag("tenant", true),
                defaults.flag("history", true),
                fields.get("registry")
                        .flatMap(field -> registry(Fields.of(field, Vocabulary.REGISTRY), schema))
                        .orElse(null),
                StoreBinder.audit(fields.entries("audit")));
    }

    /** Reports grants to components that have no entity. */
    static void checkGrants(Fields fields, Model model) {
        Set<String> components = new TreeSet<>();
        model.entities().keySet().forEach(id -> components.add(id.component()));
        fields.entries("grants").forEach(grant -> grant.key().declared("component", components));
    }

    private static Optional<String> matching(Fields fields, String key, String pattern, String expected) {
        return fields.get(key)
                .flatMap(field -> field.checked("valid " + key, "use " + expected, text -> text.matches(pattern)));
    }

    private static Optional<String> role(Field field) {
        return field.identifier()
                .flatMap(role -> role.equalsIgnoreCase("public")
                        ? field.refuse("nothing is granted to public", "name the roles that may publish")
                        : Optional.of(role));
    }

    private static Optional<Settings.Registry> registry(Fields fields, String schema) {
        String where = fields.get("where").flatMap(Field::sql).orElse("true");
        return fields.required("table", "dq_datasets_tbl")
                .flatMap(table -> table.table(schema))
                .map(table -> new Settings.Registry(table, where));
    }
}
