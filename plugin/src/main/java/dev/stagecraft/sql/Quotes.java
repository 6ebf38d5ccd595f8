package dev.stagecraft.sql;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where PostgreSQL's string constants, quoted names and comments end. The patterns need {@link Pattern#DOTALL}. */
public final class Quotes {
    public static final String LINE_COMMENT = "--[^\\n\\r]*+";
    public static final String NAME = "\"(?:[^\"]++|\"\")*+\"";
    public static final String DOLLAR_TAG = "\\$(?:[\\p{L}_][\\p{L}\\d_]*+)?\\$";
    public static final String STRING = "[eE]'(?:[^'\\\\]++|\\\\.|'')*+'|(?:[bBxXnN]|[uU]&)?'(?:[^']++|'')*+'"
            + "|(?<tag>" + DOLLAR_TAG + ").*?\\k<tag>";

    private static final Pattern QUOTED = Pattern.compile(String.join("|", STRING, NAME, LINE_COMMENT), Pattern.DOTALL);

    private Quotes() {}

    /** The offset after the string, quoted name or comment that starts at this one; else after its character. */
    static int skip(String sql, int offset) {
        char c = sql.charAt(offset);
        boolean quoted = switch (c) {
            case '\'', '"', '-' -> true;
            case 'e', 'E' -> sql.startsWith("'", offset + 1) && !inWord(sql, offset);
            case '$' -> !inWord(sql, offset);
            default -> false;
        };
        if (quoted) {
            Matcher found = QUOTED.matcher(sql).region(offset, sql.length());
            return found.lookingAt() ? found.end() : offset + 1;
        }
        return Math.max(offset + 1, c == '/' ? endOfComment(sql, offset) : 0);
    }

    private static boolean inWord(String sql, int offset) {
        return offset > 0 && Character.isJavaIdentifierPart(sql.charAt(offset - 1));
    }

    /** The end of the block comment that starts at an offset, with those nested in it; -1 if it is not closed. */
    public static int endOfComment(String sql, int offset) {
        int depth = 0;
        int at = offset;
        while (at < sql.length()) {
            int step = sql.startsWith("/*", at) ? 1 : sql.startsWith("*/", at) ? -1 : 0;
            depth += step;
            at += step == 0 ? 1 : 2;
            if (depth == 0) {
                return at;
            }
        }
        return -1;
    }
}
