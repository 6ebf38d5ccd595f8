package dev.stagecraft.database;

import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.PSQLWarning;
import org.postgresql.util.ServerErrorMessage;

/** What the server said, as a user should read it. */
public record ServerError(SQLException cause) {
    /** The message, detail and hint, each on its own lines. */
    @Override
    public String toString() {
        return fields().map(said -> said.getMessage() + line("", said.getDetail()) + line("hint: ", said.getHint()))
                .orElseGet(() -> String.valueOf(cause.getMessage()));
    }

    public String message() {
        return fields().map(ServerErrorMessage::getMessage).orElse("");
    }

    public String detail() {
        return fields().map(ServerErrorMessage::getDetail).orElse("");
    }

    /** Whether it is a warning, and no notice. The server may translate the severity, but not the SQLSTATE. */
    public boolean isWarning() {
        return String.valueOf(cause.getSQLState()).startsWith("01")
                || fields().filter(said -> "WARNING".equals(said.getSeverity())).isPresent();
    }

    /** Whether the publish gate raised it. */
    public boolean isFailedValidation() {
        return "SC001".equals(cause.getSQLState());
    }

    /** Whether it is about the connection or the server's own state, and not about what was asked. */
    public boolean isAboutTheServer() {
        return String.valueOf(cause.getSQLState()).matches("(08|40|53|57|58|XX).*");
    }

    /** What the server was doing; empty if it does not say. */
    public String context() {
        return fields().map(ServerErrorMessage::getWhere).orElse("");
    }

    private Optional<ServerErrorMessage> fields() {
        if (cause instanceof PSQLWarning notice) {
            return Optional.ofNullable(notice.getServerErrorMessage());
        }
        return cause instanceof PSQLException error
                ? Optional.ofNullable(error.getServerErrorMessage())
                : Optional.empty();
    }

    private static String line(String label, @Nullable String text) {
        return text == null || text.isEmpty() ? "" : ("\n" + label + text).replace("\n", "\n    ");
    }
}
