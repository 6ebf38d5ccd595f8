package dev.stagecraft.expression;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Finds what PostgreSQL would refuse in a regular expression, in one pass and with no server. */
public final class Regex extends PatternScanner {
    static final int MAX_REPEAT = 255;

    private static final Pattern OPTIONS = Pattern.compile("(?:\\*\\*\\*:)?(?:\\(\\?([bceimnpqstwx]++)\\))?");
    private static final Pattern GROUP = Pattern.compile("\\((?:\\?(?::|<?[=!]))?");
    private static final Pattern COMMENT = Pattern.compile("\\(\\?#[^)]*+\\)?");
    private static final Pattern SPACING = Pattern.compile("\\s++|#[^\\n]*+");
    private static final Pattern BRACE = Pattern.compile("\\{\\d");
    private static final Pattern ANCHOR = Pattern.compile("[|^$]|\\\\[AZmMyY]|\\[\\[:[<>]:]]");
    private static final Pattern BACK = Pattern.compile("\\\\([1-9]\\d{0,8})");
    private static final Pattern CLASS = Pattern.compile("\\\\[dswDSW]|\\[=.+?=]"
            + "|\\[:(?:alnum|alpha|ascii|blank|cntrl|digit|graph|lower|print|punct|space|upper|word|xdigit):]");
    private static final Pattern NAMED = Pattern.compile("\\[\\.(.|[\\w-]++)\\.]");
    private static final Pattern UNKNOWN_CLASS = Pattern.compile("\\[[:.=]");
    private static final Pattern CODE =
            Pattern.compile("\\\\(?:u\\p{XDigit}{4}|U0\\p{XDigit}{7}|x0*\\p{XDigit}{1,7}(?!\\p{XDigit}))");
    private static final Pattern OCTAL = Pattern.compile("\\\\(0[0-7]{0,2}|[1-7](?=\\d)[0-7]{0,2})");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(c.|[abBefnrtv]|[^a-zA-Z0-9])", Pattern.DOTALL);
    private static final Pattern RANGE = Pattern.compile("-(?!])");

    private record Group(int offset, int number, boolean look) {}

    private final Deque<Group> open = new ArrayDeque<>();
    private final BitSet closed = new BitSet();
    private int groups;
    private int looks;
    private int start;

    private Regex(String pattern) {
        super(pattern);
    }

    /** Throws a {@link Fault} if the pattern would not compile. */
    public static void check(String pattern) {
        Regex regex = new Regex(pattern);
        String options = regex.take(OPTIONS).map(found -> found.group(1)).orElse("");
        // These switch to literal text or to an older syntax.
        if (!pattern.startsWith("***=") && !options.matches(".*[qbe].*")) {
            regex.scan(options.contains("x"));
        }
    }

    private void scan(boolean spaced) {
        boolean repeatable = false;
        while (at < pattern.length()) {
            start = at;
            if (take(COMMENT).isEmpty() && !(spaced && take(SPACING).isPresent())) {
                repeatable = piece(repeatable);
            }
        }
        if (!open.isEmpty()) {
            throw new Fault(open.getFirst().offset(), 1, "the pattern's '(' is not closed", "for the sign, write \\(");
        }
    }

    /** Reads the next piece, and says whether a repeat may follow it. */
    private boolean piece(boolean repeatable) {
        Optional<MatchResult> repeat = take(REPEAT);
        if (repeat.isPresent()) {
            repeat(repeat.get(), repeatable);
            return false;
        }
        if (take(BRACE).isPresent()) {
            throw fault("the pattern's count is not closed", "write {2}, {2,} or {2,5}; for the sign, write \\{");
        }
        if (take(ANCHOR).isPresent() || take(GROUP).map(this::opened).isPresent()) {
            return false;
        }
        if (pattern.charAt(at) == ')') {
            return close();
        }
        if (pattern.charAt(at) == '[') {
            bracket();
        } else if (!backReference() && take(CLASS).isEmpty()) {
            character();
        }
        return true;
    }

