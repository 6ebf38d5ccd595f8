package dev.stagecraft.expression;

import dev.stagecraft.sql.Sql;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/** Makes a rule's SQL fit for the generated script, and for the validator, which fills in placeholders as plain text. */
public final class Fragment {
    /** What the validator, Flyway or a checkout with other line ends would change inside a string. */
    private static final Pattern FRAGILE = Pattern.compile("\\{(?=(batch|tenant)})|(?<=\\$)\\{|[\\n\\r]");

    private static final String[] AFTER_TABLE = ("where group having window order limit offset fetch union except"
                    + " intersect join inner left right full cross natural on using")
            .split(" ");

    private Fragment() {}

    /** Gives each {@code {batch}} the alias that PostgreSQL 15 requires, and escapes what is fragile in strings. */
    public static String readied(String sql) {
        if (!FRAGILE.matcher(sql).find()) {
            return sql;
        }
        List<Token> tokens = Token.split(sql);
        return Token.rewrite(sql, tokens, i -> {
            Token token = tokens.get(i);
            Token next = Token.at(tokens, i + 1);
            if (token.is("{batch}") && (!next.isName() || next.is(AFTER_TABLE))) {
                return "{batch} batch";
            }
            return token.kind() == Token.Kind.STRING ? escaped(token.text()) : token.text();
        });
    }

    private static String escaped(String string) {
        int tag = string.indexOf('$', 1) + 1;
        String quoted = string.startsWith("$") ? Sql.literal(string.substring(tag, string.length() - tag)) : string;
        if (!FRAGILE.matcher(quoted).find() || "'eE".indexOf(quoted.charAt(0)) < 0) {
            return quoted;
        }
        return FRAGILE.matcher(quoted.startsWith("'") ? "E" + quoted.replace("\\", "\\\\") : unescaped(quoted))
                .replaceAll(found -> "\\\\x"
                        + HexFormat.of().toHexDigits((byte) found.group().charAt(0)));
    }

    /** Drops a backslash that stands before a character which is about to get an escape of its own. */
    private static String unescaped(String string) {
        return string.replaceAll("(\\\\\\\\)|\\\\(?=[{\\n\\r])", "$1");
    }
}
