package dev.stagecraft.plan.rules;

import dev.stagecraft.model.Literal;
import dev.stagecraft.model.Range;
import java.util.StringJoiner;
import java.util.function.Function;

/** One way to spell a range: as the SQL for a value within it, as that for one outside it, or in English. */
record Bounds(
        Function<Literal, String> value,
        String equal,
        String between,
        String atLeast,
        String above,
        String atMost,
        String below,
        String joint,
        String any) {
    static final Bounds WITHIN =
            new Bounds(Literal::sql, "= ", "between ", ">= ", "> ", "<= ", "< ", " and ", "observed is not null");
    static final Bounds OUTSIDE =
            new Bounds(Literal::sql, "<> ", "not between ", "< ", "<= ", "> ", ">= ", " or ", "false");
    static final Bounds ENGLISH = new Bounds(
            Literal::text, "", "between ", "at least ", "above ", "at most ", "below ", " and ", "any value");

    /** The subject stands before each comparison; in English it is empty. */
    String of(String subject, Range range) {
        String start = subject.isEmpty() ? "" : subject + " ";
        Literal min = range.min();
        Literal max = range.max();
        if (min != null && max != null && !range.strictMin() && !range.strictMax()) {
            return start + (min.equals(max) ? equal : between + value.apply(min) + " and ") + value.apply(max);
        }
        StringJoiner tests = new StringJoiner(joint).setEmptyValue(any);
        if (min != null) {
            tests.add(start + (range.strictMin() ? above : atLeast) + value.apply(min));
        }
        if (max != null) {
            tests.add(start + (range.strictMax() ? below : atMost) + value.apply(max));
        }
        return tests.toString();
    }
}