    private void repeat(MatchResult repeat, boolean repeatable) {
        if (!repeatable) {
            throw fault(
                    "the pattern has nothing to repeat at '" + repeat.group() + "'",
                    "for the sign itself, put a backslash before it; PostgreSQL has no possessive repeats");
        }
        int min = repeat.group(1) == null ? 0 : Integer.parseInt(repeat.group(1));
        int max = repeat.group(2) == null || repeat.group(2).isEmpty() ? min : Integer.parseInt(repeat.group(2));
        if (min > max || max > MAX_REPEAT) {
            throw fault(
                    "the pattern's count " + repeat.group() + " is not valid",
                    "counts go up, and at most to " + MAX_REPEAT + "; a 'length' rule has no such limit");
        }
    }

    private Group opened(MatchResult sign) {
        if (sign.group().equals("(") && pattern.startsWith("?", at)) {
            at++;
            throw fault(
                    "PostgreSQL's patterns have no group of this kind",
                    "use (...), (?:...) or a lookaround; options such as (?i) go at the very start");
        }
        Group group = new Group(
                start,
                sign.group().equals("(") && looks == 0 ? ++groups : 0,
                sign.group().matches(".*[=!]"));
        looks += group.look() ? 1 : 0;
        open.push(group);
        return group;
    }

    private boolean close() {
        at++;
        if (open.isEmpty()) {
            throw fault("the pattern's ')' closes nothing", "for the sign, write \\)");
        }
        Group group = open.pop();
        closed.set(group.number());
        looks -= group.look() ? 1 : 0;
        return !group.look();
    }

    private boolean backReference() {
        int number = take(BACK).map(found -> Integer.parseInt(found.group(1))).orElse(0);
        if (number == 0 || (number > 9 && number > groups)) {
            at = start;
            return false;
        }
        if (!closed.get(number) || looks > 0) {
            throw fault(
                    "the pattern refers to group " + number + ", which it cannot see here",
                    "refer to an earlier group");
        }
        return true;
    }

    private void bracket() {
        int opening = at;
        at += pattern.startsWith("[^", at) ? 2 : 1;
        int first = at;
        while (at == first || !pattern.startsWith("]", at)) {
            start = at;
            if (at > first && take(RANGE).isPresent() && at < pattern.length()) {
                throw fault("the pattern's '-' has no character to start from", "put it last in the brackets");
            }
            int from = member(opening);
            if (from >= 0 && take(RANGE).isPresent() && member(opening) < from) {
                throw fault("the pattern's range is not valid", "put the lower character first, or a plain '-' last");
            }
        }
        at++;
    }

    /** The code of the next character inside brackets; negative for a class of them. */
    private int member(int opening) {
        if (at >= pattern.length()) {
            throw new Fault(opening, 1, "the pattern's '[' is not closed", "for the sign, write \\[");
        }
        if (take(CLASS).isPresent()) {
            return -1;
        }
        Optional<MatchResult> named = take(NAMED);
        if (named.isEmpty() && take(UNKNOWN_CLASS).isPresent()) {
            throw fault("the pattern's character class is unknown", "write one such as [[:alpha:]]");
        }
        return named.map(found -> found.group(1).codePointAt(0)).orElseGet(this::character);
    }

    private int character() {
        if (pattern.charAt(at) != '\\') {
            int code = pattern.codePointAt(at);
            at += Character.charCount(code);
            return code;
        }
        return take(CODE)
                .map(found -> Integer.parseInt(found.group().substring(2), 16))
                .or(() -> take(OCTAL).map(found -> Integer.parseInt(found.group(1), 8)))
                .or(() -> take(ESCAPE).map(found -> escaped(found.group(1))))
                .orElseThrow(() -> {
                    start = at;
                    at = Math.min(at + 2, pattern.length());
                    return fault(
                            "PostgreSQL's patterns have no escape " + pattern.substring(start, at) + " here",
                            "use \\d, \\s, \\w or a class such as [[:alpha:]]; for a backslash, write two");
                });
    }

    private static int escaped(String text) {
        int known = "abBefnrtv".indexOf(text.charAt(0));
        if (known >= 0) {
            return "\007\b\\\033\f\n\r\t\013".charAt(known);
        }
        return text.startsWith("c") ? text.codePointAt(1) & 31 : text.codePointAt(0);
    }

    private Fault fault(String message, String hint) {
        return new Fault(start, at - start, message, hint);
    }
}
