package dev.stagecraft.plan.publish;

import dev.stagecraft.model.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What one statement of a write function does to one store.
 *
 * @param closes whether it closes the missing rows
 * @param writes whether it inserts the new rows and updates the changed ones
 * @param suffix ends the names of its subqueries; empty if it has its statement to itself
 */
public record Step(TargetPlan target, boolean closes, boolean writes, String suffix) {
    /** The statements that write these targets, each as its steps. Children are closed before their parents change. */
    public static List<List<Step>> statements(List<TargetPlan> targets) {
        List<Step> steps = new ArrayList<>();
        targets.stream().filter(TargetPlan::child).forEach(child -> steps.add(0, new Step(child, true, false, "")));
        for (TargetPlan target : targets) {
            boolean closes = target.feed().own();
            // A trigger sees one row at a time, and a new row may take a unique value from one that goes.
            boolean apart = closes && byTrigger(target);
            if (apart) {
                steps.add(new Step(target, true, false, ""));
            }
            steps.add(new Step(target, closes && !apart, true, ""));
        }
        return shareStatement(targets)
                ? List.of(IntStream.range(0, steps.size())
                        .mapToObj(i -> steps.get(i).numbered(i + 1))
                        .toList())
                : steps.stream().map(List::of).toList();
    }

    /** A foreign key between existing tables then sees only the outcome, so a child can move to a parent that comes. */
    private static boolean shareStatement(List<TargetPlan> targets) {
        List<TargetPlan> existing =
                targets.stream().filter(target -> !target.store().generated()).toList();
        return existing.stream().anyMatch(TargetPlan::child)
                && existing.stream().noneMatch(target -> target.store().history())
                && existing.stream()
                                .flatMap(target ->
                                        Stream.ofNullable(target.store().getTimeZone()))
                                .distinct()
                                .count()
                        <= 1;
    }

    private static boolean byTrigger(TargetPlan target) {
        return target.store().entity().store() instanceof Store.Existing existing && existing.triggers();
    }

    private Step numbered(int number) {
        return new Step(target, closes, writes, "_" + number);
    }

    /** Whether the table's own trigger or rule keeps its versions. */
    public boolean byTrigger() {
        return byTrigger(target);
    }

    /** Whether it adds versions to an existing table. They take over whatever columns that has, so the SQL is dynamic. */
    public boolean dynamic() {
        return writes && !target.store().generated() && target.store().history();
    }

    public Run run() {
        return dynamic() ? Run.PARAMETER : Run.NAMED;
    }

    /** Whether it updates any row. */
    public boolean updates() {
        return dynamic() || (writes && !target.compared().isEmpty());
    }
}
