package dev.stagecraft.mojo;

import dev.stagecraft.database.gate.Gate;
import dev.stagecraft.database.gate.Outcome;
import dev.stagecraft.database.gate.Request;
import dev.stagecraft.diagnostic.Refusal;
import java.sql.SQLException;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Validates a dataset or a bundle, then publishes it, whole or not at all. A refused publish keeps its validation results. */
@Mojo(name = "publish", threadSafe = true)
public final class PublishMojo extends GateMojo {
    /** Shows the counts and some of the changes, and changes no store. */
    @Parameter(property = "stagecraft.dryRun", defaultValue = "false")
    private String dryRun;

    @Override
    Outcome call(Gate gate) throws SQLException {
        // Maven would read any other word, such as yes, as false, and so publish.
        if (!dryRun.matches("(?i)true|false")) {
            throw new Refusal("stagecraft.dryRun takes true or false.");
        }
        return gate.publish(Boolean.parseBoolean(dryRun));
    }

    @Override
    void conclude(Outcome outcome) {
        Request request = outcome.request();
        if (outcome.refusal() != null) {
            throw new Refusal("Nothing was published: " + outcome.refusal());
        }
        getLog().info((outcome.dryRun() ? "Dry run: nothing was changed by " : "Published ") + request.code() + " ("
                + request.mode() + ", tenant " + request.tenant() + ")");
    }
}
