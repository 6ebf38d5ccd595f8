package dev.stagecraft.expression;

import java.util.List;

/** The SQL of a {@code query} rule: one statement that reads the staged rows. */
public final class Query {
    private Query() {}

    /**
     * The query as it will run.
     *
     * @throws Fault unless it is one {@code select} of {@code {batch}} that only reads
     */
    public static String parse(String text, Scope scope) {
        List<Token> tokens = scope.tokens(text, "{batch}", "{tenant}");
        Token first =
                tokens.stream().filter(token -> !token.is("(")).findFirst().orElseThrow();
        ReadOnly.check(tokens, scope);
        if (!first.is("select", "with")) {
            throw new Fault(first, "a query starts with 'select' or 'with'", "select the rows that break the rule");
        }
        if (tokens.stream().noneMatch(token -> token.is("{batch}"))) {
            throw new Fault(first, "the query does not read {batch}", "write {batch} for the dataset's staged rows");
        }
        Parse.select(tokens, scope);
        return Token.rewrite(text, tokens, i -> scope.filled(tokens.get(i)));
    }
}
