package dev.stagecraft.syntax.org;

import static java.util.stream.Collectors.joining;

import java.util.stream.Stream;

/** Writes org models for tests, as briefly as the format allows. */
public final class Org {
    public static final String OPT_IN =
            ":PROPERTIES:\n:ores.sql.schema.domain_entity_artefact_create.enabled: true\n:END:\n";

    private Org() {}

    /** An entity of product {@code ores} and component {@code refdata} that has tenants and has not opted in. */
    public static String passive(String singular, String plural, String... sections) {
        return """
                #+type: ores.codegen.entity
                #+entity_singular: %s
                #+entity_plural: %s
                #+product: ores
                #+component: refdata
                #+has_tenant_id: true
                """.formatted(singular, plural) + String.join("", sections);
    }

    public static String entity(String singular, String plural, String... sections) {
        return OPT_IN + passive(singular, plural, sections);
    }

    /** A heading and its drawer: {@code heading("** code", "type: text")}. */
    public static String heading(String heading, String... properties) {
        return Stream.of(properties)
                .map(property -> ":" + property + "\n")
                .collect(joining("", heading + "\n:PROPERTIES:\n", ":END:\n"));
    }

    public static String column(String name, String type, String... properties) {
        return heading(
                "** " + name,
                Stream.concat(Stream.of("type: " + type), Stream.of(properties)).toArray(String[]::new));
    }

    /** The columns {@code code}, which is the key, and {@code name}. */
    public static String codeAndName() {
        return "* Columns\n" + column("code", "text", "primary_key: true") + column("name", "text");
    }
}
