package dev.stagecraft.plan.scenario;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.model.Rule;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a test stages, by {@code staged.name}, with its parameters by {@code params.name}.
 *
 * @param rows by number: 1, and where the model has room 2 with another key, {@link #CHANGED} and {@link #BROKEN}
 * @param changeIsSure whether the changed row is known to change the stored row
 * @param sameScope whether replacing the first row's scope reaches the second row
 * @param switchedOff the author's rules that the rows are not known to meet
 * @param brokenRule the rule that the broken row breaks
 */
record Samples(
        Map<Integer, Map<String, Cell>> rows,
        boolean changeIsSure,
        boolean sameScope,
        List<Rule> switchedOff,
        @Nullable Rule brokenRule) {
    /** The first row, with another value. */
    static final int CHANGED = 3;

    /** The first row, with a value that breaks a rule. */
    static final int BROKEN = 4;

    static Samples of(Subject subject) {
        return new Sampler(subject).samples();
    }

    /** Whether the test leaves the rule on. */
    boolean meet(Rule rule) {
        return rule.enabled()
                && switchedOff.stream().noneMatch(off -> off.name().equals(rule.name()));
    }

    /** A row for each key, of which the first has the given number. */
    List<Integer> all(int first) {
        return rows.containsKey(2) ? List.of(first, 2) : List.of(first);
    }

    Map<String, Cell> first() {
        return requireNonNull(rows.get(1));
    }
}
