package dev.stagecraft.mojo;

import dev.stagecraft.database.DowngradeCheck;
import dev.stagecraft.database.Schema;
import dev.stagecraft.report.Table;
import org.apache.maven.plugins.annotations.Mojo;

/** Runs the models' {@code create.sql} and {@code populate.sql} on a database, in one transaction. */
@Mojo(name = "apply", threadSafe = true)
public final class ApplyMojo extends DatabaseMojo {
    @Override
    Task prepare() {
        Schema schema = schema();
        return database -> {
            DowngradeCheck.rejectNewerDatabase(database, schema.model(), getCheckoutMigration());
            int scripts = withProgress(() -> "Still applying", () -> schema.apply(database));
            getLog().info("Applied " + Table.count(scripts, "script"));
        };
    }
}
