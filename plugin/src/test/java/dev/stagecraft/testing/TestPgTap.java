package dev.stagecraft.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.database.Script;
import dev.stagecraft.database.Session;
import dev.stagecraft.database.pgtap.PgTap;
import java.sql.SQLException;
import java.util.Optional;
import org.junit.jupiter.api.Assumptions;

/** pgTAP in a test's database. Without it the test is skipped, or fails if {@code stagecraft.requirePgTap} is set. */
public final class TestPgTap implements AutoCloseable {
    private final Session session;
    private final PgTap pgTap;

    public TestPgTap(TestDatabase database) throws SQLException {
        session = Session.open(database.address());
        Optional<PgTap> installed = PgTap.install(session, null);
        if (installed.isEmpty()) {
            session.close();
            assertThat(System.getProperty("stagecraft.requirePgTap", "false"))
                    .as("pgTAP is required, but not installed")
                    .isEqualTo("false");
            Assumptions.abort("pgTAP is not installed");
        }
        pgTap = installed.orElseThrow();
    }

    /** Runs the text of one pgTAP file. */
    public PgTap.Result run(String sql) throws SQLException {
        return pgTap.run(new Script("test", sql));
    }

    @Override
    public void close() throws SQLException {
        session.close();
    }
}
