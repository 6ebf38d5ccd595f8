package dev.stagecraft.expression;

import dev.stagecraft.diagnostic.Spelling;
import dev.stagecraft.sql.Sql;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The names that an expression or a query can use.
 *
 * @param subject the column that {@code {column}} stands for, inside a template
 */
public record Scope(Collection<String> columns, @Nullable String subject) {
    public static final String SUBJECT = "{column}";

    static final int MAX_DEPTH = 100;
    static final int MAX_TOKENS = 20_000;

    /** The column that a token names. A name with capitals is found without quotes too, if it is spelt exactly. */
    Optional<String> column(Token token) {
        if (token.is(SUBJECT)) {
            return Optional.ofNullable(subject);
        }
        return token.isName()
                ? Stream.of(token.name(), token.text())
                        .filter(columns::contains)
                        .findFirst()
                : Optional.empty();
    }

    /**
     * SQL that is passed through, with its {@code {column}} filled in.
     *
     * @throws Fault if it would break the statement around it
     */
    public String verbatim(String sql) {
        List<Token> tokens = tokens(sql, "{tenant}");
        return Token.rewrite(sql, tokens, i -> filled(tokens.get(i)));
    }

    String filled(Token token) {
        return subject != null && token.is(SUBJECT) ? Sql.name(subject) : token.text();
    }

    /** The tokens of text that is whole, and that uses no placeholder but {@code {column}} and the given ones. */
    List<Token> tokens(String sql, String... placeholders) {
        List<Token> tokens = Token.split(sql);
        limit(tokens);
        SqlText.fault(tokens).ifPresent(fault -> {
            throw fault;
        });
        if (tokens.isEmpty()) {
            throw new Fault(0, 0, "expected SQL", "write it, or remove the key");
        }
        for (Token token : tokens) {
            if (token.text().equals(SUBJECT)) {
                if (subject == null) {
                    throw new Fault(
                            token, "no column stands for {column}", "use a template, with 'column' or 'columns'");
                }
            } else if (token.kind() == Token.Kind.PLACEHOLDER
                    && !List.of(placeholders).contains(token.text())) {
                throw new Fault(
                        token,
                        "unknown placeholder " + token.text(),
                        Spelling.hint(token.text(), List.of(placeholders)));
            } else if (token.kind() == Token.Kind.PARAMETER) {
                throw new Fault(token, "a rule takes no parameter", "write the value in its place");
            }
        }
        return tokens;
    }

    private static void limit(List<Token> tokens) {
        if (tokens.size() > MAX_TOKENS) {
            throw new Fault(
                    tokens.get(MAX_TOKENS),
                    "the SQL has more than " + MAX_TOKENS + " words and signs",
                    "split the rule, or put a long list into an 'in_set' rule");
        }
        int depth = 0;
        for (Token token : tokens) {
            depth = Math.max(0, depth + token.nesting() + (token.is("case") ? 1 : token.is("end") ? -1 : 0));
            if (depth > MAX_DEPTH) {
                throw new Fault(token, "the SQL is nested more than " + MAX_DEPTH + " levels deep", "split the rule");
            }
        }
    }
}
