package dev.stagecraft.resolve;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.stagecraft.resolve.field.Vocabulary;
import dev.stagecraft.resolve.rules.RuleType;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Holds the editors' JSON Schema and the binder together. A map's definition has its vocabulary's name. */
class ModelSchemaTest {
    private static final JsonNode JSON = read();
    private static final Schema SCHEMA =
            SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(JSON);

    private static JsonNode read() {
        try (InputStream in = Vocabulary.class.getResourceAsStream("/dev/stagecraft/stagecraft.schema.json")) {
            return new ObjectMapper().readTree(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static JsonNode definition(String name) {
        return JSON.path("definitions").path(name.toLowerCase(Locale.ROOT));
    }

    private static List<String> keys(String definition) {
        return definition(definition).path("properties").properties().stream()
                .map(Map.Entry::getKey)
                .toList();
    }

    private static List<String> words(JsonNode list) {
        return StreamSupport.stream(list.path("enum").spliterator(), false)
                .map(JsonNode::asString)
                .toList();
    }

    /** Reads the text as an editor does, with a YAML library that knows nothing of Stagecraft. */
    private static List<String> faults(String yaml) {
        return new YAMLMapper()
                .readerFor(JsonNode.class).<JsonNode>readValues(yaml).readAll().stream()
                        .flatMap(document -> SCHEMA.validate(document).stream())
                        .map(Object::toString)
                        .toList();
    }

    @ParameterizedTest
    @EnumSource
    void hasTheKeysOfEachMap(Vocabulary vocabulary) {
        // The org reader takes `extends` away before the binder sees an entity.
        assertThat(vocabulary == Vocabulary.COMMON ? words(definition("common")) : keys(vocabulary.name()))
                .filteredOn(key -> !key.equals("extends"))
                .containsExactlyInAnyOrderElementsOf(vocabulary.keys());
    }

    @Test
    void hasEachRuleTypeWithItsKeys() {
        Map<String, Set<String>> bound = new TreeMap<>();
        for (RuleType type : RuleType.values()) {
            bound.put(type.toString(), Set.copyOf(type.keys()));
        }
        Map<String, Set<String>> described = new TreeMap<>();
        for (JsonNode type : definition("rule").path("allOf")) {
            Set<String> keys = new HashSet<>(words(definition("common")));
            keys.addAll(words(type.at("/then/propertyNames/anyOf/1")));
            described.put(type.at("/if/properties/type/const").asString(), keys);
        }

        assertThat(described).isEqualTo(bound);
        assertThat(words(definition("rule").at("/properties/type"))).hasSameElementsAs(bound.keySet());
        assertThat(keys("rule"))
                .hasSameElementsAs(bound.values().stream().flatMap(Set::stream).toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"models/src", "it/projects", "archetypes/starter/src"})
    void acceptsTheProjectsOwnModels(String folder) throws IOException {
        List<Path> models;
        try (Stream<Path> files = Files.walk(Path.of("..", folder))) {
            models = files.filter(file -> file.toString().matches(".*models.*\\.ya?ml"))
                    .toList();
        }
        assertThat(models).isNotEmpty();
        for (Path model : models) {
            assertThat(faults(Files.readString(model))).as(model.toString()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "columns: {a: {type: numeric(10,2), nulable: true}} | nulable",
                "columns: {a: text}, rules: {r: {type: not_null, column: a, pattern: x}} | pattern",
                "columns: {a: text}, rules: {r: {template: t, severity: fatal}} | severity",
                "columns: {a: text}, publish: {replace_scope: all} | replace_scope",
                "artefact: true | columns"
            })
    void namesTheMistakeAlone(String keys, String named) {
        assertThat(faults("{entity: e, component: c, key: a, " + keys + "}"))
                .isNotEmpty()
                .allMatch(fault -> fault.contains(named));
    }
}
