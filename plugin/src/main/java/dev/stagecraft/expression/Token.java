package dev.stagecraft.expression;

import dev.stagecraft.sql.Quotes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One word, constant or sign of SQL text, split as PostgreSQL splits it. */
record Token(Kind kind, String text, int offset) {

    enum Kind {
        COMMENT(Quotes.LINE_COMMENT),
        STRING(Quotes.STRING),
        QUOTED(Quotes.NAME),
        UNCLOSED("(?:[eE]?'|\"|" + Quotes.DOLLAR_TAG + ").*+"),
        WORD("[a-zA-Z_\\x{80}-\\x{10FFFF}][\\w$\\x{80}-\\x{10FFFF}]*+"),
        NUMBER("(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?"),
        PARAMETER("\\$\\d++"),
        PLACEHOLDER("\\{\\w++}"),
        /** An operator ends in a plus or a minus only if it holds one of the rarer signs: {@code a<-1} is a < -1. */
        OPERATOR("(?=[-+*/<>=]{0,62}[~!@#%^&|`?])(?:(?!--|/\\*)[-+*/<>=~!@#%^&|`?]){1,63}"
                + "|(?:(?!--|/\\*)[-+*/<>=]){0,62}(?!/\\*)[*/<>=]|[-+]"),
        SIGN("::|.");

        private final Pattern pattern;

        Kind(String pattern) {
            this.pattern = Pattern.compile(pattern, Pattern.DOTALL);
        }
    }

    /** Stands before the first token and after the last. */
    private static final Token EDGE = new Token(Kind.SIGN, "", 0);

    static List<Token> split(String sql) {
        List<Token> tokens = new ArrayList<>();
        int offset = 0;
        while (offset < sql.length()) {
            if (" \t\n\r\f".indexOf(sql.charAt(offset)) >= 0) {
                offset++;
            } else {
                Token token = sql.startsWith("/*", offset) ? blockComment(sql, offset) : next(sql, offset);
                tokens.add(token);
                offset = token.end();
            }
        }
        return tokens;
    }

    private static Token next(String sql, int offset) {
        for (Kind kind : Kind.values()) {
            Matcher matcher = kind.pattern.matcher(sql).region(offset, sql.length());
            if (matcher.lookingAt()) {
                return new Token(kind, matcher.group(), offset);
            }
        }
        throw new AssertionError("any character is a sign");
    }

    private static Token blockComment(String sql, int offset) {
        int end = Quotes.endOfComment(sql, offset);
        return end < 0
                ? new Token(Kind.UNCLOSED, sql.substring(offset), offset)
                : new Token(Kind.COMMENT, sql.substring(offset, end), offset);
    }

    /** The token at an index; one that matches nothing where there is none. */
    static Token at(List<Token> tokens, int index) {
        return index >= 0 && index < tokens.size() ? tokens.get(index) : EDGE;
    }

    /** The text with each token replaced by what is given for its index. The spacing between them is kept. */
    static String rewrite(String text, List<Token> tokens, IntFunction<String> replacement) {
        StringBuilder out = new StringBuilder(replacement.apply(0));
        for (int i = 1; i < tokens.size(); i++) {
            out.append(text, tokens.get(i - 1).end(), tokens.get(i).offset()).append(replacement.apply(i));
        }
        return out.toString();
    }

    int end() {
        return offset + text.length();
    }

    boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED;
    }

    /** The identifier that it spells: without its quotes, or else with ASCII letters in lower case. */
    String name() {
        if (kind == Kind.QUOTED) {
            return text.substring(1, text.length() - 1).replace("\"\"", "\"");
        }
        StringBuilder folded = new StringBuilder();
        text.chars().forEach(c -> folded.append((char) (c < 128 ? Character.toLowerCase(c) : c)));
        return folded.toString();
    }

    /** Whether it is one of these keywords or signs. */
    boolean is(String... words) {
        return Stream.of(words).anyMatch(text::equalsIgnoreCase);
    }

    /** How it changes the depth of brackets. */
    int nesting() {
        return is("(", "[") ? 1 : is(")", "]") ? -1 : 0;
    }
}
