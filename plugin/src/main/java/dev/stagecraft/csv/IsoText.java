package dev.stagecraft.csv;

import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;

/** Dates and timestamps as programs write them, which need neither a pattern nor a parser. */
final class IsoText {
    private static final String SHAPE = "0000-00-00 00:00:00.000000";
    private static final int DATE = 10;
    private static final int SECONDS = 19;

    private IsoText() {}

    static boolean isDate(String text) {
        return text.length() == DATE && hasShape(text, 0, SHAPE) && startsWithADay(text);
    }

    /** Whether it is a date and a time, with at most so many decimals, which are six or fewer. */
    static boolean isTimestamp(String text, int decimals) {
        int fraction = text.length() - SECONDS - 1;
        return (fraction == -1 || (fraction > 0 && fraction <= decimals))
                && hasShape(text, 0, SHAPE)
                && startsWithADay(text)
                && pair(text, 11) < 24
                && pair(text, 14) < 60
                && pair(text, 17) < 60;
    }

    /** Where a closing Z, or an offset such as +01 or -03:30, starts; the text's length if there is none. */
    static int zoneStart(String text) {
        int length = text.length();
        if (text.endsWith("Z")) {
            return length - 1;
        }
        int start = length - (length > SECONDS && text.charAt(length - 3) == ':' ? 6 : 3);
        boolean signed = start >= SECONDS && (text.charAt(start) == '+' || text.charAt(start) == '-');
        return signed && hasShape(text, start + 1, "00:00") ? start : length;
    }

    /** The value of a text for which {@link #isTimestamp} holds. */
    static LocalDateTime timestamp(String text) {
        int nanos = text.length() == SECONDS ? 0 : Integer.parseInt(text + "00000000", SECONDS + 1, SECONDS + 10, 10);
        return LocalDateTime.of(
                year(text), pair(text, 5), pair(text, 8), pair(text, 11), pair(text, 14), pair(text, 17), nanos);
    }

    private static boolean hasShape(String text, int start, String shape) {
        for (int i = start; i < text.length(); i++) {
            char wanted = shape.charAt(i - start);
            char next = text.charAt(i);
            if (wanted == '0' ? next < '0' || next > '9' : next != wanted && !(wanted == ' ' && next == 'T')) {
                return false;
            }
        }
        return true;
    }

    private static boolean startsWithADay(String text) {
        int year = year(text);
        int month = pair(text, 5);
        int day = pair(text, 8);
        return year > 0
                && month > 0
                && month <= 12
                && day > 0
                && day <= Month.of(month).length(Year.isLeap(year));
    }

    private static int year(String text) {
        return pair(text, 0) * 100 + pair(text, 2);
    }

    private static int pair(String text, int at) {
        return (text.charAt(at) - '0') * 10 + text.charAt(at + 1) - '0';
    }
}
