package dev.stagecraft.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.database.Address;
import dev.stagecraft.database.Schema;
import dev.stagecraft.database.Script;
import dev.stagecraft.database.Session;
import dev.stagecraft.generate.Generation;
import dev.stagecraft.generate.Pipeline;
import dev.stagecraft.output.Drift;
import dev.stagecraft.output.Filter;
import dev.stagecraft.output.GeneratedFile;
import dev.stagecraft.output.OutputFolder;
import dev.stagecraft.output.Writing;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A seed file near its size limit, in a JVM of its own with a small heap. */
@Tag("sql")
class LargeSeedTest {
    private static final String MODEL = """
            {entity: item, component: shop, key: code, columns: {code: integer, name: text}, artefact: true}
            ---
            {dataset: items, entity: item, file: items.csv}
            """;

    @TempDir
    Path directory;

    @Test
    void generatesComparesAndAppliesInHeapOf128Megabytes() throws IOException, InterruptedException {
        Random random = new Random(1);
        StringBuilder text = new StringBuilder("code,name\n0,€\n");
        int rowCount = 1;
        while (text.length() < (16 << 20) - 100) {
            text.append(rowCount++)
                    .append(',')
                    .append(new UUID(random.nextLong(), random.nextLong()))
                    .append('\n');
        }
        Project.of(directory.resolve("models"), MODEL).file("items.csv", text.toString());

        try (TestDatabase database = TestDatabase.fresh()) {
            Process process = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-Xmx128m",
                            "-cp",
                            System.getProperty("java.class.path"),
                            SmallHeapBuild.class.getName(),
                            directory.toString(),
                            database.url())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);

            assertThat(process.waitFor()).as(output).isZero();
            assertThat(database.value("select count(*), min(name) filter (where code = 0) from dq_items_artefact_tbl"))
                    .isEqualTo(rowCount + "|€");
        }
    }

    @Test
    void rejectsSeedOverTheSizeLimit() {
        Project project = Project.of(directory, MODEL).file("items.csv", "code,name\n" + "1,a\n".repeat(4 << 20));

        assertThat(project.errors()).contains("at most 16 MiB", "stagecraft:load");
    }

    static final class SmallHeapBuild {
        private SmallHeapBuild() {}

        static void main(String[] arguments) throws IOException, SQLException {
            Path directory = Path.of(arguments[0]);
            Generation generation = Pipeline.run(directory.resolve("models"), null);
            OutputFolder output = new OutputFolder(directory.resolve("sql"));
            Writing.apply(List.of(output.compare(generation.sql(), Filter.ALL)), directory.resolve("scratch"));
            assertThat(output.compare(generation.sql(), Filter.ALL).list()).isEmpty();

            GeneratedFile seed = generation.sql().stream()
                    .filter(file -> file.archetype().equals("seed"))
                    .findFirst()
                    .orElseThrow();
            Files.writeString(output.root().resolve(seed.path()), "-- edited\n", StandardOpenOption.APPEND);
            assertThat(Drift.describe(output.compare(generation.sql(), Filter.ALL)))
                    .contains("--- edited");
            assertThatThrownBy(seed::text).hasMessageContainingAll(seed.path(), "MAVEN_OPTS=-Xmx");

            List<Script> scripts = generation.installation().stream()
                    .map(file -> new Script(file.path(), file.content()))
                    .toList();
            try (Session session = Session.open(new Address(arguments[1], null, null))) {
                new Schema(generation.model(), List.of(), scripts, List.of()).apply(session);
            }
        }
    }
}
