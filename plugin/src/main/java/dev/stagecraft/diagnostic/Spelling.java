package dev.stagecraft.diagnostic;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Hints for misspelt names. */
public final class Spelling {
    private static final int MOST_LISTED = 24;

    private Spelling() {}

    /** Names the known word nearest to this one, or else lists the known words. */
    public static String hint(String word, Collection<String> known) {
        return nearest(word, known)
                .map(nearest -> "did you mean '" + nearest + "'?")
                .orElseGet(() -> list(known));
    }

    /** The known word that this one is a slip of the keyboard away from, if there is one. */
    public static Optional<String> nearest(String word, Collection<String> known) {
        return nearest(word, known, 5);
    }

    /** The same for a word that may well be right as it is, and so must come closer to count as a slip. */
    public static Optional<String> veryNear(String word, Collection<String> known) {
        return nearest(word, known, 9);
    }

    private static Optional<String> nearest(String word, Collection<String> known, int longWord) {
        String typed = word.toLowerCase(Locale.ROOT);
        LevenshteinDistance near = new LevenshteinDistance(2);
        Function<String, Integer> distance = other -> near.apply(typed, other.toLowerCase(Locale.ROOT));
        return known.stream()
                .filter(other -> switch (distance.apply(other)) {
                    case 0, 1 -> true;
                    // Two edits turn a short word into another word, unless they only swap its letters.
                    case 2 ->
                        word.length() >= longWord
                                || Arrays.equals(
                                        typed.chars().sorted().toArray(),
                                        other.chars().sorted().toArray());
                    default -> false;
                })
                .min(Comparator.comparing(distance));
    }

    private static String list(Collection<String> known) {
        return known.isEmpty()
                ? "none is declared"
                : known.stream()
                        .limit(MOST_LISTED)
                        .collect(joining(", ", "expected one of: ", known.size() > MOST_LISTED ? ", ..." : ""));
    }
}
