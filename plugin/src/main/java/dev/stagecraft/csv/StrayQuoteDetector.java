package dev.stagecraft.csv;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Detects rows that two unrelated quotes, such as inch marks or ditto marks, have merged into one record. */
final class StrayQuoteDetector {
    private final boolean isQuoteDeclared;
    private final char separator;
    private final Predicate<List<String>> isRow;

    StrayQuoteDetector(CsvFile file, Heading heading) {
        isQuoteDeclared = file.format().quote() != null;
        separator = heading.separator();
        isRow = RowParser.createRowPredicate(file, heading);
    }

    /** Whether, with the quotes of its multiline cells read as text, a record's first line and most others are rows. */
    boolean mergesRows(@Nullable String[] cells) {
        if (isQuoteDeclared) {
            return false;
        }
        List<List<String>> lines = new ArrayList<>(List.of(new ArrayList<>()));
        for (String cell : cells) {
            if (cell == null || !StringUtils.containsAny(cell, '\n', '\r')) {
                lines.getLast().add(cell == null ? "" : cell);
            } else if (hasEscapedQuote(cell)) {
                return false;
            } else {
                ('"' + cell + '"').lines().forEach(line -> {
                    lines.getLast().addAll(splitLine(line));
                    lines.add(new ArrayList<>());
                });
                lines.removeLast();
            }
        }
        if (!isRow.test(lines.removeFirst())) {
            return false;
        }
        lines.removeIf(line -> line.stream().allMatch(Records::isBlank));
        return lines.stream().filter(isRow).count() > lines.size() / 2;
    }

    /** A doubled quote within text shows that the writer quotes on purpose. One that is a whole cell may be empty text. */
    private boolean hasEscapedQuote(String cell) {
        return cell.indexOf('"') >= 0
                && cell.lines()
                        .flatMap(line -> splitLine(line).stream())
                        .anyMatch(text -> text.length() > 1 && text.indexOf('"') >= 0);
    }

    private List<String> splitLine(String line) {
        return List.of(StringUtils.splitPreserveAllTokens(line, separator));
    }
}
