package dev.stagecraft.sql;

import static java.util.stream.Collectors.joining;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Quotes names and values for PostgreSQL. */
public final class Sql {
    /** The longest identifier that PostgreSQL keeps whole. */
    public static final int MAX_NAME_BYTES = 63;

    private static final int LINE_WIDTH = 110;
    private static final Pattern ESCAPED = Pattern.compile("[\\p{Cntrl}\\\\]|(?<=\\$)\\{");

    /** The words that PostgreSQL 15 to 19 or PL/pgSQL do not take as a name everywhere. */
    private static final Set<String> KEYWORDS = Set.of("""
            all analyse analyze and any array as asc asymmetric authorization begin between bigint binary bit
            boolean both by case cast char character check coalesce collate collation column concurrently
            constraint create cross current_catalog current_date current_role current_schema current_time
            current_timestamp current_user dec decimal declare default deferrable desc distinct do else end except
            execute exists extract false fetch float for foreach foreign freeze from full grant greatest group
            grouping having if ilike in initially inner inout int integer intersect interval into is isnull join
            json json_array json_arrayagg json_exists json_object json_objectagg json_query json_scalar
            json_serialize json_table json_value lateral leading least left like limit localtime localtimestamp
            loop merge_action national natural nchar none normalize not notnull null nullif numeric offset on only
            or order out outer overlaps overlay placing position precision primary real references returning right
            row select session_user setof similar smallint some strict substring symmetric system_user table
            tablesample then time timestamp to trailing treat trim true union unique user using values varchar
            variadic verbose when where while window with xmlattributes xmlconcat xmlelement xmlexists xmlforest
            xmlnamespaces xmlparse xmlpi xmlroot xmlserialize xmltable""".split("\\s+"));

    private Sql() {}

    /** An identifier, in quotes only where it needs them. */
    public static String name(String name) {
        return isPlain(name) && !isKeyword(name) ? name : '"' + name.replace("\"", "\"\"") + '"';
    }

    public static boolean isKeyword(String name) {
        return KEYWORDS.contains(name);
    }

    private static boolean isPlain(String name) {
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (!((c >= 'a' && c <= 'z') || c == '_' || (i > 0 && c >= '0' && c <= '9'))) {
                return false;
            }
        }
        return !name.isEmpty();
    }

    /** {@code a, b} */
    public static String names(List<String> names) {
        return names.stream().map(Sql::name).collect(joining(", "));
    }

    /** {@code alias.a, alias.b} */
    public static String names(String alias, List<String> names) {
        return names.stream().map(name -> alias + "." + name(name)).collect(joining(", "));
    }

    /** {@code left.a = right.a and left.b = right.b} */
    public static String equal(String left, String right, List<String> names) {
        return equal(left, names, right, names);
    }

    public static String equal(String left, List<String> leftNames, String right, List<String> rightNames) {
        return IntStream.range(0, leftNames.size())
                .mapToObj(i -> left + "." + name(leftNames.get(i)) + " = " + right + "." + name(rightNames.get(i)))
                .collect(joining(" and "));
    }

    /** The conditions that say something, joined by {@code and}; {@code true} if there is none. */
    public static String and(String... conditions) {
        String all = Stream.of(conditions)
                .filter(condition -> !condition.isEmpty() && !condition.equals("true"))
                .collect(joining(" and "));
        return all.isEmpty() ? "true" : all;
    }

    /** A {@code where} clause with a space before it, or nothing if the condition says nothing. */
    public static String where(String condition) {
        return and(condition).equals("true") ? "" : " where " + condition;
    }

    /** Items with commas between them, on further lines of this indent once a line is full. */
    public static String wrapped(List<String> items, int indent) {
        StringBuilder text = new StringBuilder();
        int width = indent;
        for (String item : items) {
            if (!text.isEmpty()) {
                boolean fits = width + item.length() + 2 <= LINE_WIDTH && !item.contains("\n");
                text.append(fits ? ", " : ",\n" + " ".repeat(indent));
                width = fits ? width + 2 : indent;
            }
            text.append(item);
            width += item.length();
        }
        return text.toString();
    }

    /** A query in parentheses, indented on lines of its own. */
    public static String nested(String query) {
        return "(\n" + indent(query, 4) + "\n)";
    }

    /** Indents each line, except those that start inside a string constant, a quoted name or a comment. */
    public static String indent(String sql, int spaces) {
        String margin = " ".repeat(spaces);
        StringBuilder text = new StringBuilder(margin);
        int line = 0;
        for (int at = 0, last = sql.lastIndexOf('\n'); at <= last; at = Quotes.skip(sql, at)) {
            if (sql.charAt(at) == '\n' && !sql.startsWith("\n", at + 1)) {
                text.append(sql, line, at + 1).append(margin);
                line = at + 1;
            }
        }
        return text.append(sql, line, sql.length()).toString();
    }

    /**
     * A string constant on one line. Control characters are escaped, so that neither indentation nor a CRLF checkout
     * changes the value; so is a brace after a dollar sign, which Flyway would take for a placeholder.
     */
    public static String literal(@Nullable String text) {
        if (text == null) {
            return "null";
        }
        String quoted = "'" + text.replace("'", "''") + "'";
        return needsEscapes(text)
                ? "E" + ESCAPED.matcher(quoted).replaceAll(found -> Matcher.quoteReplacement(escape(found.group())))
                : quoted;
    }

    private static boolean needsEscapes(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < ' ' || text.charAt(i) == 0x7F) {
                return true;
            }
        }
        return text.contains("${");
    }

    private static String escape(String character) {
        return switch (character) {
            case "\\" -> "\\\\";
            case "\n" -> "\\n";
            case "\r" -> "\\r";
            case "\t" -> "\\t";
            default -> "\\x" + HexFormat.of().toHexDigits((byte) character.charAt(0));
        };
    }

    /** SQL code as a string constant, between dollar quotes that do not occur in it. */
    public static String dollarQuoted(String code) {
        String quote = "$$";
        for (int n = 1; (code + "$").contains(quote); n++) {
            quote = "$q" + n + "$";
        }
        return quote + (code.startsWith("{") ? " " : "") + code + quote;
    }

    /** Eight hexadecimal digits that depend on the text alone. */
    public static String hash(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8))
                .toString()
                .substring(0, 8);
    }

    /** The stem and the suffix as one name. Past 63 bytes, the stem is cut and a hash of the whole follows it. */
    public static String shortened(String stem, String suffix) {
        if (bytes(stem + suffix) <= MAX_NAME_BYTES) {
            return stem + suffix;
        }
        String tail = "_" + hash(stem + suffix) + suffix;
        int end = Math.min(stem.length(), MAX_NAME_BYTES);
        while (bytes(stem.substring(0, end) + tail) > MAX_NAME_BYTES
                || Character.isHighSurrogate(stem.charAt(end - 1))) {
            end--;
        }
        return stem.substring(0, end) + tail;
    }

    public static int bytes(String name) {
        return name.getBytes(StandardCharsets.UTF_8).length;
    }
}
