package dev.stagecraft.plan.scenario;

import dev.stagecraft.sql.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Values of PostgreSQL's own types, as text. */
final class TypeSamples {
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,40}(\\.\\d{1,40})?");
    private static final Pattern DAY = Pattern.compile("[12]\\d{3}-\\d\\d-\\d\\d\\b.*");
    private static final Pattern SIGNS = Pattern.compile("[^a-z0-9]+");
    private static final LocalDate EVE = LocalDate.of(2030, 12, 31);

    private TypeSamples() {}

    /** The type's value number {@code n}, from 1; empty for a type of the user's own. */
    static Optional<String> of(SqlType type, String column, int n) {
        if (type.dimensions() > 0) {
            return of(type.element(), column, n)
                    .map(element -> "{".repeat(type.dimensions())
                            + (element.matches("[\\w.-]+")
                                    ? element
                                    : '"' + element.replaceAll("[\"\\\\]", "\\\\$0") + '"')
                            + "}".repeat(type.dimensions()));
        }
        return Optional.ofNullable(
                switch (type.name().startsWith("interval") ? "interval" : type.name()) {
                    case "text", "varchar", "char", "bpchar", "name", "citext", "ltree", "tsvector", "tsquery" ->
                        text(column, n, longest(type));
                    case "smallint", "integer", "bigint", "oid", "money" -> String.valueOf(n);
                    case "numeric" -> decimal(type, n);
                    case "real", "double precision" -> n + ".5";
                    case "boolean" -> String.valueOf(n % 2 == 1);
                    case "uuid" ->
                        UUID.nameUUIDFromBytes((column + n).getBytes(StandardCharsets.UTF_8))
                                .toString();
                    case "date" -> EVE.plusDays(n).toString();
                    case "time" -> LocalTime.NOON.plusMinutes(n).toString();
                    case "timetz" -> LocalTime.NOON.plusMinutes(n) + "+00";
                    case "timestamp", "timestamptz" -> EVE.plusDays(n) + " 12:00";
                    case "interval" -> n + " years";
                    case "json", "jsonb" -> "{\"n\": " + n + "}";
                    case "jsonpath" -> "$.n" + n;
                    case "hstore" -> "n=>" + n;
                    case "xml" -> "<n>" + n + "</n>";
                    case "bytea" -> "\\x" + HexFormat.of().toHexDigits((byte) n);
                    case "bit", "varbit" ->
                        bits(type.modifiers().isEmpty() ? 8 : type.modifiers().get(0), n);
                    case "inet", "cidr" -> "192.0.2." + n % 256 + "/32";
                    case "macaddr", "macaddr8" ->
                        "02:00:00:00:00:" + HexFormat.of().toHexDigits((byte) n);
                    case "pg_lsn" -> "0/" + n;
                    case "point" -> "(" + n + ",0)";
                    case "line", "lseg", "box", "path", "polygon" -> "((0,0),(" + n + ",1))";
                    case "circle" -> "<(0,0)," + n + ">";
                    case "int4range", "int8range", "numrange" -> "[" + n + "," + (n + 1) + ")";
                    case "int4multirange", "int8multirange", "nummultirange" -> "{[" + n + "," + (n + 1) + ")}";
                    case "daterange", "tsrange", "tstzrange" -> days(n);
                    case "datemultirange", "tsmultirange", "tstzmultirange" -> "{" + days(n) + "}";
                    default -> null;
                });
    }

    private static String days(int n) {
        return "[" + EVE.plusDays(n) + "," + EVE.plusDays(n + 1L) + ")";
    }

    /** Texts differ from their first letter on, so that they still do when an expression cuts them short. */
    static String text(String column, int n, int longest) {
        String name = SIGNS.matcher(column.toLowerCase(Locale.ROOT)).replaceAll("_");
        String text = (char) ('a' + (n - 1) % 26) + (n > 26 ? String.valueOf((n - 1) / 26) : "") + "_" + name;
        return text.substring(0, Math.min(text.length(), longest));
    }

    private static String decimal(SqlType type, int n) {
        BigDecimal unit = BigDecimal.valueOf(n, scale(type));
        return scale(type) > 0 && fits(type, n + ".5") ? n + ".5" : unit.toPlainString();
    }

    private static int scale(SqlType type) {
        return type.modifiers().isEmpty()
                ? 1
                : type.modifiers().size() == 1 ? 0 : type.modifiers().get(1);
    }

    private static String bits(int length, int n) {
        String bits = "0".repeat(length) + Integer.toBinaryString(n);
        return bits.substring(bits.length() - length);
    }

    static int longest(SqlType type) {
        return type.family() == SqlType.Family.TEXT && !type.modifiers().isEmpty()
                ? type.modifiers().get(0)
                : Integer.MAX_VALUE;
    }

    /** Whether the type takes the text with nothing cut or rounded, as far as can be told here. */
    static boolean fits(SqlType type, String text) {
        if (!type.isNumber()) {
            return !type.cuts(text);
        }
        if (!NUMBER.matcher(text).matches()) {
            return false;
        }
        BigDecimal number = new BigDecimal(text);
        if (type.family() == SqlType.Family.INTEGER) {
            int bits = type.name().equals("smallint") ? 16 : type.name().equals("integer") ? 32 : 64;
            return number.scale() == 0 && new BigInteger(text).bitLength() < bits;
        }
        return type.modifiers().isEmpty()
                || (number.stripTrailingZeros().scale() <= scale(type)
                        && number.abs()
                                        .compareTo(BigDecimal.ONE.scaleByPowerOfTen(
                                                type.modifiers().get(0) - scale(type)))
                                < 0);
    }

    /** Orders numbers by size, and all else by its text, which suits ISO dates. */
    static int compare(String left, String right) {
        return NUMBER.matcher(left).matches() && NUMBER.matcher(right).matches()
                ? new BigDecimal(left).compareTo(new BigDecimal(right))
                : left.compareTo(right);
    }

    /** A bound and the values on both sides of it, whole steps first. */
    static Stream<String> near(String bound) {
        IntStream steps = IntStream.of(1, -1, 2, -2, 3, -3, 4, -4);
        Stream<String> others = Stream.empty();
        if (NUMBER.matcher(bound).matches()) {
            others = steps.boxed()
                    .flatMap(step -> IntStream.of(0, 1, 2, 4).mapToObj(scale -> BigDecimal.valueOf(step, scale)))
                    .sorted(Comparator.comparingInt(BigDecimal::scale))
                    .map(step ->
                            new BigDecimal(bound).add(step).stripTrailingZeros().toPlainString());
        } else if (DAY.matcher(bound).matches()) {
            // Counted from the year's first day, so that a day that does not exist is no error here.
            LocalDate day = LocalDate.of(Integer.parseInt(bound.substring(0, 4)), 1, 1)
                    .plusMonths(Long.parseLong(bound.substring(5, 7)) - 1)
                    .plusDays(Long.parseLong(bound.substring(8, 10)) - 1);
            others = steps.mapToObj(step -> day.plusDays(step) + bound.substring(10));
        } else if (bound.matches("\\d\\d:\\d\\d(:\\d\\d)?")) {
            int minutes = Integer.parseInt(bound.substring(0, 2)) * 60 + Integer.parseInt(bound.substring(3, 5));
            others = steps.mapToObj(
                    step -> LocalTime.MIN.plusMinutes((long) minutes + step).toString());
        }
        return Stream.concat(others, Stream.of(bound));
    }
}
