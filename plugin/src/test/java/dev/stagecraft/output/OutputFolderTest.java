package dev.stagecraft.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.stagecraft.diagnostic.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutputFolderTest {
    @TempDir
    Path temp;

    private Path sql;

    @BeforeEach
    void placeFolder() {
        sql = temp.resolve("sql");
    }

    static GeneratedFile file(String path, String body) {
        return new GeneratedFile(path, "table", null, null, "-- " + Header.text("a.yaml", path) + "\n" + body + "\n");
    }

    private Changes compare(GeneratedFile... files) {
        return new OutputFolder(sql).compare(List.of(files), Filter.ALL);
    }

    private void generate(GeneratedFile... files) {
        Writing.apply(List.of(compare(files)), temp.resolve("target"));
    }

    private Path handWrite(String path, String text) throws IOException {
        Files.createDirectories(sql.resolve(path).getParent());
        return Files.writeString(sql.resolve(path), text);
    }

    private List<String> filesIn(Path folder) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(Files::isRegularFile)
                    .map(path -> folder.relativize(path).toString().replace('\\', '/'))
                    .toList();
        }
    }

    @Test
    void findsMissingStaleAndOrphanedFilesAndMendsThem() throws IOException {
        generate(file("same.sql", "1"), file("stale.sql", "1"), file("gone/deep/orphan.sql", "1"));
        GeneratedFile[] next = {file("same.sql", "1"), file("stale.sql", "2"), file("new/missing.sql", "é")};

        assertThat(compare(next).list())
                .containsExactly(
                        new Change.Orphaned("gone/deep/orphan.sql"),
                        new Change.Missing(next[2]),
                        new Change.Stale(next[1]));
        generate(next);

        assertThat(compare(next).list()).isEmpty();
        assertThat(filesIn(temp)).containsOnly("sql/same.sql", "sql/stale.sql", "sql/new/missing.sql");
        assertThat(Files.readString(sql.resolve("new/missing.sql"))).isEqualTo(next[2].text());
        assertThat(sql.resolve("gone")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void touchesNoFileThatHasItsText(String lineEnd) throws IOException {
        GeneratedFile same = file("same.sql", "1\n2");
        Path onDisk = handWrite("same.sql", same.text().replace("\n", lineEnd));
        Files.setLastModifiedTime(onDisk, FileTime.fromMillis(0));

        generate(same, file("other.sql", "1"));

        assertThat(Files.getLastModifiedTime(onDisk).toMillis()).isZero();
    }

    @Test
    void knowsItsFilesAfterAnEditorSavedThem() throws IOException {
        handWrite("a.sql", "\uFEFF" + file("a.sql", "1").text().replace("\n", "\r\n"));
        handWrite("b.json", "{\r\n  \"comment\": \"" + Header.text("a.yaml", "b.json") + "\"\r\n}\r\n");

        generate(file("a.sql", "1"));

        assertThat(filesIn(sql)).containsOnly("a.sql");
        assertThat(Files.readString(sql.resolve("a.sql")))
                .isEqualTo(file("a.sql", "1").text());
    }

    @Test
    void leavesHandWrittenFilesAndCopiesOfGeneratedOnes() throws IOException {
        generate(file("create/a.sql", "1"));
        handWrite("create/mine.sql", "select 1;");
        handWrite("backup/create/a.sql", file("create/a.sql", "1").text());
        handWrite("a.sql", file("create/a.sql", "1").text());
        Files.write(sql.resolve("dump.bin"), new byte[] {-1, -2, 0});

        generate();

        assertThat(filesIn(sql)).containsOnly("create/mine.sql", "backup/create/a.sql", "a.sql", "dump.bin");
    }

    @ParameterizedTest
    @CsvSource({
        "create/a.sql, counts as hand-written",
        "create, counts as hand-written",
        "create/A.sql, differs only in case",
        "create/a.sql/inner.sql, is a folder"
    })
    void writesNothingWhenAHandWrittenFileIsInTheWay(String path, String cause) throws IOException {
        generate(file("orphan.sql", "1"));
        Path mine = handWrite(path, "select 1;");

        assertThatThrownBy(() -> generate(file("b.sql", "1"), file("create/a.sql", "1")))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(cause);

        assertThat(mine).hasContent("select 1;");
        assertThat(filesIn(sql)).containsOnly("orphan.sql", path);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"../a.sql", "a/../../b.sql", "/a.sql", "a//b.sql", "./a.sql", "a\\b.sql", "c:a.sql", "a/", ""})
    void refusesAPathThatLeavesTheFolder(String path) {
        assertThatThrownBy(() -> compare(file(path, "1")))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("must stay inside the output folder");
    }

    @ParameterizedTest
    @CsvSource({
        "a.sql, A.sql, differ only in case",
        "x/a.sql, X/b.sql, differ only in case",
        "a.sql, a.sql, are one path",
        "a, a/b.sql, are one path"
    })
    void refusesTwoPathsThatAFileSystemTakesForOne(String first, String second, String cause) {
        assertThatThrownBy(() -> compare(file(first, "1"), file(second, "2"))).hasMessageContaining(cause);
    }

    @Test
    void followsARenameThatChangesOnlyCase() throws IOException {
        generate(file("Ref/A.sql", "1"));
        generate(file("ref/a.sql", "1"));
        assertThat(filesIn(sql)).containsOnly("ref/a.sql");
    }

    @Test
    void refusesAFileThatItWouldNotKnowAgain() {
        assertThatThrownBy(() -> compare(new GeneratedFile("a.sql", "table", null, null, "select 1;\n")))
                .hasMessageContaining("without its header");
    }

    @Test
    void neitherWritesNorRemovesThroughALink() throws IOException {
        Path outside = Files.createDirectories(temp.resolve("outside"));
        Path theirs = Files.writeString(
                outside.resolve("a.sql"), file("link/a.sql", "1").text());
        Files.createSymbolicLink(Files.createDirectories(sql).resolve("link"), outside);
        Files.createSymbolicLink(sql.resolve("b.sql"), theirs);

        generate();
        for (String path : List.of("link/a.sql", "link/new.sql", "b.sql")) {
            assertThatThrownBy(() -> generate(file(path, "2"))).hasMessageContaining("is a symbolic link");
        }

        assertThat(filesIn(outside)).containsOnly("a.sql");
        assertThat(theirs).hasContent(file("link/a.sql", "1").text());
    }

    @Test
    void takesAnOutputFolderThatIsItselfALink() throws IOException {
        Path real = Files.createDirectories(temp.resolve("real"));
        Files.createSymbolicLink(sql, real);
        generate(file("a.sql", "1"));
        generate(file("b.sql", "1"));
        assertThat(filesIn(real)).containsOnly("b.sql");
    }

    @Test
    void looksOnlyInItsAreas() throws IOException {
        generate(file("generated/ours/a.sql", "1"), file("generated/theirs/a.sql", "1"), file("classes/a.sql", "1"));
        assertThat(new OutputFolder(sql, List.of("generated/ours"))
                        .compare(List.of(), Filter.ALL)
                        .list())
                .containsExactly(new Change.Orphaned("generated/ours/a.sql"));
    }

    @Test
    void changesNoFolderWhenAnotherCannotBeWritten() throws IOException {
        Path blocked = Files.writeString(temp.resolve("file"), "").resolve("java");
        List<Changes> both = List.of(
                compare(file("a.sql", "1")), new OutputFolder(blocked).compare(List.of(file("b", "1")), Filter.ALL));

        assertThatThrownBy(() -> Writing.apply(both, temp.resolve("target")))
                .hasMessageContaining("not a writable folder");
        assertThat(sql).doesNotExist();
    }

    @Test
    void keepsTheModeOfAFileThatItRewrites() throws IOException {
        assumeTrue(temp.getFileSystem().supportedFileAttributeViews().contains("posix"));
        generate(file("run.sh", "1"));
        Files.setPosixFilePermissions(sql.resolve("run.sh"), PosixFilePermissions.fromString("rwxr-x---"));
        generate(file("run.sh", "2"));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(sql.resolve("run.sh"))))
                .isEqualTo("rwxr-x---");
    }

    @Test
    void writesWhenTheScratchFolderIsOnAnotherVolume() throws IOException {
        Path memory = Path.of("/dev/shm");
        assumeTrue(Files.isWritable(memory) && !Files.getFileStore(memory).equals(Files.getFileStore(temp)));
        handWrite("killed" + Writing.UNFINISHED, "-- Gener");
        Path scratch = Files.createTempDirectory(memory, "stagecraft");
        try {
            Writing.apply(List.of(compare(file("a.sql", "1"))), scratch);
        } finally {
            Files.delete(scratch);
        }
        assertThat(filesIn(sql)).containsOnly("a.sql");
    }
}
