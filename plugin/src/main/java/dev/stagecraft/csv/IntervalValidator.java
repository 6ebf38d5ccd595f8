package dev.stagecraft.csv;

import dev.stagecraft.sql.SqlType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Rejects cells that a type such as {@code interval day} or {@code timetz(0)} would truncate or round. */
final class IntervalValidator {
    private static final int MAX_PRECISION = 6;
    private static final long MINUTE = 60;
    private static final long HOUR = 60 * MINUTE;
    private static final long DAY = 24 * HOUR;
    private static final long MONTH = 30 * DAY;
    private static final long YEAR = 12 * MONTH;

    /** A time of day, years and months as in 1-2, or a quantity with its unit. */
    private static final Pattern COMPONENT = Pattern.compile(
            "(?<hours>\\d{1,12}):(?<minutes>\\d\\d?)(?::(?<seconds>\\d\\d?(?:\\.\\d{1,20})?))?|\\d{1,12}-(?<months>\\d\\d?)"
                    + "|(?<quantity>\\d{0,20}\\.?\\d{1,20})\\s?(?<unit>[a-z]*+)");

    private final SqlType type;
    private final long lastFieldSeconds;
    private final BigDecimal resolutionSeconds;

    IntervalValidator(SqlType type) {
        this.type = type;
        lastFieldSeconds = type.name().contains(" ")
                ? getUnitSeconds(StringUtils.substringAfterLast(type.name(), ' '))
                        .longValue()
                : 1;
        resolutionSeconds = BigDecimal.valueOf(
                lastFieldSeconds, lastFieldSeconds == 1 ? Math.min(type.modifier(0, MAX_PRECISION), MAX_PRECISION) : 0);
    }

    static boolean appliesTo(SqlType type) {
        return type.name().startsWith("interval ")
                || (!type.modifiers().isEmpty() && List.of("interval", "timetz").contains(type.name()));
    }

    /** Returns {@code text} unchanged. PostgreSQL checks its syntax. */
    String validateCell(String text) {
        String lowerCase = text.toLowerCase(Locale.ROOT);
        int isoTimeStart = lowerCase.startsWith("p") ? (lowerCase + "t").indexOf('t') : 0;
        Matcher component = COMPONENT.matcher(lowerCase);
        while (component.find()) {
            if (component.group("hours") != null) {
                validateQuantity(component.group("hours"), "hour");
                validateQuantity(component.group("minutes"), "minute");
                validateQuantity(Objects.toString(component.group("seconds"), "0"), "second");
            } else if (component.group("months") != null) {
                validateQuantity(component.group("months"), "month");
            } else {
                String unit = component.group("unit");
                validateQuantity(
                        component.group("quantity"),
                        unit.startsWith("m") && component.start() < isoTimeStart ? "month" : unit);
            }
        }
        return text;
    }

    /** Months, days and time are stored apart, so 24 hours do not survive as a day, nor 30 days as a month. */
    private void validateQuantity(String text, String unit) {
        BigDecimal unitSeconds = unit.isEmpty() ? BigDecimal.valueOf(lastFieldSeconds) : getUnitSeconds(unit);
        BigDecimal seconds = new BigDecimal(text).multiply(unitSeconds);
        boolean isDropped = lastFieldSeconds >= DAY && unitSeconds.longValue() < Math.min(lastFieldSeconds, MONTH);
        if ((isDropped ? seconds : seconds.remainder(resolutionSeconds)).signum() != 0) {
            throw new BadCell(
                    "is more precise than " + type + " holds", "round it in the file, or widen the column's type");
        }
    }

    private static BigDecimal getUnitSeconds(String unit) {
        return switch (unit.substring(0, Math.min(unit.length(), 2))) {
            case "us" -> BigDecimal.valueOf(1, 6);
            case "ms" -> BigDecimal.valueOf(1, 3);
            case "m" -> BigDecimal.valueOf(MINUTE);
            case "mi" ->
                unit.startsWith("micro")
                        ? BigDecimal.valueOf(1, 6)
                        : unit.startsWith("millis")
                                ? BigDecimal.valueOf(1, 3)
                                : BigDecimal.valueOf(unit.startsWith("mil") ? 1000 * YEAR : MINUTE);
            case "h", "ho", "hr" -> BigDecimal.valueOf(HOUR);
            case "d", "da", "dt" -> BigDecimal.valueOf(DAY);
            case "w", "we", "wt" -> BigDecimal.valueOf(7 * DAY);
            case "mo" -> BigDecimal.valueOf(MONTH);
            case "y", "ye", "yr", "yt" -> BigDecimal.valueOf(YEAR);
            case "de" -> BigDecimal.valueOf(10 * YEAR);
            case "c", "ce" -> BigDecimal.valueOf(100 * YEAR);
            default -> BigDecimal.ONE;
        };
    }
}
