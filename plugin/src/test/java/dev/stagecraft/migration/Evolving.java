package dev.stagecraft.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.generate.Generation;
import dev.stagecraft.generate.Pipeline;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.TestDatabase;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A project whose models change, with its migrations and the database that they are applied to. */
final class Evolving implements AutoCloseable {
    static final Request PLAIN = new Request(null, false, null);
    static final Request LOSSY = new Request(null, true, null);

    final Project project;
    final Migrations migrations;
    private final Path root;
    private @Nullable TestDatabase database;

    Evolving(Path root) {
        this.root = root;
        project = new Project(root.resolve("models"));
        migrations = new Migrations(root.resolve("migrations"));
    }

    TestDatabase database() {
        if (database == null) {
            database = TestDatabase.fresh();
        }
        return database;
    }

    Evolving model(String yaml) {
        project.file("model.yaml", yaml);
        return this;
    }

    /** A request with SQL of the user's own. */
    Request using(String sql, boolean allowDataLoss) {
        new Project(root).file("convert.sql", sql);
        return new Request(null, allowDataLoss, root.resolve("convert.sql"));
    }

    void template(String name, String text) {
        new Project(root.resolve("templates")).file(name, text);
    }

    Generation generate() {
        Path templates = root.resolve("templates");
        return Pipeline.run(root.resolve("models"), Files.exists(templates) ? templates : null);
    }

    /** Writes the next migration, if there is one. */
    Optional<Path> write(Request request) {
        Generation generation = generate();
        try {
            return migrations
                    .write(generation.plan(), generation.installation(), request, root.resolve("target"))
                    .map(Migrations.Outcome::file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The text of the next migration, which must be due. */
    String next(Request request) {
        return read(write(request).orElseThrow());
    }

    /** Writes the next migration and applies it. */
    String migrate(Request request) {
        String sql = next(request);
        assertThat(sql).doesNotContain("${");
        database().execute(sql);
        return sql;
    }

    String migrate(String yaml) {
        return model(yaml).migrate(PLAIN);
    }

    /** Tells a database that create.sql built which migrations it holds. */
    void holds(int migration) {
        database().execute("update dq_registry_tbl set migration = " + migration);
    }

    /** Why no migration is written. The folder must stay as it was. */
    String refusal(Request request) {
        Map<String, String> before = files();
        String message = assertThrows(Refusal.class, () -> write(request)).getMessage();
        assertThat(files()).isEqualTo(before);
        return message;
    }

    boolean check() throws IOException {
        Generation generation = generate();
        return migrations.check(generation.plan(), generation.installation());
    }

    /** The texts in the migrations folder, by name. */
    Map<String, String> files() {
        Map<String, String> files = new TreeMap<>();
        File[] listed = migrations.folder().toFile().listFiles(File::isFile);
        Stream.ofNullable(listed).flatMap(Stream::of).forEach(file -> files.put(file.getName(), read(file.toPath())));
        return files;
    }

    /** The migrated database is what create.sql and populate.sql build, and they pass on it and change nothing. */
    void assertLikeFresh(Catalog catalog) {
        try (TestDatabase fresh = TestDatabase.fresh()) {
            install(fresh);
            List<String> expected = catalog.of(fresh);
            assertSame(catalog.of(database()), expected);
            database().execute("begin");
            install(database());
            assertSame(catalog.of(database()), expected);
            database().execute("rollback");
        }
    }

    void assertLikeFresh() {
        assertLikeFresh(Catalog.EXACT);
    }

    static void assertSame(List<String> found, List<String> expected) {
        List<String> differences = Stream.concat(
                        found.stream().filter(line -> !expected.contains(line)).map(line -> "migrated: " + line),
                        expected.stream().filter(line -> !found.contains(line)).map(line -> "fresh: " + line))
                .toList();
        assertThat(differences).isEmpty();
    }

    private void install(TestDatabase target) {
        generate().installation().forEach(file -> target.execute(file.text()));
    }

    static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        if (database != null) {
            database.close();
        }
    }
}
