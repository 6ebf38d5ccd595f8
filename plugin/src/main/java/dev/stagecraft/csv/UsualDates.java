package dev.stagecraft.csv;

import static dev.stagecraft.csv.Moment.number;

import java.time.LocalDate;
import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the dates of a column that has no {@code date_format}, in the forms that people use. */
record UsualDates(Habit<Boolean> dayFirst) {
    static final String SETTING = "write it as 2025-12-31, or set the dataset's `date_format`, such as dd/MM/yyyy";
    private static final String YEAR = "(?<year>\\d{4})";
    private static final String DAY = "(?<day>\\d\\d?)(?:st|nd|rd|th)?";
    private static final String MONTH_NAME = "(?<month>[a-z]{3,9})\\.?";
    static final Pattern YEAR_FIRST = date(YEAR + "[-/.](?<month>\\d\\d?)[-/.](?<day>\\d\\d?)");
    private static final Pattern YEAR_LAST = date("(?<!\\d)(?<first>\\d\\d?)[-/.](?<second>\\d\\d?)[-/.]" + YEAR);
    private static final List<Pattern> UNAMBIGUOUS = List.of(
            YEAR_FIRST,
            date(YEAR + "(?<month>\\d\\d)(?<day>\\d\\d)"),
            date(DAY + "\\.?[-/ ]?" + MONTH_NAME + ",?[-/ ]?" + YEAR),
            date(MONTH_NAME + "[-/ ]" + DAY + ",?[-/ ]" + YEAR));

    private static Pattern date(String shape) {
        return Pattern.compile(
                "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?" + shape + "(?!\\d)", Pattern.CASE_INSENSITIVE);
    }

    /** Whether the day is first, for a cell with a date that can be read in one order only. */
    static Optional<Boolean> orderShown(String text) {
        return YEAR_LAST
                .matcher(text)
                .results()
                .flatMap(date -> orderShown(number(date, "first"), number(date, "second")).stream())
                .findFirst();
    }

    private static Optional<Boolean> orderShown(int first, int second) {
        return (first > 12) == (second > 12) ? Optional.empty() : Optional.of(first > 12);
    }

    Moment read(String text) {
        Matcher date = YEAR_LAST.matcher(text);
        if (date.lookingAt()) {
            int first = number(date, "first");
            int second = number(date, "second");
            boolean swapped = first == second || isDayFirst(orderShown(first, second));
            return Moment.at(
                    LocalDate.of(number(date, "year"), swapped ? second : first, swapped ? first : second),
                    text.substring(date.end()));
        }
        for (Pattern shape : UNAMBIGUOUS) {
            if (date.usePattern(shape).lookingAt()) {
                return Moment.at(
                        LocalDate.of(number(date, "year"), month(date.group("month")), number(date, "day")),
                        text.substring(date.end()));
            }
        }
        throw new BadCell("is not a date with a day, a month and a year of four digits", SETTING);
    }

    private boolean isDayFirst(Optional<Boolean> shown) {
        if (shown.isPresent() && !dayFirst.agrees(shown.get())) {
            throw new BadCell("has its day and month in another order than the dates above it", SETTING);
        }
        return dayFirst.settled()
                .orElseThrow(() -> new BadCell(
                        "may have its day or its month first, and nothing in the column says which", SETTING));
    }

    private static int month(String text) {
        return Character.isDigit(text.charAt(0))
                ? Integer.parseInt(text)
                : Stream.of(Month.values())
                        .filter(month -> month.name().startsWith(text.toUpperCase(Locale.ROOT)))
                        .findFirst()
                        .orElseThrow(() -> new BadCell("has no English name of a month", SETTING))
                        .getValue();
    }
}
