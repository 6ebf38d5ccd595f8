package dev.stagecraft.syntax;

import static java.util.stream.Collectors.joining;

import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes text so that YAML reads it back unchanged, also between brackets. */
public final class YamlText {
    private static final Pattern PLAIN =
            Pattern.compile("(?!(?i)null$)(?:-(?=\\d))?[\\p{L}\\d_](?:[\\p{L}\\d_ .()-]*[\\p{L}\\d_)])?");
    private static final Pattern ESCAPED = Pattern.compile("[\\\\\"\\p{Cc}\\p{Zl}\\p{Zp}\\x{FEFF}\\x{FFFE}\\x{FFFF}]");

    private YamlText() {}

    public static String list(List<String> items) {
        return items.stream().map(YamlText::scalar).collect(joining(", ", "[", "]"));
    }

    public static String scalar(String value) {
        return PLAIN.matcher(value).matches()
                ? value
                : '"'
                        + ESCAPED.matcher(value)
                                .replaceAll(found -> Matcher.quoteReplacement(
                                        escape(found.group().charAt(0))))
                        + '"';
    }

    private static String escape(char character) {
        return switch (character) {
            case '\\', '"' -> "\\" + character;
            case '\n' -> "\\n";
            default -> "\\u" + HexFormat.of().toHexDigits(character);
        };
    }
}
