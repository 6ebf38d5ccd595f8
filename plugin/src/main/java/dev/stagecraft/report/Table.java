package dev.stagecraft.report;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Columns of text for the console. Those that hold only numbers are aligned to the right. */
public final class Table {
    private static final int WIDEST = 60;

    private final List<List<String>> rows = new ArrayList<>();
    private final BitSet holdsText = new BitSet();

    public Table(String... titles) {
        rows.add(List.of(titles));
    }

    /** Adds a row. Null is an empty cell. */
    public void row(@Nullable Object... cells) {
        List<String> row = new ArrayList<>();
        for (Object cell : cells) {
            if (cell != null && !(cell instanceof Long)) {
                holdsText.set(row.size());
            }
            row.add(cell instanceof Long number ? number(number) : oneLine(Objects.toString(cell, "")));
        }
        rows.add(row);
    }

    /** No lines at all, if there is no row. */
    public List<String> lines() {
        int[] widths = IntStream.range(0, rows.get(0).size())
                .map(i ->
                        rows.stream().mapToInt(row -> row.get(i).length()).max().orElseThrow())
                .toArray();
        return rows.size() == 1
                ? List.of()
                : rows.stream()
                        .map(row -> IntStream.range(0, widths.length)
                                .mapToObj(i -> holdsText.get(i)
                                        ? StringUtils.rightPad(row.get(i), widths[i])
                                        : StringUtils.leftPad(row.get(i), widths[i]))
                                .collect(joining("  ", "  ", ""))
                                .stripTrailing())
                        .toList();
    }

    /** Such as {@code 1 row} or {@code 1,200 rows}. */
    public static String count(long count, String noun) {
        return number(count) + " " + noun + (count == 1 ? "" : "s");
    }

    private static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** Staged text must neither break the table nor steer the terminal. */
    private static String oneLine(String text) {
        return StringUtils.abbreviate(text, WIDEST).replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ");
    }
}
