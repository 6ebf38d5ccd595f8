package dev.stagecraft.mojo;

import dev.stagecraft.generate.Generation;
import dev.stagecraft.migration.Migrations;
import dev.stagecraft.migration.Request;
import java.io.File;
import java.io.IOException;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/**
 * Writes the next <code>V&lt;n&gt;__&lt;name&gt;.sql</code>: what has changed in the models since the last migration. The
 * first holds the whole schema. Needs no database.
 */
@Mojo(name = "migrate", threadSafe = true)
public final class MigrateMojo extends StagecraftMojo {
    static final String MIGRATIONS = "src/main/resources/db/migration";

    /** The folder of migrations and their snapshot. */
    @Parameter(property = "stagecraft.migrations", defaultValue = MIGRATIONS)
    private File migrations;

    /** The words of the file's name. By default, <code>create_schema</code> and then <code>update_schema</code>. */
    @Parameter(property = "stagecraft.name")
    private @Nullable String name;

    /** Confirms dropped columns, entities and datasets, and narrowed types. */
    @Parameter(property = "stagecraft.allowDataLoss", defaultValue = "false")
    private boolean allowDataLoss;

    /** A file of SQL that brings existing rows into their new shape. It is copied into the migration. */
    @Parameter(property = "stagecraft.using")
    private @Nullable File using;

    @Override
    void run() throws IOException {
        Generation generation = generation();
        Request request = new Request(name, allowDataLoss, using == null ? null : using.toPath());
        new Migrations(migrations.toPath())
                .write(generation.plan(), generation.installation(), request, scratch())
                .ifPresentOrElse(
                        outcome -> {
                            outcome.losses().forEach(loss -> getLog().warn(loss));
                            getLog().info("Wrote " + shown(outcome.file()));
                        },
                        () -> getLog().info(shown(migrations.toPath()) + ": up to date"));
    }
}
