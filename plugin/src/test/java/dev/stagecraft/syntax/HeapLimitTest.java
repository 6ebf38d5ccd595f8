package dev.stagecraft.syntax;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.generate.Pipeline;
import dev.stagecraft.testing.Project;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Model files at and past their size limits. */
class HeapLimitTest {
    private static final String ENTITY = """
            entity: item
            component: t
            key: code
            columns: {code: text}
            artefact: true
            rules:
              known: {type: in_set, column: code, enumeration: codes}
            """;

    @TempDir
    Path directory;

    /** The entry point of the forked JVM. */
    static final class Generator {
        private Generator() {}

        static void main(String[] arguments) {
            System.out.println("generated "
                    + Pipeline.run(Path.of(arguments[0]), null).sql().size() + " files");
        }
    }

    /** Generates in a JVM that has what Maven leaves of a 256 MB heap, and returns its output. */
    private String generateInSmallHeap() throws IOException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx220m",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Generator.class.getName(),
                        directory.toString())
                .redirectErrorStream(true)
                .start();
        return new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }

    private Project writeEnumeration(int valueCount, String prefix) {
        return Project.of(directory, ENTITY)
                .file(
                        "codes.yaml",
                        IntStream.range(0, valueCount)
                                .mapToObj(i -> prefix + i)
                                .collect(joining(",", "enumeration: codes\nvalues: [", "]")));
    }

    @Test
    void generatesEnumerationAtValueAndByteLimits() throws IOException {
        writeEnumeration(LimitedParser.MAX_NODES - 5, "€" + "x".repeat(23));

        assertThat(generateInSmallHeap()).startsWith("generated");
    }

    @ParameterizedTest
    @ValueSource(ints = {900_000, 1_100_000})
    void rejectsLargerEnumeration(int valueCount) throws IOException {
        writeEnumeration(valueCount, "");

        assertThat(generateInSmallHeap())
                .contains("1 error", "codes.yaml:2:", "more than 250000 values", "'references'");
    }

    @Test
    void rejectsOrgFileWithTooManyLines() throws IOException {
        writeEnumeration(1, "").file("notes.org", "x\n".repeat(4_000_000));

        assertThat(generateInSmallHeap()).contains("notes.org:1:1: the file has more than 500000 lines");
    }

    @Test
    void rejectsOverlongWord() {
        assertThat(writeEnumeration(1, "x".repeat(8_000_000)).errors())
                .contains("codes.yaml:2:10: a word", "more than 1000000 characters");
    }

    @Test
    void rejectsTooManyRules() {
        String rules = IntStream.range(0, 5_000)
                .mapToObj(i -> "  r" + i + ": {type: not_null, column: code}\n")
                .collect(joining());

        assertThat(writeEnumeration(1, "").file("model.yaml", ENTITY + rules).errors())
                .contains("entity 'item' has 5001 rules, and the limit is 5000");
    }
}
