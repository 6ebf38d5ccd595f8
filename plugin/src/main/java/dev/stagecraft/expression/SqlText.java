package dev.stagecraft.expression;

import dev.stagecraft.sql.Sql;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Answers about SQL that is passed through unparsed. Strings and comments are never taken for code. */
public final class SqlText {

    /** {@code alias.column}, and where it stands. */
    public record Qualified(String alias, String column, int offset, int length) {}

    private static final Map<String, String> FOREIGN = Map.of("==", "=", "===", "=", "!==", "<>", "!", "not");

    private SqlText() {}

    /** The identifiers that stand alone, folded as SQL folds them: no functions, casts or parts of dotted names. */
    public static Set<String> names(String sql) {
        List<Token> tokens = code(sql);
        Set<String> names = new LinkedHashSet<>();
        for (int i = 0; i < tokens.size(); i++) {
            if (tokens.get(i).isName()
                    && !Token.at(tokens, i - 1).is(".", "::")
                    && !Token.at(tokens, i + 1).is(".", "(")) {
                names.add(tokens.get(i).name());
            }
        }
        return names;
    }

    /** Each {@code alias.column}. A function or type in a schema is none. */
    public static List<Qualified> qualified(String sql) {
        List<Token> tokens = code(sql);
        List<Qualified> found = new ArrayList<>();
        for (int i = 0; i + 2 < tokens.size(); i++) {
            Token alias = tokens.get(i);
            Token column = tokens.get(i + 2);
            if (alias.isName()
                    && tokens.get(i + 1).is(".")
                    && column.isName()
                    && !Token.at(tokens, i - 1).is(".", "::")
                    && !Token.at(tokens, i + 3).is("(")) {
                found.add(new Qualified(alias.name(), column.name(), alias.offset(), column.end() - alias.offset()));
            }
        }
        return found;
    }

    /** Those of a row's columns that it may read: by the row's alias, by their bare names, or as part of the whole row. */
    public static List<String> reads(String sql, String alias, List<String> columns) {
        List<Token> tokens = code(sql);
        Set<String> read = new LinkedHashSet<>();
        qualified(sql).stream().filter(name -> name.alias().equals(alias)).forEach(name -> read.add(name.column()));
        read.addAll(names(sql));
        boolean whole = IntStream.range(0, tokens.size())
                .anyMatch(
                        i -> tokens.get(i).is(alias) && Token.at(tokens, i + 2).is("*"));
        return whole || names(sql).contains(alias)
                ? columns
                : read.stream().filter(columns::contains).toList();
    }

    /** The text's words, constants and signs, with names under their new ones. Equal lists mean the same SQL. */
    public static List<String> words(String sql, Map<String, String> newNames) {
        List<Token> tokens = code(sql);
        return IntStream.range(0, tokens.size())
                .mapToObj(i -> {
                    Token token = tokens.get(i);
                    boolean call = Token.at(tokens, i + 1).is("(");
                    return !token.isName()
                            ? token.text()
                            : '"' + (call ? token.name() : newNames.getOrDefault(token.name(), token.name()));
                })
                .toList();
    }

    /** Whether a keyword, a sign or a placeholder occurs outside strings and comments. */
    public static boolean hasToken(String sql, String text) {
        return code(sql).stream().anyMatch(token -> token.is(text));
    }

    /** Why the text would break a statement that it is put into, if it would. */
    public static Optional<Fault> problem(String sql) {
        return fault(Token.split(sql));
    }

    /** Whether it is a date, a number with a leading zero, or words of which none is a keyword or one of these names. */
    public static boolean lacksQuotes(String sql, Collection<String> names) {
        return sql.matches("\\d{4}-\\d\\d-\\d\\d.*|0\\d+")
                || code(sql).stream()
                        .allMatch(token -> token.kind() == Token.Kind.WORD
                                && !Sql.isKeyword(token.name())
                                && !names.contains(token.name()));
    }

    /** The condition as an operand of {@code and}: in parentheses if it holds an {@code or} outside any. */
    public static String conjunct(String condition) {
        int depth = 0;
        for (Token token : code(condition)) {
            depth += token.nesting();
            if (depth == 0 && token.is("or")) {
                return "(" + condition + ")";
            }
        }
        return condition;
    }

    static Optional<Fault> fault(List<Token> tokens) {
        Deque<Token> open = new ArrayDeque<>();
        for (Token token : tokens) {
            if (token.kind() == Token.Kind.UNCLOSED) {
                String what = token.text().startsWith("/*") ? "comment" : "quote";
                return fault(token, "a " + what + " is not closed", "close it; inside a string, write a quote twice");
            } else if (token.is(";")) {
                return fault(token, "a ';' would end the statement", "remove it");
            } else if (token.text().startsWith("--")) {
                return fault(token, "a '--' comment would hide the rest of the line", "remove the comment");
            } else if (FOREIGN.containsKey(token.text())) {
                return fault(
                        token,
                        "SQL has no operator '" + token.text() + "'",
                        "write '" + FOREIGN.get(token.text()) + "'");
            } else if (token.nesting() > 0) {
                open.push(token);
            } else if (token.nesting() < 0 && (open.isEmpty() || open.pop().is("(") != token.is(")"))) {
                return fault(token, "'" + token.text() + "' closes nothing", "remove it, or open it earlier");
            }
        }
        return open.isEmpty()
                ? Optional.empty()
                : fault(
                        open.getFirst(),
                        "'" + open.getFirst().text() + "' is not closed",
                        "close it; between YAML's brackets or braces, put SQL that holds a comma in quotes");
    }

    private static Optional<Fault> fault(Token token, String message, String hint) {
        return Optional.of(new Fault(token, message, hint));
    }

    static List<Token> code(String sql) {
        return Token.split(sql).stream()
                .filter(token -> token.kind() != Token.Kind.COMMENT)
                .toList();
    }
}
