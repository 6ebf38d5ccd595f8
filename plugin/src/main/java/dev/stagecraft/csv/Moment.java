package dev.stagecraft.csv;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A day and a time as a cell gives them, with their zone if it names one. */
record Moment(LocalDateTime local, @Nullable ZoneId zone) {
    private static final Pattern CLOCK = Pattern.compile(
            "(?:T|,?\\h+)?(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?"
                    + "\\h?(?<half>[AP]M)?\\h?(?<zone>Z|UTC|GMT|[+-]\\d\\d(?::?\\d\\d){0,2})?",
            Pattern.CASE_INSENSITIVE);

    /** A day, at the time that the rest of its cell gives; at midnight if there is no rest. */
    static Moment at(LocalDate day, String rest) {
        if (rest.isEmpty()) {
            return new Moment(day.atStartOfDay(), null);
        }
        Matcher clock = CLOCK.matcher(rest);
        if (!clock.matches()) {
            throw new BadCell(
                    "has no time of day that can be read",
                    "write it as 23:59:00, and a zone as an offset such as +01:00");
        }
        int hour = number(clock, "hour");
        String half = clock.group("half");
        if (half != null) {
            hour = ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12
                    + (half.equalsIgnoreCase("PM") ? 12 : 0);
        }
        int nanos = Integer.parseInt(Objects.toString(clock.group("fraction"), "") + "000000000", 0, 9, 10);
        String zone = clock.group("zone");
        return new Moment(
                day.atTime(hour, number(clock, "minute"), number(clock, "second"), nanos),
                zone == null ? null : ZoneId.of(zone.toUpperCase(Locale.ROOT)));
    }

    static int number(MatchResult matcher, String group) {
        return Integer.parseInt(Objects.toString(matcher.group(group), "0"));
    }

    LocalDateTime inUtc() {
        return zone == null ? local : LocalDateTime.ofInstant(local.atZone(zone).toInstant(), ZoneOffset.UTC);
    }
}
