package dev.stagecraft.csv;

import dev.stagecraft.sql.SqlType;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Reads numbers with either decimal mark and with grouped digits. Nothing is rounded to fit. */
final class Numbers {
    /** Greater than the scale of any column. */
    static final int NO_SCALE = 99_999;

    private static final String SETTING = "set the dataset's `decimal` to \".\" or \",\"";
    private static final int LONGEST = 20_000;

    private static final int MOST_DECIMALS = 16_383;
    private static final String SPACERS = " '\u2019\u00A0\u2009\u202F";
    private static final Pattern WITH_POINT = written("\\.", ",");
    private static final Pattern WITH_COMMA = written(",", ".");
    private static final Pattern NOT_FINITE = Pattern.compile("nan|[+-]?inf(inity)?", Pattern.CASE_INSENSITIVE);

    /** A spreadsheet abbreviates a number of this many digits, as in 4.00638E+12. */
    private static final int MIN_ABBREVIATED_DIGITS = 12;

    private final Habit<Character> mark;
    private final int minPointScale;
    private boolean isPointAssumed;

    /** Until the file shows its decimal mark, {@code 12.500} has decimals in a column of at least {@code minPointScale}. */
    Numbers(Habit<Character> mark, int minPointScale) {
        this.mark = mark;
        this.minPointScale = minPointScale;
    }

    /** For numbers in PostgreSQL's own syntax, whose decimal mark is fixed. */
    static Numbers withDecimalMark(char decimalMark) {
        return new Numbers(new Habit<>(decimalMark, Optional::empty), 0);
    }

    /** {@code minPointScale}, unless the file shows its decimal mark. */
    int getMinDecimalPointScale() {
        return mark.settled().map(shown -> shown == '.' ? 0 : NO_SCALE).orElse(minPointScale);
    }

    private static Pattern written(String mark, String grouping) {
        String group = "[" + grouping + SPACERS + "]";
        return Pattern.compile("[+\\-\u2212]?(?=" + mark + "?\\d)(?:[1-9]\\d{0,2}(?:" + group + "\\d{2}(?=" + group
                + "\\d))*+(?:" + group + "\\d{3})++|\\d*+)(?:" + mark + "\\d*+)?(?:[eE][+-]?\\d{1,4})?");
    }

    static boolean isNumber(String text) {
        return text.length() <= LONGEST
                && (WITH_POINT.matcher(text).matches()
                        || WITH_COMMA.matcher(text).matches());
    }

    /** The decimal mark of a number that can be read with one of them only. */
    static Optional<Character> markShown(String text) {
        boolean point = WITH_POINT.matcher(text).matches();
        return point == WITH_COMMA.matcher(text).matches() ? Optional.empty() : Optional.of(point ? '.' : ',');
    }

    /** A reader of cells of this type. */
    UnaryOperator<String> reader(SqlType type) {
        return reader(type, type.toString());
    }

    /** The same, for a column that messages call {@code typeName}. */
    UnaryOperator<String> reader(SqlType type, String typeName) {
        boolean whole = type.family() == SqlType.Family.INTEGER;

        int decimals = whole ? 0 : type.modifiers().isEmpty() ? MOST_DECIMALS : type.modifier(1, 0);

        int safeDigits = whole ? type.wholeDigits() - 1 : Math.min(type.wholeDigits(), 30);
        int safeDecimals = Math.min(decimals, 30);
        boolean floats = type.family() == SqlType.Family.FLOAT;
        int safeLength = !floats ? LONGEST : type.name().equals("real") ? 6 : 15;
        boolean assumesPoint = Math.max(decimals, 0) >= minPointScale;
        return text -> {
            if (safeDecimals >= 0 && isPlain(text, safeDigits, safeDecimals, assumesPoint)) {
                String plain = text.replace(',', '.');
                if (plain.length() > safeLength) {
                    requireFloat(new BigDecimal(plain), type);
                }
                return plain;
            }
            if (!whole && NOT_FINITE.matcher(text).matches()) {
                return notFinite(text, type);
            }
            BigDecimal number = read(text, assumesPoint);
            if (floats) {
                requireFloat(number, type);
                return number.toString();
            }
            if (number.signum() != 0 && number.stripTrailingZeros().scale() > decimals) {
                throw new BadCell(
                        whole ? "is not a whole number" : "has more decimals than " + typeName + " holds",
                        "round it in the file, or widen the column's type"
                                + (markShown(text).isEmpty() ? "; if it has grouped thousands, " + SETTING : ""));
            }
            if (type.overflows(number)) {
                throw outOfRange(typeName);
            }
            boolean isAbbreviated =
                    text.contains("E+") && number.precision() - number.scale() >= MIN_ABBREVIATED_DIGITS;
            if (number.scale() < Math.min(decimals, 0) && (decimals <= 0 || isAbbreviated)) {
                throw new BadCell(
                        "may have lost digits to its exponent",
                        "write all of its digits; in a spreadsheet, set the column's format to Number");
            }
            return whole ? number.toBigInteger().toString() : number.toPlainString();
        };
    }

