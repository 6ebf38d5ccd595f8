package dev.stagecraft.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kills a process that keeps rewriting a folder, and looks at what it leaves. */
class KilledRunTest {
    private static final int FILES = 40;

    private static List<GeneratedFile> files(int round) {
        String body = Integer.toString(round % 2).repeat(500_000);
        return IntStream.range(0, FILES)
                .mapToObj(i -> OutputFolderTest.file("create/" + i + ".sql", body))
                .toList();
    }

    public static void main(String[] arguments) {
        Path project = Path.of(arguments[0]);
        OutputFolder folder = new OutputFolder(project.resolve("sql"));
        for (int round = 0; round < 1000; round++) {
            Writing.apply(List.of(folder.compare(files(round), Filter.ALL)), project.resolve("target"));
            System.out.println();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {30, 70, 150})
    void leavesEachFileWholeAndNothingElse(int millis, @TempDir Path project) throws Exception {
        Process writer = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        KilledRunTest.class.getName(),
                        project.toString())
                .start();
        try {
            assertThat(writer.getInputStream().read())
                    .as("the first round ends")
                    .isNotNegative();
            Thread.sleep(millis);
        } finally {
            writer.destroyForcibly().waitFor();
        }

        List<GeneratedFile> even = files(0);
        List<GeneratedFile> odd = files(1);
        assertThat(project.resolve("sql/create").toFile().list()).hasSize(FILES);
        for (int i = 0; i < FILES; i++) {
            String left =
                    Files.readString(project.resolve("sql").resolve(even.get(i).path()));
            assertThat(left.equals(even.get(i).text()) || left.equals(odd.get(i).text()))
                    .as(even.get(i).path() + " is whole")
                    .isTrue();
        }
    }
}
