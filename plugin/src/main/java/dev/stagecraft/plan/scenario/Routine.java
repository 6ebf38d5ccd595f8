package dev.stagecraft.plan.scenario;

import dev.stagecraft.sql.Sql;

/** The temporary functions of a fixture. */
final class Routine {
    private static final int WIDEST = 120;

    private Routine() {}

    /** A function whose body is one expression. */
    static String of(String signature, String returns, String expression) {
        String head = "create function pg_temp." + signature + " returns " + returns;
        int firstLine = expression.contains("\n") ? expression.indexOf('\n') : expression.length();
        return head + (head.length() + firstLine + " return ;".length() <= WIDEST ? " " : "\n") + "return " + expression
                + ";";
    }

    /** A query between parentheses, on lines of its own. */
    static String query(String sql) {
        return "(\n" + Sql.indent(sql, 4) + ")";
    }
}
