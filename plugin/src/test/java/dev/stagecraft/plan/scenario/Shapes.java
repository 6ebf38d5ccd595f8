package dev.stagecraft.plan.scenario;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Models of many shapes, each with the SQL that has to run before it. */
public final class Shapes {
    private Shapes() {}

    public static Project project(Path folder, String... shapes) {
        return Project.of(
                        folder,
                        Stream.of(shapes).map(shape -> text(shape + ".yaml")).collect(joining("---\n")))
                .file(
                        "write.sql",
                        "insert into shop_notes_tbl (tenant_id, code) select p_target_tenant_id, code from {batch} b;");
    }

    public static TestDatabase database(Project project, String... shapes) {
        TestDatabase database = TestDatabase.fresh();
        Stream.of(shapes).forEach(shape -> database.execute(text(shape + ".sql")));
        return project.apply(database);
    }

    private static String text(String name) {
        try (InputStream in = Shapes.class.getResourceAsStream(name)) {
            return in == null ? "" : new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
