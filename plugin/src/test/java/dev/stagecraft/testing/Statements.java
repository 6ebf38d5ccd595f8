package dev.stagecraft.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Runs statements on further connections, for tests of concurrency. */
public final class Statements {
    private Statements() {}

    /** Returns the first column of the result, or the SQLSTATE and the message of the error. */
    public static String runStatement(Connection connection, String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            List<String> rows = new ArrayList<>();
            if (statement.execute(sql)) {
                ResultSet result = statement.getResultSet();
                while (result.next()) {
                    rows.add(result.getString(1));
                }
            }
            return String.join(", ", rows);
        } catch (SQLException e) {
            return e.getSQLState() + " " + e.getMessage();
        }
    }

    /** Starts a statement, and returns once it waits for a lock. */
    public static CompletableFuture<String> startBlocked(TestDatabase database, Connection connection, String sql) {
        String waiting = "select pg_blocking_pids(" + runStatement(connection, "select pg_backend_pid()") + ") <> '{}'";
        CompletableFuture<String> result =
                CompletableFuture.supplyAsync(() -> runStatement(connection, sql), task -> new Thread(task).start());
        while (database.value(waiting).equals("f")) {
            assertThat(result).isNotDone();
            database.execute("select pg_sleep(0.01)");
        }
        return result;
    }
}
