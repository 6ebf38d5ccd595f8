package dev.stagecraft.resolve.field;

import dev.stagecraft.model.Check;
import dev.stagecraft.model.Literal;
import dev.stagecraft.model.Range;
import dev.stagecraft.sql.Spellings;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.sql.SqlType;
import dev.stagecraft.sql.SqlType.Family;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads values as their column's type, and spells each value in one way. */
public final class Literals {
    public static final SqlType NUMBER = new SqlType("numeric", List.of(), 0);

    private static final Pattern FINITE =
            Pattern.compile("[-+]?(\\d{1,400}\\.?\\d{0,400}|\\.\\d{1,400})([eE][-+]?\\d{1,3})?");
    private static final Pattern INFINITE = Pattern.compile("(?i)[-+]?\\.?inf(inity)?");
    private static final Pattern MOMENT =
            Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?:[ T]([\\d:.]++) ?(Z|[-+]\\d\\d(?::?\\d\\d)?)?)?");

    private Literals() {}

    /** Empty if the text is no value of the type. The server alone knows the elements of arrays, and users' types. */
    public static Optional<Literal> of(String text, SqlType type) {
        if (type.isNumber() && INFINITE.matcher(text).matches()) {
            String infinity = text.startsWith("-") ? "-Infinity" : "Infinity";
            return Optional.of(new Literal(infinity, Sql.literal(infinity) + "::numeric"));
        }
        // Beside a number without quotes a real is widened, and then its 1.1 is more than 1.1.
        return spelling(text, type.family())
                .map(value ->
                        new Literal(value, type.name().equals("real") ? Sql.literal(value) : type.literal(value)));
    }

    /** Whether a column of the type would store the value as it is, with nothing cut or rounded. */
    public static boolean fits(String text, SqlType type) {
        return switch (type.family()) {
            case INTEGER, DECIMAL ->
                type.equals(NUMBER)
                        || number(text)
                                .filter(value -> !type.overflows(value)
                                        && (value.signum() == 0 || value.scale() <= type.modifier(1, 0)))
                                .isPresent();
            case FLOAT -> number(text).map(type::floats).orElse(true);
            case TIME, TIMESTAMP, TIMESTAMPTZ -> !text.matches(".*\\.\\d{" + type.modifier(0, 6) + "}0*[1-9].*");
            default -> !type.cuts(text);
        };
    }

    /** A value that a column of this type is to store. */
    public static Optional<String> stored(Field field, SqlType type) {
        String hint = "write it as in " + example(type) + ", or use 'default_sql' for SQL";
        return field.checked(type.toString(), hint, text -> of(text, type).isPresent())
                .flatMap(text -> fits(text, type)
                        ? of(text, type).map(value -> stored(text, value, type))
                        : field.refuse(
                                "'" + text + "' would be cut or rounded to fit " + type,
                                "shorten it, or widen the type"));
    }

    /** The text as typed, unless the server would refuse that spelling or read it as another value. */
    private static String stored(String text, Literal value, SqlType type) {
        boolean respelt = switch (type.family()) {
            case BOOLEAN, INTEGER -> true;
            case DECIMAL, FLOAT -> number(text).isEmpty();
            case DATE, TIMESTAMP -> MOMENT.matcher(text).results().anyMatch(parts -> parts.group(3) != null);
            default -> false;
        };
        return respelt ? value.text() : text;
    }

    private static Optional<String> spelling(String text, Family family) {
        try {
            return switch (family) {
                case INTEGER, DECIMAL, FLOAT -> number(text).map(Literals::spelling);
                case BOOLEAN -> Spellings.truth(text).map(String::valueOf);
                case UUID -> Optional.of(text).filter(Spellings::isUuid);
                case TIME -> Optional.of(LocalTime.parse(text).format(DateTimeFormatter.ISO_LOCAL_TIME));
                case DATE -> moment(text).filter(day -> !day.contains(":"));
                case TIMESTAMP, TIMESTAMPTZ -> moment(text);
                case ARRAY -> Optional.of(text).filter(array -> array.strip().endsWith("}"));
                case TEXT, JSON, BYTES, OTHER -> Optional.of(text);
            };
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    public static Optional<BigDecimal> number(String text) {
        return Optional.of(text)
                .filter(FINITE.asMatchPredicate())
                .map(BigDecimal::new)
                .map(BigDecimal::stripTrailingZeros);
    }

    private static String spelling(BigDecimal number) {
        return Math.abs(number.scale()) > 40 ? number.toString() : number.toPlainString();
    }

    /** In UTC, and with no time at midnight, so that these sort as text. */
    private static Optional<String> moment(String text) {
        Matcher parts = MOMENT.matcher(text);
        if (!parts.matches()) {
            return Optional.of(text).filter(word -> word.matches("-?infinity"));
        }
        LocalTime time = parts.group(2) == null ? LocalTime.MIDNIGHT : LocalTime.parse(parts.group(2));
        ZoneOffset offset = parts.group(3) == null ? ZoneOffset.UTC : ZoneOffset.of(parts.group(3));
        LocalDateTime utc = OffsetDateTime.of(LocalDate.parse(parts.group(1)), time, offset)
                .withOffsetSameInstant(ZoneOffset.UTC)
                .toLocalDateTime();
        return Optional.of(utc.format(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
                .replace('T', ' ')
                .replaceAll(" 00:00:00$", ""));
    }

    public static String misfit(String text, SqlType type, String subject) {
        return "'" + text + "' does not fit " + subject + ", which is of type " + type;
    }

    public static String example(SqlType type) {
        return switch (type.family()) {
            case INTEGER -> "1250";
            case BOOLEAN -> "true";
            case ARRAY -> "'{a,b}'";
            case UUID -> "123e4567-e89b-12d3-a456-426614174000";
            case DATE -> "2025-12-31";
            case TIME -> "23:59:00";
            case TIMESTAMP, TIMESTAMPTZ -> "2025-12-31 or 2025-12-31T23:59:00Z";
            default -> "1250 or -0.5";
        };
    }

    /** The type of the bounds on a figure over a column. */
    public static SqlType typeOf(Check.Statistic statistic, SqlType column) {
        return switch (statistic) {
            case MIN, MAX -> column;
            case SUM -> column.isNumber() || column.family() == Family.OTHER ? column : NUMBER;
            case MEAN, MEDIAN, STDEV, DISTINCT_COUNT -> NUMBER;
        };
    }

    /** How the lower bound compares with the upper; negative also where one is absent or only the server can tell. */
    public static int order(Range range, SqlType type) {
        Literal min = range.min();
        Literal max = range.max();
        if (min == null || max == null) {
            return -1;
        }
        return switch (type.family()) {
            case INTEGER, DECIMAL, FLOAT ->
                number(min.text())
                        .flatMap(low -> number(max.text()).map(low::compareTo))
                        .orElse(-1);
            case TEXT, DATE, TIME, TIMESTAMP, TIMESTAMPTZ ->
                Arrays.compare(
                        min.text().codePoints().toArray(),
                        max.text().codePoints().toArray());
            default -> -1;
        };
    }
}
