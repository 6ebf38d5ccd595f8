package dev.stagecraft.migration;

import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.expression.SqlStatement;
import dev.stagecraft.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Plain SQL as a single {@code do} block. One statement is all or nothing under psql, and needs no {@code commit}, which
 * would end the transaction that Flyway or Liquibase holds.
 */
final class Block {
    private static final String PLACEHOLDER = "${";

    private final StringBuilder body;

    Block(String preamble) {
        body = new StringBuilder(preamble).append('\n');
    }

    /** A comment of one line, whatever the text. */
    static String comment(String text) {
        return "-- " + defused(text.replaceAll("[\\p{Cntrl}\\u0085\\u2028\\u2029]", " ")) + "\n";
    }

    /** Lists of statements under one heading; nothing if there are none. */
    @SafeVarargs
    final void section(String heading, List<String>... lists) {
        List<String> statements = new ArrayList<>();
        for (List<String> list : lists) {
            statements.addAll(list);
        }
        if (!statements.isEmpty()) {
            script(heading, String.join(";\n", statements), statement -> Optional.empty());
        }
    }

    /** A script under its name, each statement with any that is to follow it. */
    void script(String name, String sql, Function<SqlStatement, Optional<String>> after) {
        body.append('\n').append(comment("== " + name));
        for (SqlStatement statement : SqlStatement.split(sql)) {
            if (!statement.isClosed()) {
                throw new Refusal(name + ": a quote or a comment is not closed. Close it.");
            }
            if (statement.startsWith("\\", "begin", "start", "commit", "end", "rollback", "abort", "savepoint")) {
                throw new Refusal(
                        name + ": '" + statement.text().lines().findFirst().orElseThrow()
                                + "' cannot be part of a migration, which is plain SQL in one transaction. Remove it.");
            }
            body.append(defused(statement.lead()));
            append(statement);
            after.apply(statement)
                    .map(SqlStatement::split)
                    .ifPresent(more -> more.forEach(next -> {
                        body.append('\n');
                        append(next);
                    }));
        }
        body.append('\n');
    }

    private void append(SqlStatement statement) {
        String text = statement.text();
        if (text.contains(PLACEHOLDER)) {
            // Flyway takes these two characters for a placeholder even in a string, so they meet only in the server.
            String apart = "$~{";
            while (text.contains(apart)) {
                apart = apart.replace("{", "~{");
            }
            body.append("execute replace(" + Sql.dollarQuoted(text.replace(PLACEHOLDER, apart)) + ", '" + apart
                    + "', '$' || '{');");
        } else if (meansTheSameInPlPgSql(statement)) {
            body.append(text).append(';');
        } else {
            body.append("execute " + Sql.dollarQuoted(text) + ";");
        }
    }

    private static boolean meansTheSameInPlPgSql(SqlStatement statement) {
        return statement.startsWith(
                        "create", "alter", "drop", "comment", "grant", "revoke", "call", "do", "insert", "update",
                        "delete")
                && !statement.has("returning", "found", ";");
    }

    private static String defused(String comments) {
        return comments.replace(PLACEHOLDER, "$ {");
    }

    @Override
    public String toString() {
        return "do " + Sql.dollarQuoted("\nbegin\n" + body + "\nend\n") + ";\n";
    }
}
