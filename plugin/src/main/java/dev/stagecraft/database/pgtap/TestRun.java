package dev.stagecraft.database.pgtap;

import dev.stagecraft.database.Address;
import dev.stagecraft.database.Schema;
import dev.stagecraft.database.Script;
import dev.stagecraft.database.Session;
import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.sql.Sql;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs pgTAP files on a scratch database, which is created for them and dropped again. */
public record TestRun(
        Schema schema, List<Script> tests, @Nullable Path pgTapScript) {
    /**
     * Runs all files, also after one has failed.
     *
     * @param server any database on the server; it is only used to create the scratch one
     */
    public void run(Address server, Consumer<PgTap.Result> results) throws SQLException {
        String name = "stagecraft_test_" + Sql.hash(UUID.randomUUID().toString());
        try (Session admin = Session.open(server)) {
            admin.execute("create database " + name);
            try (Session scratch = Session.open(server.sibling(name))) {
                PgTap pgTap = PgTap.install(scratch, pgTapScript).orElseThrow(TestRun::missing);
                schema.build(scratch);
                schema.populate(scratch);
                for (Script test : tests) {
                    results.accept(pgTap.run(test));
                }
            } finally {
                admin.execute("drop database " + name + " with (force)");
            }
        }
    }

    private static Refusal missing() {
        return new Refusal("""
                pgTAP is neither an extension of the server nor installed on this machine. Install it:
                    sudo apt-get install postgresql-15-pgtap
                or name its SQL script with -Dstagecraft.pgtap=/path/to/pgtap.sql""");
    }
}
