package dev.stagecraft.output;

import static dev.stagecraft.output.OutputFolderTest.file;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class DriftTest {
    @TempDir
    Path temp;

    private String drift(List<GeneratedFile> before, List<GeneratedFile> after) {
        OutputFolder folder = new OutputFolder(temp.resolve("sql"));
        Writing.apply(List.of(folder.compare(before, Filter.ALL)), temp);
        return Drift.describe(folder.compare(after, Filter.ALL));
    }

    private static String numbers(int from, int to) {
        return IntStream.range(from, to).mapToObj(Integer::toString).collect(joining("\n"));
    }

    @Test
    void namesEachFileAndShowsWhatDiffers() {
        assertThat(drift(
                        List.of(file("a.sql", "one\ntwo\nthree"), file("c.sql", "")),
                        List.of(file("a.sql", "one\n2\nthree"), file("b.sql", ""))))
                .isEqualTo("""
                          stale     a.sql
                          missing   b.sql
                          orphaned  c.sql

                        --- a.sql
                        @@ line 3
                        -two
                        +2\
                        """);
    }

    @Test
    void showsOneLineAddedToALongFileAsOneLine() {
        String after = numbers(0, 3000) + "\nnew\n" + numbers(3000, 9000);
        assertThat(drift(List.of(file("a.sql", numbers(0, 9000))), List.of(file("a.sql", after))))
                .endsWith("--- a.sql\n@@ line 3002\n+new");
    }

    @Test
    @Timeout(30)
    void staysShortAndQuickWhenEverythingDiffers() {
        List<GeneratedFile> after = new ArrayList<>(List.of(file("a.sql", "x".repeat(9999) + numbers(-200_000, 0))));
        IntStream.range(0, 500).forEach(i -> after.add(file("b" + i, "")));

        assertThat(drift(List.of(file("a.sql", numbers(0, 200_000))), after))
                .hasSizeLessThan(2000)
                .contains("... and 461 more", "\n-0\n", "\n+xxx");
    }
}