    /** The quick way for the usual cell: digits that surely fit, and a point or comma that is surely the decimal mark. */
    private boolean isPlain(String text, int mostDigits, int mostDecimals, boolean assumesPoint) {
        int start = text.charAt(0) == '-' ? 1 : 0;
        int point = text.length();
        for (int i = start; i < text.length(); i++) {
            char next = text.charAt(i);
            if ((next == '.' || next == ',') && point == text.length()) {
                point = i;
            } else if (next < '0' || next > '9') {
                return false;
            }
        }
        int digits = point - start;
        int decimals = text.length() - point - 1;
        if (digits == 0
                || digits > mostDigits
                || decimals == 0
                || decimals > mostDecimals
                || (digits > 1 && text.charAt(start) == '0')) {
            return false;
        }
        if (decimals == 3
                && digits <= 3
                && text.charAt(start) != '0'
                && mark.soFar().isEmpty()) {
            return assumesPoint && assumePoint(text);
        }
        return decimals < 0 || isFileMark(text.charAt(point));
    }

    /** Whether {@code text} has a point. That assumption rules out a later decimal comma, but settles no other cell. */
    private boolean assumePoint(String text) {
        boolean hasPoint = text.contains(".");
        isPointAssumed |= hasPoint;
        return hasPoint;
    }

    private boolean isFileMark(char shown) {
        return !(isPointAssumed && shown == ',') && mark.agrees(shown);
    }

    private BigDecimal read(String text, boolean assumesPoint) {
        if (!isNumber(text)) {
            throw new BadCell("is not a number", "write digits alone, with no unit; leave the cell empty for null");
        }
        char decimal = text.contains(".") || text.contains(",") ? markOf(text, assumesPoint) : '.';
        StringBuilder plain = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next == decimal || (next != '.' && next != ',' && SPACERS.indexOf(next) < 0)) {
                plain.append(next == decimal ? '.' : next == '\u2212' ? '-' : next);
            }
        }
        return new BigDecimal(plain.toString());
    }

    private char markOf(String text, boolean assumesPoint) {
        Optional<Character> shown = markShown(text);
        if (shown.isEmpty() && mark.soFar().isEmpty() && assumesPoint && assumePoint(text)) {
            return '.';
        }
        char decimalMark = shown.or(mark::settled)
                .orElseThrow(() -> new BadCell(
                        "may have decimals or grouped thousands, and nothing in the file says which", SETTING));
        if (!isFileMark(decimalMark)) {
            throw new BadCell(
                    "does not have the decimal mark '" + (decimalMark == '.' ? ',' : '.')
                            + "' that is in use for this file",
                    "write all numbers alike, and " + SETTING);
        }
        return decimalMark;
    }

    private static String notFinite(String text, SqlType type) {
        if (text.equalsIgnoreCase("nan")) {
            if (type.family() != SqlType.Family.FLOAT) {
                throw new BadCell(
                        "is not a number", "leave the cell empty for null; only real and double precision take NaN");
            }
            return "NaN";
        }
        if (!type.modifiers().isEmpty()) {
            throw outOfRange(type.toString());
        }
        return text.startsWith("-") ? "-Infinity" : "Infinity";
    }

    private static void requireFloat(BigDecimal number, SqlType type) {
        if (!isNearAFloat(number, type) && !type.floats(number)) {
            throw new BadCell(
                    "is out of range for " + type + ", or has more digits than that holds",
                    "round it in the file, or widen the column's type");
        }
    }

    /**
     * The quick way for a float that a program has printed in full: one of the type's values is well within half a unit
     * of its last digit. The bounds keep the digits and the power of ten exact.
     */
    private static boolean isNearAFloat(BigDecimal number, SqlType type) {
        if (number.precision() > 18 || number.scale() < 0 || number.scale() > 22) {
            return false;
        }
        long digits = number.scaleByPowerOfTen(number.scale()).longValue();
        double power = Math.pow(10, number.scale());
        double guess = digits / power;
        guess += miss(digits, guess, power) / power;
        return Math.abs(miss(digits, type.name().equals("real") ? (double) (float) guess : guess, power)) < 0.499;
    }

    /** {@code digits - guess * power}, with none of the rounding that would drown so small a difference. */
    private static double miss(long digits, double guess, double power) {
        double rounded = (double) digits;
        return Math.fma(-guess, power, rounded) + (double) (digits - (long) rounded);
    }

    private static BadCell outOfRange(String typeName) {
        return new BadCell("is out of range for " + typeName, "mend the cell, or widen the column's type");
    }
}
