package dev.stagecraft.csv;

import dev.stagecraft.model.Column;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Matches a header's titles to columns: exactly, or else ignoring case and punctuation if that leaves one column. */
final class ColumnMatcher {
    private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{N}\\x00]+");

    private final Map<String, List<Column>> columnsByLetters;

    ColumnMatcher(List<Column> columns) {
        columnsByLetters = columns.stream().collect(Collectors.groupingBy(column -> normalizeTitle(column.name())));
    }

    Optional<Column> findColumn(String title) {
        String letters = normalizeTitle(title);
        List<Column> matches = columnsByLetters.getOrDefault(letters, List.of());
        return matches.size() == 1 && !letters.isEmpty()
                ? Optional.of(matches.getFirst())
                : Column.find(matches, Records.trim(title));
    }

    /** The title's letters and digits, in lower case. */
    private static String normalizeTitle(String title) {
        return PUNCTUATION
                .matcher(Normalizer.normalize(title, Normalizer.Form.NFKC))
                .replaceAll("")
                .toLowerCase(Locale.ROOT);
    }
}
