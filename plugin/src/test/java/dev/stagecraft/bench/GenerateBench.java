package dev.stagecraft.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.bench.Bench.Side;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole Maven builds to {@code generate-sources}. */
class GenerateBench {
    private static final String JAVA = "java_package: com.example";

    private static Maven maven;

    @BeforeAll
    static void install(@TempDir Path home) throws IOException {
        maven = Maven.install(home);
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 1000})
    void besideASkippedBuild(int entities) throws IOException {
        Path project = generated(entities, Customers.withoutRules(), "");
        Side skipped = Side.of(() -> maven(project, "Skipped", "generate-sources", "-Dstagecraft.skip"));
        String row =
                String.format(Locale.ROOT, "generate-sources, %,d entities, %%s, beside stagecraft.skip", entities);
        Bench.timesAsLong(row.formatted("nothing changed"), unchanged(project), skipped);
        Bench.timesAsLong(row.formatted("one model changed"), edited(project), skipped);
        Bench.timesAsLong(row.formatted("after mvn clean"), cleaned(project), skipped);
    }

    @Test
    void withRulesAndJava() throws IOException {
        Path project = generated(100, Customers.withRules(), JAVA);
        Bench.timesAsLong(
                "generate-sources, 100 entities with 20 rules each and Java, one model changed, beside stagecraft.skip",
                edited(project),
                Side.of(() -> maven(project, "Skipped", "generate-sources", "-Dstagecraft.skip")));
    }

    @Test
    void tenTimesTheEntities() throws IOException {
        Path large = generated(10_000, Customers.withoutRules(), JAVA);
        Path small = generated(1000, Customers.withoutRules(), JAVA);
        String row = "%s in a 512 MB heap, 10,000 entities with Java, %s, beside 1,000";
        Bench.timesAsLong(row.formatted("generate-sources", "nothing changed"), unchanged(large), unchanged(small));
        Bench.timesAsLong(row.formatted("generate-sources", "one model changed"), edited(large), edited(small));
        Bench.timesAsLong(row.formatted("check", "nothing changed"), checked(large), checked(small));
    }

    private static Side checked(Path project) {
        return Side.of(() -> maven(project, "up to date", "stagecraft:check"));
    }

    /** Each run finds one more column in the first model. */
    private static Side edited(Path project) {
        Path model = project.resolve("src/main/models/component0/0.yaml");
        return new Side(
                () -> {
                    try {
                        String text = Files.readString(model);
                        Files.writeString(
                                model,
                                text.replace("artefact: true", "  extra" + text.length() + ": text\nartefact: true"));
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                },
                () -> maven(project, " written", "generate-sources"));
    }

    private static Side unchanged(Path project) {
        return Side.of(() -> maven(project, "up to date", "generate-sources"));
    }

    /** With no record of the last run, every file is rendered and compared. */
    private static Side cleaned(Path project) {
        return new Side(
                () -> FileUtils.deleteQuietly(project.resolve("target").toFile()),
                unchanged(project).work());
    }

    private static Path generated(int entities, String model, String settings) throws IOException {
        Path project = maven.project();
        for (int i = 0; i < entities; i++) {
            String component = "component" + i / 50;
            Files.writeString(
                    Files.createDirectories(project.resolve("src/main/models/" + component))
                            .resolve(i + ".yaml"),
                    model.replace("entity: customer", "entity: customer" + i)
                            .replace("component: crm", "component: " + component));
        }
        Files.writeString(project.resolve("src/main/models/stagecraft.yaml"), settings);
        maven(project, " written", "generate-sources");
        return project;
    }

    private static void maven(Path folder, String expected, String... arguments) {
        assertThat(maven.run(folder, 512, arguments)).contains(expected, "BUILD SUCCESS");
    }
}
