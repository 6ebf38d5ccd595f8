package dev.stagecraft.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FingerprintTest {
    @TempDir
    Path temp;

    @Test
    void changesWithNamesAndBytesButNotWithTimes() throws IOException {
        Path folder = temp.resolve("models");
        List<Path> roots = List.of(folder);
        Path file = folder.resolve("a.yaml");
        List<String> seen = new ArrayList<>(List.of(Fingerprint.of(roots)));

        Files.createDirectories(folder);
        seen.add(Fingerprint.of(roots));
        for (String text : List.of("", "ab", "ba")) {
            Files.setLastModifiedTime(Files.writeString(file, text), FileTime.fromMillis(0));
            seen.add(Fingerprint.of(roots));
        }
        Files.move(file, folder.resolve("b.yaml"));
        seen.add(Fingerprint.of(roots));
        Path linked = Files.createDirectories(temp.resolve("linked"));
        Files.createSymbolicLink(folder.resolve("link"), linked);
        seen.add(Fingerprint.of(roots));
        Files.writeString(linked.resolve("c.yaml"), "c");
        seen.add(Fingerprint.of(roots));

        assertThat(seen).doesNotHaveDuplicates();
        Files.setLastModifiedTime(folder.resolve("b.yaml"), FileTime.fromMillis(5000));
        assertThat(seen).last().isEqualTo(Fingerprint.of(roots));
    }

    @Test
    void matchesNothingWhereItCannotRead() throws IOException {
        Files.createSymbolicLink(temp.resolve("loop"), temp);
        assertThat(Fingerprint.of(List.of(temp))).isNotEqualTo(Fingerprint.of(List.of(temp)));
    }

    @Test
    void keepsALastRunAndIgnoresADamagedOne() throws IOException {
        Path file = temp.resolve("last");
        LastRun run = new LastRun("f", true, "a.org:1:1: é\n    ^");
        run.write(file);
        assertThat(LastRun.read(file)).contains(run);
        assertThat(LastRun.read(Files.writeString(file, Files.readString(file).substring(0, 12))))
                .isEmpty();
    }
}
