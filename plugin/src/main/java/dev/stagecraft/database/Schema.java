package dev.stagecraft.database;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.model.Model;
import dev.stagecraft.model.Store;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.function.Uncheck;

/**
 * What makes a database fit the models.
 *
 * @param setup the user's own SQL, which gives a database of ours what a real one has already
 */
public record Schema(Model model, List<Script> setup, List<Script> create, List<Script> populate) {
    /** Runs create and populate, whole or not at all, and returns the number of scripts. */
    public int apply(Session session) throws SQLException {
        return run(session, Stream.concat(create.stream(), populate.stream()).toList());
    }

    /** Creates everything in an empty database of ours, and seeds nothing. */
    public void build(Session session) throws SQLException {
        session.transaction(() -> {
            setup.forEach(script -> new SetupScript(script).run(session));
            return setup;
        });
        try {
            run(session, create);
        } catch (Refusal e) {
            if (setup.isEmpty()
                    && model.entities().values().stream()
                            .anyMatch(entity -> entity.store() instanceof Store.Existing)) {
                throw new Refusal(e.getMessage()
                        + "\nThis database starts empty. Create your existing tables in src/test/sql/setup.sql, as in"
                        + "\n    pg_dump --schema-only --no-owner --no-privileges erp > src/test/sql/setup.sql");
            }
            throw e;
        }
    }

    public void populate(Session session) throws SQLException {
        run(session, populate);
    }

    private static int run(Session session, List<Script> scripts) throws SQLException {
        return session.transaction(() -> {
            scripts.forEach(script -> script.run(session));
            return scripts.size();
        });
    }

    public static String fingerprint(List<Script> scripts) {
        return DigestUtils.md5Hex(scripts.stream()
                .map(script ->
                        Uncheck.get(() -> DigestUtils.md5Hex(script.content().openStream())))
                .collect(joining()));
    }
}
