package dev.stagecraft.csv;

import dev.stagecraft.model.Dataset;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.regex.Matcher;

/** Reads dates by a dataset's {@code date_format}. */
final class DeclaredDates {
    /** From this year on, the common conventions for a two-digit year disagree on its century. */
    private static final int FIRST_AMBIGUOUS_YEAR = 2050;

    /** Whether dates that start with their year are read too: not if the declared ones give year, day, month. */
    final boolean takesIso;

    private final String pattern;
    private final boolean hasBaseYear;
    private final DateTimeFormatter formatter;

    DeclaredDates(String pattern) {
        this.pattern = pattern;
        takesIso = !pattern.matches("[yu]+[\\W\\d]*d.*");
        DateTimeFormatterBuilder builder =
                new DateTimeFormatterBuilder().parseCaseInsensitive().parseLenient();
        Matcher baseYear = Dataset.Format.BASE_YEAR.matcher(pattern);
        hasBaseYear = baseYear.find();
        if (hasBaseYear) {
            builder.appendPattern(pattern.substring(0, baseYear.start()))
                    .appendValueReduced(ChronoField.YEAR_OF_ERA, 2, 2, Integer.parseInt(baseYear.group(1)));
        }
        formatter = builder.appendPattern(pattern.substring(hasBaseYear ? baseYear.end() : 0))
                .parseDefaulting(ChronoField.ERA, 1)
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
    }

    Moment read(String text, UsualDates usual) {
        ParsePosition position = new ParsePosition(0);
        TemporalAccessor parsed;
        try {
            parsed = formatter.parse(text, position);
        } catch (DateTimeException e) {
            if (takesIso && UsualDates.YEAR_FIRST.matcher(text).lookingAt()) {
                return usual.read(text);
            }
            throw notAsDeclared();
        }
        LocalDate date = parsed.query(TemporalQueries.localDate());
        LocalTime time = parsed.query(TemporalQueries.localTime());
        String rest = text.substring(position.getIndex());
        if (date == null
                || (date.getYear() < 1000 && !text.contains(String.format(Locale.ROOT, "%04d", date.getYear())))
                || (time == null
                        ? parsed.isSupported(ChronoField.HOUR_OF_AMPM) || parsed.isSupported(ChronoField.MINUTE_OF_HOUR)
                        : !rest.isEmpty())) {
            throw notAsDeclared();
        }
        if (!hasBaseYear && date.getYear() >= FIRST_AMBIGUOUS_YEAR && !text.contains(String.valueOf(date.getYear()))) {
            throw new BadCell(
                    "has a two-digit year that may be " + (date.getYear() - 100) + " or " + date.getYear(),
                    "write all four digits, or give the earliest year in the dataset's `date_format`, as in "
                            + pattern.replaceFirst("yy|uu", "yy{1950}"));
        }
        return time == null
                ? Moment.at(date, rest)
                : new Moment(date.atTime(time), parsed.query(TemporalQueries.zone()));
    }

    private BadCell notAsDeclared() {
        return new BadCell(
                "is not a date as `date_format: " + pattern + "` describes it",
                "mend the cell or the dataset's setting");
    }
}
