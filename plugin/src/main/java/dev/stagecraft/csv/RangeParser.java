package dev.stagecraft.csv;

import dev.stagecraft.sql.SqlType;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses the bounds of a range or multirange as cells of its subtype. PostgreSQL checks the rest of the syntax. */
record RangeParser(UnaryOperator<String> boundReader) {
    private static final String BOUND = "((?:\"(?:[^\"\\\\]++|\\\\.)*+\"|[^,\"\\])\\\\]++|\\\\.)*+)";
    private static final Pattern RANGE = Pattern.compile("(?s)([\\[(])" + BOUND + "," + BOUND + "([\\])])");
    private static final Pattern QUOTING = Pattern.compile("[\"\\\\]");

    /** Empty unless {@code type} is a range whose bounds PostgreSQL could guess at or truncate. */
    static Optional<SqlType> findSubtype(SqlType type) {
        return switch (type.name()) {
            case "daterange", "datemultirange" -> SqlType.parse("date");
            case "tsrange", "tsmultirange" -> SqlType.parse("timestamp");
            case "tstzrange", "tstzmultirange" -> SqlType.parse("timestamptz");
            case "numrange", "nummultirange" -> SqlType.parse("numeric");
            default -> Optional.empty();
        };
    }

    String parseRanges(String text) {
        return RANGE.matcher(text)
                .replaceAll(range -> Matcher.quoteReplacement(range.group(1) + parseBound(range.group(2)) + ","
                        + parseBound(range.group(3)) + range.group(4)));
    }

    private String parseBound(String text) {
        String bound = Records.trim(QUOTING.matcher(text).replaceAll(""));
        try {
            return bound.isEmpty() ? text : boundReader.apply(bound);
        } catch (BadCell e) {
            throw new BadCell("has the bound " + BadCell.quote(bound) + ", which " + e.getMessage(), e.hint);
        }
    }
}
