package dev.stagecraft.javagen;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.plan.scenario.Shapes;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.TestDatabase;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Generated Java compiles without a warning, and works on PostgreSQL. */
@Tag("sql")
class GeneratedJavaTest {
    private static final String SETTINGS = "java_package: com.acme.data\n";

    @TempDir
    Path models;

    @TempDir
    Path classes;

    private static String resource(String name) throws IOException {
        try (var in = GeneratedJavaTest.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private Project project(String model) {
        return Project.of(models, model).file("stagecraft.yaml", SETTINGS);
    }

    private static void assertPasses(List<Class<?>> tests, TestDatabase database, long atLeast) {
        TestExecutionSummary summary = CompiledJava.run(tests, Optional.of(database));
        assertThat(CompiledJava.failures(summary)).isEmpty();
        assertThat(summary.getTestsSucceededCount()).isGreaterThanOrEqualTo(atLeast);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ServiceTest", "LoadsTest"})
    void aServiceStagesValidatesAndPublishes(String name) throws Exception {
        Project project =
                project(resource("service.yaml")).file("stagecraft.yaml", SETTINGS + "grants: {shop: [shop_service]}");
        try (CompiledJava java = new CompiledJava(project, classes);
                TestDatabase database = project.database()) {
            String source = resource(name + ".java.txt");
            assertPasses(List.of(java.with(name, source)), database, source.split("@Test").length - 1L);
        }
    }

    @Test
    void theGeneratedTestsPassOnEveryShape() throws Exception {
        Project project = Shapes.project(models, "types", "rules", "mappings", "existing")
                .file("stagecraft.yaml", SETTINGS + "product: acme")
                .file("write.sql", "null;");
        try (CompiledJava java = new CompiledJava(project, classes);
                TestDatabase database = Shapes.database(project, "types", "existing")) {
            TestExecutionSummary summary = CompiledJava.run(java.tests(), Optional.of(database));

            assertThat(CompiledJava.failures(summary)).isEmpty();
            assertThat(summary.getTestsSucceededCount()).isGreaterThan(300);
            assertThat(summary.getTestsAbortedCount()).isZero();
        }
    }

    @Test
    void theGeneratedTestsFailOnABrokenPublishAndStandAsideWithoutADatabase() throws Exception {
        Project project =
                project("entity: item\ncomponent: shop\nkey: code\ncolumns: {code: text, name: text}\nartefact: true");
        try (CompiledJava java = new CompiledJava(project, classes);
                TestDatabase database = project.database()) {
            List<Class<?>> tests = java.tests();
            assertPasses(tests, database, 20);

            TestExecutionSummary without = CompiledJava.run(tests, Optional.empty());
            assertThat(without.getTotalFailureCount()).isZero();
            assertThat(without.getTestsAbortedCount()).isGreaterThanOrEqualTo(20);

            database.execute(database.value("select pg_get_functiondef('shop_items_write_fn'::regproc)")
                    .replace("name = c.name", "name = l.name"));
            assertThat(CompiledJava.failures(CompiledJava.run(tests, Optional.of(database))))
                    .anyMatch(failure -> failure.contains("c_name"));
        }
    }

    @Test
    void anyNameAndDescriptionCompiles() throws Exception {
        Project project = project(resource("names.yaml"));
        try (CompiledJava java = new CompiledJava(project, classes);
                TestDatabase database = project.database()) {
            assertPasses(java.tests(), database, 90);
        }
    }

    @Test
    void aRowTooWideForARecordHasSetters() throws Exception {
        Project project = project(wide("widest", 126, "bigint") + "---\n" + wide("wider", 127, "bigint") + "---\n"
                + wide("huge", 998, "{type: 'numeric(3,1)', default: 1}"));
        try (CompiledJava java = new CompiledJava(project, classes);
                TestDatabase database = project.database()) {
            assertThat(java.tests()).hasSize(3);
            assertPasses(List.of(java.with("WideTest", """
                    import static org.junit.jupiter.api.Assertions.*;
                    import com.acme.data.lab.*;
                    class WideTest {
                        @org.junit.jupiter.api.Test
                        void stages() throws Exception {
                            WidestRow row = new WidestRow("a", "b"%s);
                            assertTrue(row.toString().contains("c126=1") && row.equals(row) && row.hashCode() != 0);
                            assertFalse(WiderRow.class.isRecord());
                            try (var connection = java.sql.DriverManager.getConnection(System.getProperty("stagecraft.test.url"))) {
                                var staging = new HugeStaging(connection);
                                var wide = new HugeRow().code("a").name("b").c7(java.math.BigDecimal.TEN);
                                assertEquals(1, staging.stage(staging.dataset("huge"), java.util.List.of(wide)));
                            }
                        }
                    }
                    """.formatted(", 1".repeat(126)))), database, 1);
            assertThat(database.value("select code, c7, c998 from dq_huges_artefact_tbl"))
                    .isEqualTo("a|10.0|1.0");
        }
    }

    private static String wide(String name, int columns, String type) {
        return "dataset: %1$s\nentity: %1$s\n---\nentity: %1$s\ncomponent: lab\nkey: code\nartefact: true\ncolumns:\n  code: text\n  name: text\n"
                        .formatted(name)
                + IntStream.rangeClosed(1, columns)
                        .mapToObj(i -> "  c" + i + ": " + type + "\n")
                        .collect(joining());
    }

    @Test
    void namesThatMeetInJavaAreAnError() {
        String model = """
                entity: line_item
                component: shop
                key: line_1
                columns: {line_1: text, line1: text}
                artefact: true
                ---
                entity: lineitem
                component: shop
                key: code
                columns: {code: text}
                artefact: true
                """;
        assertThat(Project.of(models, model).generate().java()).isEmpty();
        assertThat(project(model).errors())
                .contains(
                        "2 errors",
                        "model.yaml:4:25: column 'line1' and column 'line_1' at model.yaml:4:11",
                        "'shop.lineitem' and entity 'shop.line_item'");
    }

    @Test
    void theManualsExamplesRun() throws Exception {
        String reference = Files.readString(Path.of("../docs/reference/java.md"));
        String howTo = Files.readString(Path.of("../docs/how-to/publish-from-a-service.md"));
        Project project = project(blocks(reference, "yaml").get(1));
        try (CompiledJava java = new CompiledJava(project, classes);
                TestDatabase database = project.database()) {
            java.with("PublishService", blocks(howTo, "java").get(0));
            List<String> examples = blocks(reference, "java");
            java.with("CurrencyUploads", examples.get(2));
            String test = resource("ManualTest.java.txt")
                    .replace("{example}", examples.get(0))
                    .replace(
                            "{example that names its tenant}", examples.get(0).replace("\"Euro\"", "tenant.toString()"))
                    .replace("{preview example}", examples.get(1));
            assertPasses(List.of(java.with("ManualTest", test)), database, 6);
        }
    }

    private static List<String> blocks(String page, String language) {
        return Pattern.compile("(?s)```" + language + "\\R(.*?)```")
                .matcher(page)
                .results()
                .map(block -> block.group(1))
                .toList();
    }
}
