package dev.stagecraft.plan.scenario;

import dev.stagecraft.expression.Clause;
import dev.stagecraft.model.Check;
import dev.stagecraft.model.Literal;
import dev.stagecraft.model.Range;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Works out what simple rules ask of a row. The result is empty for those that are not simple. */
final class Demands {
    private static final int LONGEST_PATTERN = 2000;
    private static final Pattern NOT_JAVAS = Pattern.compile("\\\\[bBmMyY]|&&");
    private static final Pattern NAMED_SET = Pattern.compile("\\[:(\\w)(\\w+):]");

    /** Gives the sample column that a name in a rule stands for. */
    private final Function<String, Optional<String>> columns;

    Demands(Function<String, Optional<String>> columns) {
        this.columns = columns;
    }

    Optional<List<Demand>> of(Check check) {
        if (check instanceof Check.Holds holds) {
            return new Conditions(columns).of(Clause.of(holds.condition().written()));
        }
        if (check instanceof Check.Pair pair) {
            return columns.apply(pair.left().name())
                    .flatMap(left -> columns.apply(pair.right().name())
                            .map(right -> List.of(new Demand.Ordered(left, order(pair.operator()), right))));
        }
        return check instanceof Check.OfColumn one
                ? columns.apply(one.column().name()).flatMap(column -> of(one, column))
                : Optional.empty();
    }

    private static Optional<List<Demand>> of(Check.OfColumn check, String column) {
        if (check instanceof Check.NotNull notNull) {
            return Optional.of(List.of(new Demand.Present(column, notNull.negated())));
        }
        if (check instanceof Check.InSet set) {
            return Optional.of(List.of(
                    listed(column, set.values().stream().map(Literal::text).toList(), set.negated())));
        }
        if (check instanceof Check.Matches matches) {
            return matched(column, matches.pattern(), matches.like(), 0, matches.negated())
                    .map(List::of);
        }
        if (check instanceof Check.Between between) {
            return Optional.of(bounds(between.range(), (operator, bound) -> compared(column, operator, bound)));
        }
        return check instanceof Check.Length length
                ? Optional.of(bounds(length.range(), (operator, bound) -> length(column, operator, bound)))
                : Optional.empty();
    }

    private static List<Demand> bounds(Range range, BiFunction<String, String, Demand> demand) {
        return Stream.concat(
                        Stream.ofNullable(range.min())
                                .map(min -> demand.apply(range.strictMin() ? ">" : ">=", min.text())),
                        Stream.ofNullable(range.max())
                                .map(max -> demand.apply(range.strictMax() ? "<" : "<=", max.text())))
                .toList();
    }

    static IntPredicate order(String operator) {
        String signs = operator.equals("!=") ? "<>" : operator;
        return sign -> signs.contains(sign < 0 ? "<" : sign > 0 ? ">" : "=");
    }

    static Demand compared(String column, String operator, String bound) {
        return new Demand.OfValue(
                column, text -> order(operator).test(TypeSamples.compare(text, bound)), () -> TypeSamples.near(bound));
    }

    static Demand length(String column, String operator, String bound) {
        return new Demand.OfValue(
                column,
                text -> order(operator)
                        .test(TypeSamples.compare(String.valueOf(text.codePointCount(0, text.length())), bound)),
                () -> TypeSamples.near(bound)
                        .filter(length -> length.matches("[1-9]\\d{0,2}"))
                        .flatMap(length -> IntStream.rangeClosed(1, 8)
                                .mapToObj(n -> TypeSamples.text(
                                        "x".repeat(Integer.parseInt(length)), n, Integer.parseInt(length)))));
    }

    static Demand listed(String column, List<String> values, boolean negated) {
        return new Demand.OfValue(
                column,
                text -> values.stream().anyMatch(value -> TypeSamples.compare(value, text) == 0) != negated,
                () -> values.stream().limit(100));
    }

    static Optional<Demand> matched(String column, String operator, String pattern) {
        int flags = operator.endsWith("*") || operator.endsWith("ilike") ? Pattern.CASE_INSENSITIVE : 0;
        return matched(column, pattern, operator.endsWith("like"), flags, operator.matches("(!|not).*"));
    }

    private static Optional<Demand> matched(String column, String pattern, boolean like, int flags, boolean negated) {
        String regex = like
                ? "^"
                        + pattern.replaceAll("[.*+?^$|(){}\\[\\]]", "\\\\$0")
                                .replaceAll("(?<!\\\\)_", ".")
                                .replaceAll("(?<!\\\\)%", ".*")
                        + "$"
                : pattern;
        return compile(regex, flags)
                .map(compiled -> new Demand.OfValue(
                        column, text -> compiled.matcher(text).find() != negated, () -> PatternSample.of(compiled)));
    }

    /** A PostgreSQL pattern in Java's dialect; empty if it uses what the two read differently. */
    static Optional<Pattern> compile(String regex, int flags) {
        if (regex.length() > LONGEST_PATTERN || NOT_JAVAS.matcher(regex).find()) {
            return Optional.empty();
        }
        String translated = NAMED_SET
                .matcher(regex.replace("[:xdigit:]", "0-9A-Fa-f"))
                .replaceAll(set -> "\\\\p{" + set.group(1).toUpperCase(Locale.ROOT) + set.group(2) + "}");
        try {
            return Optional.of(Pattern.compile(translated, flags));
        } catch (PatternSyntaxException e) {
            return Optional.empty();
        }
    }
}
