package dev.stagecraft.database;

import dev.stagecraft.diagnostic.Refusal;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The user's {@code setup} script, which may be the plain output of any version of pg_dump. */
record SetupScript(Script script) {
    /** psql's meta-commands, and a setting that servers before version 17 lack. */
    private static final Pattern IGNORED_LINE =
            Pattern.compile("(?m)^(?:\\\\(?:un)?restrict \\w+|SET transaction_timeout = 0;)$");

    /** What the server must run before it can parse the rest: a table's data, or the syntax of string constants. */
    private static final Pattern BOUNDARY = Pattern.compile(
            "(?m)^(?<copy>COPY .* FROM stdin);\\R(?<rows>(?s:.*?))^\\\\\\.$|^SET standard_conforming_strings = \\w+;$");

    /** Undoes what a dump sets for the session. */
    private static final String RESET_SETTINGS = """
            reset search_path; reset check_function_bodies; reset row_security; reset client_min_messages;
            reset standard_conforming_strings; reset default_tablespace; reset default_table_access_method""";

    /** Runs it in the caller's transaction. A failure names the file. */
    void run(Session session) {
        String text = IGNORED_LINE
                .matcher(script.text())
                .replaceAll("")
                .replaceFirst("(?m)^CREATE SCHEMA public;$", "CREATE SCHEMA IF NOT EXISTS public;");
        try {
            int start = 0;
            for (Matcher boundary = BOUNDARY.matcher(text); boundary.find(); start = boundary.end()) {
                String copy = boundary.group("copy");
                session.execute(text.substring(start, copy == null ? boundary.end() : boundary.start()));
                if (copy != null) {
                    session.copy().copyIn(copy, new StringReader(boundary.group("rows")));
                }
            }
            session.execute(text.substring(start));
            session.execute(RESET_SETTINGS);
        } catch (SQLException e) {
            throw new Refusal(script.name() + ": " + new ServerError(e));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
