package dev.stagecraft.expression;

import java.util.List;
import java.util.regex.Pattern;

/**
 * Refuses SQL that writes, locks or looks beyond the user's tables. It guards against mistakes and makes review easy;
 * it is no sandbox, since a user's own function can do anything.
 */
final class ReadOnly {
    private static final String[] WRITES = "insert update delete merge truncate".split(" ");
    private static final Pattern CATALOG = Pattern.compile("pg_.*|information_schema");
    private static final Pattern HARMLESS =
            Pattern.compile("pg_(typeof|column_size|input_is_valid)|.*dq_dataset_id_fn");
    private static final Pattern PRIVILEGED = Pattern.compile("pg_.*|dblink.*|lo(read|write)|set_config|current_setting"
            + "|lo_(import|export|get|put|open|close|creat|create|unlink|from_bytea|truncate|truncate64)"
            + "|nextval|setval|setseed|txid_.*|(query|cursor|table|schema|database)_to_xml.*|ts_stat|ts_rewrite"
            + "|crosstab\\d?|connectby|(brin|gin)_(de)?(summarize|clean)_.*|(.*_)?dq_(.*_)?fn");

    private ReadOnly() {}

    static void check(List<Token> tokens, Scope scope) {
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            Token before = Token.at(tokens, i - 1);
            Token after = Token.at(tokens, i + 1);
            boolean column = before.is(".", "as") || (scope.column(token).isPresent() && !before.is("from", "join"));
            if (token.kind() == Token.Kind.COMMENT) {
                throw new Fault(token, "a rule's SQL takes no comment", "move it to the rule's 'note'");
            } else if (token.is("for") && after.is("update", "share", "no", "key") && !inSubstring(tokens, i)) {
                throw new Fault(token, "a rule cannot lock rows", "remove the 'for' clause");
            } else if ((token.is("into") && !before.is(".", "as")) || (token.is(WRITES) && !column)) {
                throw new Fault(token, "a rule only reads, so it cannot use '" + token.text() + "'", "remove it");
            } else if (token.is("u") && after.is("&") && Token.at(tokens, i + 2).kind() == Token.Kind.QUOTED) {
                throw new Fault(token, "a name cannot be written with escapes", "write its characters");
            } else if (token.isName() && !HARMLESS.matcher(token.name()).matches()) {
                refuseSystemName(token, after.is("("), column && !after.is("."));
            }
        }
    }

    /** {@code for} also gives {@code substring} its length, where a column can follow it. */
    private static boolean inSubstring(List<Token> tokens, int i) {
        int opening = i;
        for (int depth = 0; depth <= 0 && opening > 0; ) {
            depth += tokens.get(--opening).nesting();
        }
        return Token.at(tokens, opening - 1).is("substring", "overlay");
    }

    private static void refuseSystemName(Token token, boolean called, boolean column) {
        if (called && PRIVILEGED.matcher(token.name()).matches()) {
            throw new Fault(token, "a rule cannot call the privileged function " + token.name(), "remove the call");
        }
        if (!column && CATALOG.matcher(token.name()).matches()) {
            throw new Fault(
                    token, "a rule cannot read the system catalog " + token.name(), "read {batch} and your own tables");
        }
    }
}
