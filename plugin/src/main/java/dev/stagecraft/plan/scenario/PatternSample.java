package dev.stagecraft.plan.scenario;

import dev.stagecraft.expression.PatternScanner;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes a text that a simple regular expression is likely to match. Whoever asks checks that it does. */
final class PatternSample extends PatternScanner {
    private static final String ALPHABET =
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz1234567890_-.@/:+ #,;=()*!?$%&";
    private static final Pattern ATOM =
            Pattern.compile("\\[\\^?]?(?:\\\\p\\{\\w+}|\\\\.|[^]\\\\])*+]|\\\\.|.", Pattern.DOTALL);
    private static final Pattern GROUP_START = Pattern.compile("\\((?:\\?(?::|i(?=\\))))?");
    private static final Pattern ANCHOR = Pattern.compile("[$^]|\\\\[AZzb]");
    private static final Pattern SET = Pattern.compile("\\[.+|\\.|\\\\[dwsDWS]");
    private static final int LONGEST = 1000;
    private static final int VARIANTS = 8;

    /** How often to repeat what may be repeated, the likeliest first. */
    private static final List<Integer> STRETCHES = List.of(3, 1, 2, 0, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 20, 32);

    private final int variant;
    private final int stretch;

    private PatternSample(String pattern, int variant, int stretch) {
        super(pattern);
        this.variant = variant;
        this.stretch = stretch;
    }

    /** Several texts of several lengths. */
    static Stream<String> of(Pattern pattern) {
        return IntStream.range(0, STRETCHES.size() * VARIANTS)
                .mapToObj(i ->
                        new PatternSample(pattern.pattern(), i % VARIANTS, STRETCHES.get(i / VARIANTS)).alternatives());
    }

    private String alternatives() {
        List<StringBuilder> branches = new ArrayList<>(List.of(new StringBuilder()));
        while (at < pattern.length() && pattern.charAt(at) != ')') {
            if (pattern.charAt(at) == '|') {
                at++;
                branches.add(new StringBuilder());
            } else {
                String atom = atom();
                int times = times();
                branches.get(branches.size() - 1)
                        .append((long) atom.length() * times > LONGEST ? "" : atom.repeat(times));
            }
        }
        return branches.get(variant % branches.size()).toString();
    }

    private String atom() {
        if (take(GROUP_START).isPresent()) {
            String group = alternatives();
            at = Math.min(at + 1, pattern.length());
            return group;
        }
        String atom = take(ATOM).orElseThrow().group();
        if (ANCHOR.matcher(atom).matches()) {
            return "";
        }
        if (!SET.matcher(atom).matches()) {
            return atom.substring(atom.startsWith("\\") ? 1 : 0);
        }
        List<String> members = Demands.compile(atom, 0).stream()
                .flatMap(set -> set.matcher(ALPHABET).results())
                .limit(VARIANTS)
                .map(MatchResult::group)
                .toList();
        return members.isEmpty() ? "" : members.get(variant % members.size());
    }

    private int times() {
        return take(REPEAT)
                .map(found -> {
                    if (found.group(1) == null) {
                        return found.group().startsWith("?") ? Math.min(stretch, 1) : stretch;
                    }
                    int least = Integer.parseInt(found.group(1));
                    int most = found.group(2) == null
                            ? least
                            : found.group(2).isEmpty() ? stretch : Integer.parseInt(found.group(2));
                    return Math.max(least, Math.min(stretch, most));
                })
                .orElse(1);
    }
}
