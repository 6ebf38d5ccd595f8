package dev.stagecraft.expression;

import dev.stagecraft.diagnostic.Spelling;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.sql.SqlType.Family;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A parsed condition on one row.
 *
 * @param sql the text as written, but for quoted column names and its {@link Divisions}
 * @param columns the columns that it reads
 */
public record Expression(String sql, List<String> columns) {
    /** The values that SQL writes as a bare word. */
    private static final String[] CONSTANTS = ("true false localtime localtimestamp current_date current_time"
                    + " current_timestamp current_user current_role current_schema current_catalog session_user"
                    + " nfc nfd nfkc nfkd {tenant}")
            .split(" ");

    private static final String[] AGGREGATES =
            "count sum avg min max stddev variance bool_and bool_or string_agg array_agg over".split(" ");

    /** Parses a condition whose columns have no known types. */
    public static Expression parse(String text, Scope scope, Consumer<Fault> unknown) {
        return parse(text, scope, Map.of(), unknown);
    }

    /**
     * Parses a condition. Each unknown column is reported, and parsing goes on.
     *
     * @param families the type family of each column, by name
     * @throws Fault at the first error of any other kind
     */
    public static Expression parse(String text, Scope scope, Map<String, Family> families, Consumer<Fault> unknown) {
        List<Token> tokens = scope.tokens(text, "{tenant}");
        ReadOnly.check(tokens, scope);
        refuseOtherRows(tokens);
        Parse parse = Parse.expression(tokens, scope);
        if (parse.valued()) {
            throw new Fault(0, text.length(), "this is a value, not a condition", "compare it, as in 'price * 2 > 0'");
        }
        String[] written = tokens.stream().map(Token::text).toArray(String[]::new);
        Set<String> columns = new LinkedHashSet<>();
        Map<Integer, Family> columnFamilies = new HashMap<>();
        for (int i : parse.columns()) {
            Token token = tokens.get(i);
            Optional<String> column = scope.column(token);
            if (Token.at(tokens, i + 1).is(".")) {
                unknown.accept(new Fault(token, "a column takes no prefix here", "remove '" + token.text() + ".'"));
            } else if (column.isPresent()) {
                written[i] = Sql.name(column.get());
                columns.add(column.get());
                columnFamilies.put(i, families.getOrDefault(column.get(), Family.OTHER));
            } else if (!token.is(CONSTANTS)) {
                String hint = Spelling.hint(token.name(), scope.columns());
                unknown.accept(new Fault(
                        token,
                        "unknown column '" + token.name() + "'",
                        token.kind() == Token.Kind.QUOTED ? "text goes in single quotes; as a column, " + hint : hint));
            }
        }
        new Divisions(tokens, parse, columnFamilies, written).rewrite();
        return new Expression(Token.rewrite(text, tokens, i -> written[i]), List.copyOf(columns));
    }

    private static void refuseOtherRows(List<Token> tokens) {
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (token.is("select")
                    || (token.is(AGGREGATES) && Token.at(tokens, i + 1).is("("))) {
                throw new Fault(
                        token,
                        "an expression sees one row, so it cannot use '" + token.text() + "'",
                        "use a rule of type 'aggregate', 'references' or 'query'");
            }
        }
    }
}
