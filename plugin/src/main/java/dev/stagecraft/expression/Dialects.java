package dev.stagecraft.expression;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Respells regular expressions between Python's dialect and PostgreSQL's. */
public final class Dialects {
    private static final int MAX_SPLIT_REPEAT = 4 * Regex.MAX_REPEAT;
    private static final String BRACKET = "\\[\\^?+]?+(?:\\[:\\w++:]|\\\\.|[^]\\\\])*+]?";
    private static final Pattern ESCAPES = Pattern.compile(BRACKET + "|\\\\.", Pattern.DOTALL);
    private static final Pattern FLAGS = Pattern.compile("(?:\\(\\?[aimsux]++\\))++");
    private static final Pattern PIECE = Pattern.compile(
            BRACKET + "|\\\\x\\p{XDigit}{2}|\\\\u\\p{XDigit}{4}|\\\\.|\\(\\?P<\\w++>|\\(\\?P=\\w++\\)|\\(\\?"
                    + "|\\{(?<min>\\d{0,9})(?<comma>,?)(?<max>\\d{0,9})}|.",
            Pattern.DOTALL);
    private static final Pattern IN_BRACKET = Pattern.compile("\\[:\\w++:]|\\\\x\\p{XDigit}{2}|\\\\.|\\[");

    private Dialects() {}

    /** Reads {@code \b} and {@code \B} as word boundaries, as all other tools do. To PostgreSQL, {@code \b} is a backspace. */
    public static String withBoundaries(String pattern) {
        return pattern.startsWith("***=") ? pattern : respell(pattern, Map.of("\\b", "\\y", "\\B", "\\Y"));
    }

    /** The pattern for Python; empty if it uses what Python lacks. */
    public static Optional<String> toPython(String pattern) {
        String python = respell(pattern, Map.of("\\y", "\\b", "\\Y", "\\B", "\\m", "\\b(?=\\w)", "\\M", "\\b(?<=\\w)"));
        boolean lacking = Pattern.compile(
                        "\\[:\\w+:]|\\[\\[[.=:]|^\\*\\*\\*|^\\(\\?[a-z]*[bcenpqtwm]|\\\\[ce]|\\\\x\\p{XDigit}{3}")
                .matcher(python)
                .find();
        return lacking ? Optional.empty() : Optional.of(python);
    }

    private static String respell(String pattern, Map<String, String> escapes) {
        return ESCAPES.matcher(pattern)
                .replaceAll(found -> Matcher.quoteReplacement(escapes.getOrDefault(found.group(), found.group())));
    }

    /** A Python pattern for PostgreSQL. What has no counterpart is left for {@link Regex} to refuse. */
    public static String fromPython(String pattern) {
        Matcher flags = FLAGS.matcher(pattern);
        String given = flags.lookingAt() ? flags.group() : "";
        String options = given.replaceAll("[^imx]", "").replace('m', 'w');
        StringBuilder out = new StringBuilder(options.isEmpty() ? "" : "(?" + options + ")");
        List<String> groups = new ArrayList<>();
        String last = "";
        Matcher pieces = PIECE.matcher(pattern.substring(given.length()));
        while (pieces.find()) {
            String piece = pieces.group();
            if (piece.equals("(") || piece.startsWith("(?P<")) {
                groups.add(piece.replaceAll("^\\(\\?P<|>", ""));
                last = "(";
            } else if (piece.startsWith("(?P=")) {
                int number = groups.indexOf(piece.substring(4, piece.length() - 1)) + 1;
                last = number == 0 ? piece : "(?:\\" + number + ")";
            } else if (pieces.group("min") != null && !piece.equals("{}")) {
                last = count(pieces, last);
            } else {
                last = plain(piece);
            }
            out.append(last);
        }
        return out.toString();
    }

    private static String plain(String piece) {
        if (piece.startsWith("[")) {
            return "["
                    + IN_BRACKET
                            .matcher(piece.substring(1))
                            .replaceAll(found -> Matcher.quoteReplacement(
                                    found.group().equals("[") ? "\\[" : fixedWidth(found.group())));
        }
        return Map.of("\\b", "\\y", "\\B", "\\Y", "\\z", "\\Z", "{", "\\{").getOrDefault(piece, fixedWidth(piece));
    }

    /** Python's hexadecimal escape ends after two digits; PostgreSQL's would take all that follow. */
    private static String fixedWidth(String piece) {
        return piece.startsWith("\\x") && piece.length() == 4 ? "\\u00" + piece.substring(2) : piece;
    }

    /** A count, split into several where it is more than PostgreSQL takes and repeats a single character. */
    private static String count(Matcher count, String repeated) {
        int min = count.group("min").isEmpty() ? 0 : Integer.parseInt(count.group("min"));
        boolean endless = !count.group("comma").isEmpty() && count.group("max").isEmpty();
        int max = count.group("max").isEmpty() ? min : Integer.parseInt(count.group("max"));
        StringBuilder out = new StringBuilder();
        while (max > Regex.MAX_REPEAT && max <= MAX_SPLIT_REPEAT && !repeated.matches("\\)|\\d|")) {
            int least = Math.min(min, Regex.MAX_REPEAT);
            out.append("{" + least + "," + Regex.MAX_REPEAT + "}").append(repeated);
            min -= least;
            max -= Regex.MAX_REPEAT;
        }
        return out + "{" + min + (endless ? "," : min == max ? "" : "," + max) + "}";
    }
}
