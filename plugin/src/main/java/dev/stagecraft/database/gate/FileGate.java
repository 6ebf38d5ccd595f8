package dev.stagecraft.database.gate;

import dev.stagecraft.database.Session;
import dev.stagecraft.database.staging.Load;
import dev.stagecraft.database.staging.LoadRequest;
import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.model.Model;
import java.sql.SQLException;
import java.util.function.Consumer;

/** Loads a file and validates or publishes it in one transaction, which commits only if the rows were published. */
public record FileGate(Session session, Model model, Request request, LoadRequest file) {
    /**
     * Runs {@code call} on the file's rows.
     *
     * @param loadListener gets the load before the call starts
     * @param reporter gets the outcome while its runs and rows can be read: after a commit, or before a rollback
     */
    public Outcome run(Gate.Call call, Consumer<Load.Result> loadListener, Consumer<Outcome> reporter)
            throws SQLException {
        Outcome outcome = session.transaction(
                () -> {
                    Load load = Load.prepare(session, model, file);
                    if (file.tenant() == null && load.acceptsTenantLoads()) {
                        throw new Refusal("The entity of " + request.code() + " has tenants, so stagecraft.file needs"
                                + " -Dstagecraft.tenant: the uuid of the file's tenant, or the word system.");
                    }
                    load.lockForPublish(request.tenant());
                    Load.Result loaded = load.run(_ -> {});
                    loadListener.accept(loaded);
                    Outcome result = call.run(new Gate(session, model, request.withLoadId(loaded.loadId())));
                    if (!result.isPublished()) {
                        result = result.withLoadRolledBack();
                        reporter.accept(result);
                    }
                    return result;
                },
                Outcome::isPublished);
        if (outcome.isPublished()) {
            reporter.accept(outcome);
        }
        return outcome;
    }
}
