package dev.stagecraft.javagen;

import static java.util.stream.Collectors.joining;

import com.palantir.javapoet.CodeBlock;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps users' text as text in Java sources. */
final class JavaText {
    /** A class file holds no constant of more than 65,535 bytes, and a character takes up to three. */
    private static final int LONGEST_CONSTANT = 20_000;

    private static final Pattern SPECIAL_IN_DOC = Pattern.compile("[&<>@{}\\\\]|(?<=\\*)/|\\A[*/]");
    private static final Pattern SPECIAL_IN_BLOCK = Pattern.compile("\\\\|\"(?=\"\")|[\\p{Cntrl}&&[^\\n]]| (?=\\n)");
    private static final Pattern FOREIGN = Pattern.compile("\\P{ASCII}");

    private JavaText() {}

    /** Text for Javadoc, on one line. */
    static String doc(String text) {
        return SPECIAL_IN_DOC
                .matcher(text.replaceAll("[\\p{Cc}\\s]+", " ").strip())
                .replaceAll(sign -> "&#" + sign.group().codePointAt(0) + ";");
    }

    /** Text blocks with commas between them, which give the text when they are joined. */
    static CodeBlock blocks(String text) {
        List<CodeBlock> blocks = new ArrayList<>();
        for (int start = 0; start < text.length(); start += LONGEST_CONSTANT) {
            String escaped = SPECIAL_IN_BLOCK
                    .matcher(text.substring(start, Math.min(text.length(), start + LONGEST_CONSTANT)))
                    .replaceAll(
                            sign -> Matcher.quoteReplacement(escape(sign.group().charAt(0))));
            blocks.add(CodeBlock.of("\"\"\"\n$L\\\n\"\"\"", escaped));
        }
        return CodeBlock.join(blocks, ", ");
    }

    private static String escape(char sign) {
        return sign == '\\' || sign == '"' ? "\\" + sign : String.format(Locale.ROOT, "\\%03o", (int) sign);
    }

    /** A source that reads the same in whatever encoding the user's compiler expects. */
    static String ascii(String source) {
        return FOREIGN.matcher(source)
                .replaceAll(found -> found.group()
                        .chars()
                        .mapToObj(unit -> "\\\\u" + HexFormat.of().toHexDigits((char) unit))
                        .collect(joining()));
    }
}
