package dev.stagecraft.sql;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL type under its usual short name: {@code character varying(3)[]} is {@code varchar}, {@code [3]} and one
 * dimension. A name that PostgreSQL does not ship is the user's own enum, domain or composite.
 */
public record SqlType(String name, List<Integer> modifiers, int dimensions) {
    /** Types that are read, compared and converted alike. */
    public enum Family {
        TEXT,
        INTEGER,
        DECIMAL,
        FLOAT,
        BOOLEAN,
        UUID,
        DATE,
        TIME,
        TIMESTAMP,
        TIMESTAMPTZ,
        JSON,
        BYTES,
        ARRAY,
        OTHER
    }

    public static final SqlType TEXT = of("text");
    public static final SqlType UUID = of("uuid");

    private static final int MOST_WHOLE_DIGITS = 131_072;
    private static final String WORD = "(?:\"(?:[^\"]|\"\")++\"|[\\p{L}_][\\p{L}\\d_]*+)";
    private static final Pattern WRITTEN = Pattern.compile(
            "(?<name>" + WORD + "(?:\\." + WORD + ")?|double precision|(?:character|char|bit) varying"
                    + "|interval(?: (?:year|month|day|hour|minute|second|to)){1,3})"
                    + " ?(?:\\( ?(?<modifiers>\\d{1,8}(?: ?, ?-?\\d{1,4})?) ?\\))?"
                    + "(?<zone> ?with(?:out)? time zone)?(?<array>(?: ?\\[\\d*\\]){0,6}| array)",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern SPACES = Pattern.compile("\\s+");
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?");
    private static final Pattern WITHOUT_OFFSET = Pattern.compile("\\d{4}-\\d\\d-\\d\\d([ T][\\d:.]+)?");
    private static final Pattern BUILT_IN = Pattern.compile(
            "money|timetz|interval( .*)?|(int[48]|num|date|ts|tstz)(multi)?range|inet|cidr|bit|varbit|xml");
    private static final Set<String> UNORDERED =
            Set.of("json", "xml", "point", "line", "lseg", "box", "path", "polygon", "circle");

    private static SqlType of(String name) {
        return new SqlType(name, List.of(), 0);
    }

    /** Reads a type as it is written in SQL; empty if the text is no type. */
    public static Optional<SqlType> parse(String text) {
        Matcher parts = WRITTEN.matcher(SPACES.matcher(text.strip()).replaceAll(" "));
        if (!parts.matches()) {
            return Optional.empty();
        }
        String written = parts.group("name");
        String name = usualName(written.contains("\"") ? written : written.toLowerCase(Locale.ROOT));
        String zone = parts.group("zone");
        if (zone != null && !name.equals("time") && !name.equals("timestamp")) {
            return Optional.empty();
        }
        List<Integer> modifiers = parts.group("modifiers") == null
                ? List.of()
                : Stream.of(parts.group("modifiers").split(","))
                        .map(n -> Integer.valueOf(n.strip()))
                        .toList();
        if (name.equals("float")) {
            name = !modifiers.isEmpty() && modifiers.get(0) <= 24 ? "real" : "double precision";
            modifiers = List.of();
        }
        String array = parts.group("array");
        boolean zoned = zone != null && !zone.toLowerCase(Locale.ROOT).contains("without");
        return Optional.of(new SqlType(
                zoned ? name + "tz" : name,
                modifiers.isEmpty() && (name.equals("char") || name.equals("bit")) ? List.of(1) : modifiers,
                array.isEmpty() ? 0 : Math.max(1, StringUtils.countMatches(array, '['))));
    }

    private static String usualName(String name) {
        return switch (name) {
            case "int", "int4" -> "integer";
            case "int2" -> "smallint";
            case "int8" -> "bigint";
            case "decimal", "dec" -> "numeric";
            case "float4" -> "real";
            case "float8" -> "double precision";
            case "bool" -> "boolean";
            case "character" -> "char";
            case "character varying", "char varying" -> "varchar";
            case "bit varying" -> "varbit";
            default -> name;
        };
    }

    public Family family() {
        if (dimensions > 0) {
            return Family.ARRAY;
        }
        return switch (name) {
            case "text", "varchar", "char", "bpchar" -> Family.TEXT;
            case "smallint", "integer", "bigint" -> Family.INTEGER;
            case "numeric" -> Family.DECIMAL;
            case "real", "double precision" -> Family.FLOAT;
            case "boolean" -> Family.BOOLEAN;
            case "uuid" -> Family.UUID;
            case "date" -> Family.DATE;
            case "time" -> Family.TIME;
            case "timestamp" -> Family.TIMESTAMP;
            case "timestamptz" -> Family.TIMESTAMPTZ;
            case "json", "jsonb" -> Family.JSON;
            case "bytea" -> Family.BYTES;
            default -> Family.OTHER;
        };
    }

    /** The type of this array's elements; a type that is no array is its own. */
    public SqlType element() {
        return new SqlType(name, modifiers, 0);
    }

    /** Whether it may be a domain, enum, range or composite of the user's, or an array of one. */
    public boolean mayBeUserDefined() {
        return element().family() == Family.OTHER && !BUILT_IN.matcher(name).matches();
    }

    public boolean isNumber() {
        return family() == Family.INTEGER || family() == Family.DECIMAL || family() == Family.FLOAT;
    }

    /** For {@code real} and {@code double precision}: whether the nearest value has all of the number's digits. */
    public boolean floats(BigDecimal number) {
        double nearest = name.equals("real") ? (double) number.floatValue() : number.doubleValue();
        if (!Double.isFinite(nearest) || nearest == 0) {
            return number.signum() == 0;
        }
        BigDecimal error = new BigDecimal(nearest).subtract(number).abs();
        BigDecimal lastDigitUnit = number.stripTrailingZeros().ulp();
        // A tie is printed in either direction. Floats are twice as dense below a power of two, so its shortest form
        // may round away.
        boolean isPowerOfTwo = Math.abs(nearest) == Math.scalb(1.0, Math.getExponent(nearest));
        return isPowerOfTwo
                ? error.compareTo(lastDigitUnit) < 0
                : error.multiply(BigDecimal.TWO).compareTo(lastDigitUnit) <= 0;
    }

    /** For an integer or a {@code numeric}: whether the number is too far from zero for it. */
    public boolean overflows(BigDecimal number) {
        if (family() == Family.INTEGER) {
            return number.toBigInteger().bitLength()
                    >= (name.equals("smallint") ? 16 : name.equals("integer") ? 32 : 64);
        }
        return number.signum() != 0 && number.precision() - number.scale() > wholeDigits();
    }

    /** The most digits that a number of this type has before its point. */
    public int wholeDigits() {
        return switch (name) {
            case "smallint" -> 5;
            case "integer" -> 10;
            case "bigint" -> 19;
            default -> modifier(0, MOST_WHOLE_DIGITS) - modifier(1, 0);
        };
    }

    /** One of the numbers in the type's parentheses. */
    public int modifier(int index, int absent) {
        return index < modifiers.size() ? modifiers.get(index) : absent;
    }

    /** Whether values can be sorted, and so indexed and grouped. */
    public boolean isOrdered() {
        return !UNORDERED.contains(name);
    }

    /** Whether {@code =} can join this type to the other. */
    public boolean comparesWith(SqlType other) {
        boolean alike = family() == Family.OTHER
                || other.family() == Family.OTHER
                || family() == other.family()
                || (isNumber() && other.isNumber());
        return alike && isOrdered() && other.isOrdered();
    }

    /** Whether {@code =} exists and tells all values apart. It does not for 1.0 and 1.00, or for 1 day and 24 hours. */
    public boolean hasExactEquality() {
        return switch (family()) {
            case TEXT, INTEGER, BOOLEAN, UUID, DATE, TIME, TIMESTAMP, TIMESTAMPTZ, BYTES -> true;
            case DECIMAL -> !modifiers.isEmpty();
            case FLOAT, JSON, ARRAY, OTHER -> false;
        };
    }

    /** The type of the same kind that cuts and rounds nothing. */
    public SqlType widest() {
        String widest = switch (element().family()) {
            case TEXT -> name.equals("char") ? "bpchar" : "text";
            case INTEGER -> "numeric";
            case DATE -> "timestamp";
            default -> name.equals("bit") ? "varbit" : name.startsWith("interval ") ? "interval" : name;
        };
        return new SqlType(widest, List.of(), dimensions);
    }

    /** Whether the text is longer than this type of text holds. */
    public boolean cuts(String text) {
        int most = family() == Family.TEXT ? modifier(0, Integer.MAX_VALUE) : Integer.MAX_VALUE;
        return text.length() > most && text.codePointCount(0, text.length()) > most;
    }

    /** A constant for this type. A time with no offset is UTC, whatever the server's zone. */
    public String literal(@Nullable String value) {
        if (value == null) {
            return "null";
        }
        if ((isNumber() && NUMBER.matcher(value).matches())
                || (family() == Family.BOOLEAN && (value.equals("true") || value.equals("false")))) {
            return value;
        }
        boolean needsOffset =
                family() == Family.TIMESTAMPTZ && WITHOUT_OFFSET.matcher(value).matches();
        return Sql.literal(needsOffset ? value + (value.contains(":") ? "+00" : " 00:00+00") : value);
    }

    @Override
    public String toString() {
        String precision = modifiers.isEmpty()
                ? ""
                : modifiers.stream().map(String::valueOf).collect(joining(",", "(", ")"));
        return name + precision + "[]".repeat(dimensions);
    }
}
