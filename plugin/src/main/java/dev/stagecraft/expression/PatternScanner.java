package dev.stagecraft.expression;

import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a regular expression from left to right, piece by piece. */
public abstract class PatternScanner {
    /** A repeat. The groups are a count's least and its most, which is empty if it is open. */
    protected static final Pattern REPEAT = Pattern.compile("(?:[*+?]|\\{(\\d{1,9})(?:,(\\d{0,9}))?})\\??");

    protected final String pattern;
    protected int at;

    protected PatternScanner(String pattern) {
        this.pattern = pattern;
    }

    /** Moves past the piece, if it comes next. */
    protected final Optional<MatchResult> take(Pattern piece) {
        Matcher matcher = piece.matcher(pattern).region(at, pattern.length());
        if (!matcher.lookingAt()) {
            return Optional.empty();
        }
        at = matcher.end();
        return Optional.of(matcher);
    }
}
