package dev.stagecraft.expression;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One statement of a script of plain SQL. */
public final class SqlStatement {
    /**
     * A view, routine or trigger that a statement creates.
     *
     * @param kind the word that names it in {@code drop}
     * @param detail what follows the name in {@code drop}: a routine's arguments, or a trigger's table
     * @param outline the part of the statement that {@code create or replace} may not be able to change
     * @param replaces whether the statement says {@code or replace}
     */
    public record Creation(String kind, String name, String detail, String outline, boolean replaces) {}

    private final String lead;
    private final String text;
    private final List<Token> tokens;

    private SqlStatement(String script, int start, List<Token> tokens) {
        this.tokens = List.copyOf(tokens);
        lead = script.substring(start, tokens.get(0).offset());
        text = script.substring(
                tokens.get(0).offset(), tokens.get(tokens.size() - 1).end());
    }

    /** The statements of a script. The last needs no semicolon. */
    public static List<SqlStatement> split(String script) {
        List<SqlStatement> statements = new ArrayList<>();
        List<Token> current = new ArrayList<>();
        int start = 0;
        int depth = 0;
        int blocks = 0;
        for (Token token : Token.split(script)) {
            if (token.is(";") && depth <= 0 && blocks == 0) {
                if (!current.isEmpty()) {
                    statements.add(new SqlStatement(script, start, current));
                }
                current.clear();
                start = token.end();
                depth = 0;
            } else if (token.kind() != Token.Kind.COMMENT) {
                boolean atomic = token.is("atomic")
                        && Token.at(current, current.size() - 1).is("begin");
                blocks += atomic || (blocks > 0 && token.is("case")) ? 1 : blocks > 0 && token.is("end") ? -1 : 0;
                depth += token.nesting();
                current.add(token);
            }
        }
        if (!current.isEmpty()) {
            statements.add(new SqlStatement(script, start, current));
        }
        return statements;
    }

    /** The space and the comments between the statement before and this one. */
    public String lead() {
        return lead;
    }

    /** The statement as it was written, without its semicolon. */
    public String text() {
        return text;
    }

    public boolean startsWith(String... words) {
        return tokens.get(0).is(words);
    }

    /** Whether one of these keywords or signs stands outside its strings and comments. */
    public boolean has(String... words) {
        return tokens.stream().anyMatch(token -> token.is(words));
    }

    /** Whether it closes every quote and comment that it opens. */
    public boolean isClosed() {
        return tokens.stream().noneMatch(token -> token.kind() == Token.Kind.UNCLOSED);
    }

    public Optional<Creation> creation() {
        boolean replaces = at(1).is("or");
        int kind = replaces ? 3 : 1;
        kind += at(kind).is("constraint", "recursive") ? 1 : 0;
        if (!startsWith("create") || !at(kind).is("view", "function", "procedure", "trigger")) {
            return Optional.empty();
        }
        String word = at(kind).name();
        int end = endOfName(kind + 1);
        String name = written(kind + 1, end);
        return Optional.of(
                switch (word) {
                    case "view" -> new Creation(word, name, "", text, replaces);
                    case "trigger" -> {
                        int table = next(end, "on") + 1;
                        yield new Creation(word, name, " on " + written(table, endOfName(table)), "", replaces);
                    }
                    default -> {
                        int body = next(end, "language", "as", "begin", "return");
                        yield new Creation(word, name, arguments(end), written(end, body), replaces);
                    }
                });
    }

    /** The list that opens at this token, without its defaults, which {@code drop} does not take. */
    private String arguments(int open) {
        List<String> arguments = new ArrayList<>();
        for (int from = open + 1; from < tokens.size() && !at(from - 1).is(")"); from = next(from, ",", ")") + 1) {
            arguments.add(written(from, next(from, "default", "=", ",", ")")));
        }
        return "(" + String.join(", ", arguments) + ")";
    }

    private int endOfName(int start) {
        return start + (at(start + 1).is(".") ? 3 : 1);
    }

    /** The first of these words from a token on, outside any brackets that open there; the end if there is none. */
    private int next(int from, String... words) {
        int depth = 0;
        int index = from;
        while (index < tokens.size() && (depth > 0 || !at(index).is(words))) {
            depth += at(index++).nesting();
        }
        return index;
    }

    /** Some tokens on one line. */
    private String written(int from, int to) {
        StringBuilder line = new StringBuilder();
        for (int i = from; i < to; i++) {
            line.append(i > from && at(i - 1).end() < at(i).offset() ? " " : "").append(at(i).text());
        }
        return line.toString();
    }

    private Token at(int index) {
        return Token.at(tokens, index);
    }
}
