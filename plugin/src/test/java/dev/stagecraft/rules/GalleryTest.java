package dev.stagecraft.rules;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.report.rules.Gallery;
import dev.stagecraft.resolve.Resolver;
import dev.stagecraft.resolve.rules.RuleType;
import dev.stagecraft.resolve.rules.Template;
import dev.stagecraft.resolve.suite.ExpectationType;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("sql")
class GalleryTest {
    private static final List<Gallery.Entry> TYPES = Gallery.search("", List.of());

    @TempDir
    Path folder;

    @Test
    void everyExampleRuns() {
        Project project = Project.of(
                folder,
                """
                {entity: customer, component: shop, key: code, columns: {code: text}, artefact: true}
                ---
                {entity: line, component: shop, key: order_code, columns: {order_code: text}, artefact: true}
                ---
                entity: order
                component: shop
                key: code
                columns: {code: text, customer: text, email: text, status: text, total: numeric, quantity: integer, placed_on: date}
                artefact: {lenient: true}
                rules:
                """ + TYPES.stream().map(entry -> entry.example().indent(2)).collect(joining()));
        try (TestDatabase database = project.database()) {
            assertThat(Results.of(Staging.of(database, "d", "orders").rows("code, total", "'A1', 20"))
                            .results("status"))
                    .hasSize(RuleType.values().length)
                    .doesNotContain("error");
        }
    }

    @Test
    void theReferenceSaysTheSame() throws IOException {
        String page = Files.readString(Path.of("../docs/reference/rules.md")).replaceAll("\\s+", " ");
        for (Gallery.Entry entry : TYPES) {
            assertThat(page)
                    .contains(
                            "| `%s` | %s | %s |".formatted(entry.name(), entry.summary(), entry.nulls()),
                            entry.example());
        }
        assertThat(Files.readString(Path.of("../docs/reference/great-expectations.md")))
                .contains(Stream.of(ExpectationType.values())
                        .map(type -> "`" + type + "`")
                        .toList());
    }

    @Test
    void searchesTypesAndTemplates() {
        Project.of(folder, """
                {template: upper, description: Only capitals by REGEX, rule: {type: matches, pattern: '^[A-Z]*$'}}
                ---
                {template: sane, rules: {some: {type: row_count, min: 1}}}
                """);
        List<Template> templates = Resolver.templates(folder);
        assertThat(Gallery.search("Regex", templates))
                .extracting(entry -> entry.name().replaceFirst(" .*", ""))
                .containsExactly("matches", "not_matches", "upper");
        assertThat(Gallery.search("template model.yaml", templates))
                .extracting(Gallery.Entry::example)
                .containsExactly("sane: {template: sane}", "upper: {template: upper, columns: [a_column]}");
    }
}
