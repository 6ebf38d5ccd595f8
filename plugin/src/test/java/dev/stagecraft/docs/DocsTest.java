package dev.stagecraft.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's examples work, and its links lead somewhere. */
class DocsTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern BLOCK =
            Pattern.compile("(?ms)^```\\w+\\n(?:#|--) (run|[\\w/.-]+\\.(?:yaml|org|sql))\\n(.*?)^```");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");

    static List<Path> pages() throws IOException {
        try (Stream<Path> files = Files.walk(ROOT.resolve("docs"))) {
            return Stream.concat(
                            Stream.of(ROOT.resolve("README.md")),
                            files.filter(file -> file.toString().endsWith(".md"))
                                    .sorted())
                    .toList();
        }
    }

    /** The tutorial is run whole, through Maven. */
    static Stream<Path> pagesWithModels() throws IOException {
        return pages().stream()
                .filter(page -> !page.endsWith("tutorial.md")
                        && BLOCK.matcher(text(page)).find());
    }

    @Tag("sql")
    @ParameterizedTest
    @MethodSource("pagesWithModels")
    void examplesRun(Path page, @TempDir Path folder) {
        Project project = new Project(folder);
        List<MatchResult> blocks = BLOCK.matcher(text(page)).results().toList();
        blocks.stream()
                .filter(block -> !block.group(1).equals("run"))
                .forEach(block -> project.file(block.group(1), block.group(2)));
        try (TestDatabase database = TestDatabase.fresh()) {
            blocks.stream()
                    .filter(block -> block.group(1).endsWith("setup.sql"))
                    .forEach(block -> database.execute(block.group(2)));
            project.apply(database);
            blocks.stream()
                    .filter(block -> block.group(1).equals("run"))
                    .forEach(block -> run(database, block.group(2)));
            assertThat(database.rows("select * from information_schema.tables where table_name like '%artefact_tbl'"))
                    .isNotEmpty();
        }
    }

    /** Comments after the last statement are the rows that it must give. */
    private static void run(TestDatabase database, String sql) {
        int end = sql.lastIndexOf(";\n");
        List<String> expected = sql.substring(end + 2)
                .lines()
                .filter(line -> line.startsWith("-- "))
                .map(line -> line.substring(3))
                .toList();
        if (expected.isEmpty()) {
            database.execute(sql);
            return;
        }
        int last = sql.lastIndexOf(";\n", end - 1) + 1;
        database.execute(sql.substring(0, last));
        assertThat(database.rows(sql.substring(last, end))).as(sql).isEqualTo(expected);
    }

    @ParameterizedTest
    @MethodSource("pages")
    void linksLeadSomewhere(Path page) {
        LINK.matcher(text(page).replaceAll("(?s)```.*?```|`[^`\\n]*`", ""))
                .results()
                .forEach(link -> {
                    Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                    assertThat(target).exists();
                    if (link.group(2) != null) {
                        assertThat(text(target)
                                        .lines()
                                        .filter(line -> line.startsWith("#"))
                                        .map(line -> line.replaceAll("^#+ |[^\\w -]", "")
                                                .replace(' ', '-')
                                                .toLowerCase(Locale.ROOT)))
                                .contains(link.group(2));
                    }
                });
    }

    private static String text(Path page) {
        try {
            return Files.readString(page).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
