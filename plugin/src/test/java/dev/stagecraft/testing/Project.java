package dev.stagecraft.testing;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.generate.Generation;
import dev.stagecraft.generate.Pipeline;
import dev.stagecraft.output.GeneratedFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A models folder of one test's own, and the way from it to a database. */
public final class Project {
    public static final String SYSTEM = "ffffffff-ffff-ffff-ffff-ffffffffffff";
    public static final String TENANT = "11111111-1111-1111-1111-111111111111";
    public static final String OTHER_TENANT = "22222222-2222-2222-2222-222222222222";

    private final Path folder;

    public Project(Path folder) {
        this.folder = folder;
    }

    /** A project whose only file is {@code model.yaml}. */
    public static Project of(Path folder, String yaml) {
        return new Project(folder).file("model.yaml", yaml);
    }

    /** Writes or replaces a file of the models folder. */
    public Project file(String name, String text) {
        try {
            Path file = folder.resolve(name);
            Files.createDirectories(file.getParent());
            Files.writeString(file, text);
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Generation generate() {
        return Pipeline.run(folder, null);
    }

    /** The report of a project that must have errors. */
    public String errors() {
        return assertThrows(Refusal.class, this::generate).getMessage();
    }

    /** A fresh database, created and populated. */
    public TestDatabase database() {
        return HostileDatabase.isActive() ? HostileDatabase.create(this) : apply(TestDatabase.fresh());
    }

    /** Creates and populates in a database that may hold tables already. */
    public TestDatabase apply(TestDatabase database) {
        run(database, "create.sql", "populate.sql");
        return database;
    }

    /** The text of all the files that an entry point includes. */
    public String script(String entryPoint) {
        return generate().script(entryPoint).stream().map(GeneratedFile::text).collect(joining("\n"));
    }

    /** Runs entry points, each in one transaction. */
    public void run(TestDatabase database, String... entryPoints) {
        Generation generation = generate();
        for (String entryPoint : entryPoints) {
            database.execute("begin");
            for (GeneratedFile file : generation.script(entryPoint)) {
                try {
                    database.execute(file.text());
                } catch (TestDatabase.Failure e) {
                    database.execute("rollback");
                    e.addSuppressed(new AssertionError("in " + file.path()));
                    throw e;
                }
            }
            database.execute("commit");
        }
    }
}
