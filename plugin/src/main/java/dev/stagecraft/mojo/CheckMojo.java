package dev.stagecraft.mojo;

import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.generate.Generation;
import dev.stagecraft.migration.Migrations;
import dev.stagecraft.output.Changes;
import dev.stagecraft.output.Drift;
import java.io.File;
import java.io.IOException;
import java.util.Optional;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/**
 * Fails if generated SQL is stale, missing or orphaned, or if <code>generate</code> mended it earlier in the same
 * build. Also fails if the models are ahead of the migrations. Writes nothing.
 */
@Mojo(name = "check", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class CheckMojo extends OutputMojo {
    /** The folder of migrations. If Stagecraft has written any there, they must reach the models. */
    @Parameter(property = "stagecraft.migrations", defaultValue = MigrateMojo.MIGRATIONS)
    private File migrations;

    @Override
    void run() throws IOException {
        Generation generation = generation();
        Changes changes = compareSql(generation);
        String command = mendingCommand("entity", "component", "archetype");
        if (!changes.isEmpty()) {
            throw new Refusal(shown(sql()) + " differs from the models:\n" + Drift.describe(changes)
                    + "\n\nTo mend it, run: " + command);
        }
        Optional<String> mended = mendedEarlier();
        if (mended.isPresent()) {
            throw new Refusal(shown(sql()) + " differed from the models when this build began:\n" + mended.get()
                    + "\n\nThis build has mended its own copy. Commit that, or the result of: " + command);
        }
        getLog().info(shown(sql()) + ": up to date");
        if (migrations.exists()
                && new Migrations(migrations.toPath()).check(generation.plan(), generation.installation())) {
            getLog().info(shown(migrations.toPath()) + ": up to date");
        }
    }
}
