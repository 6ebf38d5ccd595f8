package dev.stagecraft.csv;

import dev.stagecraft.sql.SqlType;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one column of dates, times or timestamps. A timestamp with no offset is in UTC. Nothing is cut to fit. */
final class Moments {
    private static final int MICROSECONDS = 6;
    private static final Set<String> UTC = Set.of("", "Z", "+00", "+00:00");
    private static final LocalDate MIN_DATE = LocalDate.of(-4713, 11, 24);
    private static final int MAX_DATE_YEAR = 5_874_897;
    private static final int MAX_TIMESTAMP_YEAR = 294_276;
    private static final DateTimeFormatter DATE_OF_ERA = new DateTimeFormatterBuilder()
            .appendValue(ChronoField.YEAR_OF_ERA, 4, 7, SignStyle.NEVER)
            .appendPattern("-MM-dd")
            .toFormatter(Locale.ROOT);

    /** How PostgreSQL prints a year before 1 or after 9999. */
    private static final Pattern EXTENDED_YEAR = Pattern.compile(
            "(?=[1-9]\\d{4}|(?!0000).* BC$)(?<year>\\d{4,7})-(?<month>\\d\\d)-(?<day>\\d\\d)(?<time>.*?)(?<bc> BC)?");

    private final SqlType type;
    private final SqlType.Family family;
    private final int precision;
    private final UsualDates usual;
    private final @Nullable DeclaredDates declared;

    Moments(SqlType type, @Nullable String pattern, Habit<Boolean> dayFirst) {
        this.type = type;
        family = type.family();
        precision = Math.min(type.modifier(0, MICROSECONDS), MICROSECONDS);
        usual = new UsualDates(dayFirst);
        declared = pattern == null ? null : new DeclaredDates(pattern);
    }

    String read(String text) {
        try {
            if (family == SqlType.Family.TIME) {
                return time(text);
            }
            String iso = declared == null || declared.takesIso ? iso(text) : null;
            if (iso != null) {
                return iso;
            }
            if (text.equalsIgnoreCase("infinity") || text.equalsIgnoreCase("-infinity")) {
                return text.toLowerCase(Locale.ROOT);
            }
            Moment moment = parseMoment(text);
            // A date stays the day that it names, whatever the offset of its midnight.
            return written(family == SqlType.Family.DATE ? moment.local() : moment.inUtc());
        } catch (DateTimeException e) {
            throw new BadCell("is no " + type.name() + " that exists", UsualDates.SETTING);
        }
    }

    private Moment parseMoment(String text) {
        Matcher extended = EXTENDED_YEAR.matcher(text);
        if (extended.matches()) {
            int year = Moment.number(extended, "year");
            return Moment.at(
                    LocalDate.of(
                            extended.group("bc") == null ? year : 1 - year,
                            Moment.number(extended, "month"),
                            Moment.number(extended, "day")),
                    extended.group("time"));
        }
        Moment moment = declared == null ? usual.read(text) : declared.read(text, usual);
        if (moment.local().getYear() < 1 || moment.local().getYear() > 9999) {
            throw new BadCell("is outside the years 1 to 9999", "mend the cell; `infinity` stands for no end");
        }
        return moment;
    }

    /** The quick way for the usual cell; null for any other. */
    private @Nullable String iso(String text) {
        if (family == SqlType.Family.DATE) {
            return IsoText.isDate(text) ? text : null;
        }
        String local = text.substring(0, IsoText.zoneStart(text));
        if (!IsoText.isTimestamp(local, precision)) {
            return null;
        }
        String zone = text.substring(local.length());
        if (UTC.contains(zone)) {
            return family == SqlType.Family.TIMESTAMPTZ ? local + "+00" : local;
        }
        return written(IsoText.timestamp(local).minusSeconds(ZoneOffset.of(zone).getTotalSeconds()));
    }

    private String time(String text) {
        if (text.equals("24:00:00") || text.equals("24:00")) {
            return "24:00:00";
        }
        Moment moment = Moment.at(LocalDate.EPOCH, text);
        if (moment.zone() != null) {
            throw new BadCell(
                    "has an offset, which " + type + " does not hold", "remove it, or make the column timetz");
        }
        return written(moment.local().toLocalTime());
    }

    private String written(LocalDateTime moment) {
        int year = moment.getYear();
        if (moment.toLocalDate().isBefore(MIN_DATE)
                || year > (family == SqlType.Family.DATE ? MAX_DATE_YEAR : MAX_TIMESTAMP_YEAR)) {
            throw new BadCell("is out of range for " + type, "mend the cell; `infinity` stands for no end");
        }
        // toString is faster, but puts a sign before other years.
        String date = year >= 1 && year <= 9999 ? moment.toLocalDate().toString() : DATE_OF_ERA.format(moment);
        String era = year < 1 ? " BC" : "";
        if (family != SqlType.Family.DATE) {
            return date + " " + written(moment.toLocalTime()) + (family == SqlType.Family.TIMESTAMPTZ ? "+00" : "")
                    + era;
        }
        if (!moment.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            throw new BadCell(
                    "has a time of day, which a date does not hold", "remove it, or make the column a timestamp");
        }
        return date + era;
    }

    private String written(LocalTime time) {
        if (time.getNano() % (int) Math.pow(10, 9 - precision) != 0) {
            throw new BadCell("has a finer part of a second than " + type + " holds", "round it in the file");
        }
        return time.getSecond() == 0 && time.getNano() == 0 ? time + ":00" : time.toString();
    }
}
