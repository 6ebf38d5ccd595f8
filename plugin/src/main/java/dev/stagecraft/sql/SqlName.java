package dev.stagecraft.sql;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The name of a table, view or function in a schema. It prints qualified and quoted. */
public record SqlName(String schema, String name) {
    private static final String PART = "(\"(?:[^\"]|\"\")++\"|[^\\s.\"]++)";
    private static final Pattern WRITTEN = Pattern.compile("(?:" + PART + "\\.)?" + PART);

    /** Reads {@code table} or {@code schema.table} as SQL does: parts outside quotes fold to lower case. */
    public static Optional<SqlName> parse(String text, String defaultSchema) {
        Matcher parts = WRITTEN.matcher(text.strip());
        return parts.matches()
                ? Optional.of(new SqlName(
                        parts.group(1) == null ? defaultSchema : unquoted(parts.group(1)), unquoted(parts.group(2))))
                : Optional.empty();
    }

    private static String unquoted(String part) {
        return part.startsWith("\"")
                ? part.substring(1, part.length() - 1).replace("\"\"", "\"")
                : part.toLowerCase(Locale.ROOT);
    }

    /** The name without its schema, quoted. */
    public String bare() {
        return Sql.name(name);
    }

    /** The qualified name as a string constant. */
    public String literal() {
        return Sql.literal(toString());
    }

    @Override
    public String toString() {
        return Sql.name(schema) + "." + bare();
    }
}
