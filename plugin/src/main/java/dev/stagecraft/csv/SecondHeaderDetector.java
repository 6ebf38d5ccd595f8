package dev.stagecraft.csv;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Detects a header among a file's rows, in any spelling and column order, as in concatenated files. */
final class SecondHeaderDetector {
    private final Heading heading;
    private final ColumnMatcher matcher;
    private final boolean isSingleColumn;
    private final int[] sortedTitleHashes;

    SecondHeaderDetector(CsvFile file, Heading heading) {
        this.heading = heading;
        matcher = new ColumnMatcher(file.columns());
        isSingleColumn = heading.known() == 1;
        sortedTitleHashes = file.columns().stream()
                .mapToInt(column -> hashTitle(column.name()))
                .sorted()
                .toArray();
    }

    /** Whether all of the cells name distinct columns; after a blank line, whether most do. */
    boolean isHeader(@Nullable String[] cells, boolean followsBlankLine) {
        if (!followsBlankLine && !startsWithTitle(cells)) {
            return false;
        }
        List<String> titles = Arrays.stream(cells)
                .filter(cell -> !Records.isBlank(cell))
                .map(cell -> String.valueOf(cell).replace("\uFEFF", ""))
                .toList();
        if (titles.size() == 1) {
            return isSingleColumn && heading.titles().contains(titles.getFirst());
        }
        long columnCount = titles.stream()
                .map(matcher::findColumn)
                .flatMap(Optional::stream)
                .distinct()
                .count();
        return columnCount > 1 && (followsBlankLine ? columnCount > titles.size() / 2 : columnCount == titles.size());
    }

    String getHint() {
        return "keep one header, with all rows below it in its columns"
                + (isSingleColumn ? "; if this line is a value, change the letter case of the header" : "");
    }

    /** A filter that allocates nothing, since it runs for every row. It may give false positives. */
    private boolean startsWithTitle(@Nullable String[] cells) {
        for (String cell : cells) {
            if (cell != null && !Records.isBlank(cell)) {
                return Arrays.binarySearch(sortedTitleHashes, hashTitle(cell)) >= 0;
            }
        }
        return false;
    }

    /** Hashes letters and digits in lower case. */
    private static int hashTitle(String title) {
        int hash = 0;
        for (int i = 0; i < title.length(); i++) {
            char character = title.charAt(i);
            if (Character.isLetterOrDigit(character)) {
                hash = 31 * hash + Character.toLowerCase(character);
            }
        }
        return hash;
    }
}
