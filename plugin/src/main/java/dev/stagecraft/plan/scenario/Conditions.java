package dev.stagecraft.plan.scenario;

import dev.stagecraft.expression.Clause;
import dev.stagecraft.expression.Clause.Operand;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Works out what an SQL condition asks of a row. The result is empty for one that is not of a simple form.
 *
 * @param columns gives the sample column that a name in a condition stands for
 */
record Conditions(Function<String, Optional<String>> columns) {
    private static final List<String> TRIMS = List.of("trim", "btrim");
    private static final List<String> LENGTHS = List.of("length", "char_length", "character_length", "octet_length");

    /** Of alternatives, it takes the first that is simple, and one that asks for a null only if there is no other. */
    Optional<List<Demand>> of(Clause condition) {
        if (condition.alternatives().size() > 1) {
            return condition.alternatives().stream()
                    .flatMap(alternative -> of(alternative).stream())
                    .min(Comparator.comparing(demands -> demands.stream()
                            .anyMatch(demand -> demand instanceof Demand.Present present && present.negated())));
        }
        List<Clause> parts = condition.conjuncts();
        return parts.size() > 1
                ? all(parts.stream().map(this::of).toList())
                : condition.test().flatMap(this::of);
    }

    private static Optional<List<Demand>> all(List<Optional<List<Demand>>> parts) {
        return parts.stream().allMatch(Optional::isPresent)
                ? Optional.of(parts.stream()
                        .flatMap(part -> part.orElseThrow().stream())
                        .toList())
                : Optional.empty();
    }

    private Optional<List<Demand>> of(Clause.Test test) {
        if (test.operator().equals("between") && test.others().size() == 2) {
            return all(List.of(
                    of(new Clause.Test(test.subject(), ">=", test.others().subList(0, 1))),
                    of(new Clause.Test(test.subject(), "<=", test.others().subList(1, 2)))));
        }
        return column(test.subject()).flatMap(column -> demand(column, test)).map(List::of);
    }

    private Optional<Demand> demand(String column, Clause.Test test) {
        String operator = test.operator();
        List<String> values = test.others().stream().map(Operand::text).toList();
        if (values.size() == 1 && List.of("=", "<>", "!=", "<", "<=", ">", ">=").contains(operator)) {
            return compared(
                    column, untrimmed(test.subject()), operator, test.others().get(0));
        } else if (!untrimmed(test.subject()).isEmpty()
                || !test.others().stream().allMatch(Conditions::isValue)) {
            return Optional.empty();
        }
        return switch (operator) {
            case "", "not" -> Optional.of(Demands.compared(column, "=", String.valueOf(operator.isEmpty())));
            case "is" -> values.stream().findFirst().map(truth -> Demands.compared(column, "=", truth));
            case "is null", "is not null" -> Optional.of(new Demand.Present(column, operator.equals("is null")));
            case "in", "not in" -> Optional.of(Demands.listed(column, values, operator.equals("not in")));
            case "~", "~*", "!~", "!~*", "like", "ilike", "not like", "not ilike" ->
                values.stream().findFirst().flatMap(pattern -> Demands.matched(column, operator, pattern));
            default -> Optional.empty();
        };
    }

    private Optional<Demand> compared(String column, List<String> functions, String operator, Operand other) {
        if (!functions.isEmpty()) {
            boolean measured = functions.size() == 1 && LENGTHS.contains(functions.get(0)) && isValue(other);
            return measured ? Optional.of(Demands.length(column, operator, other.text())) : Optional.empty();
        } else if (isValue(other)) {
            return Optional.of(Demands.compared(column, operator, other.text()));
        } else if (other.functions().isEmpty()) {
            return column(other).map(right -> new Demand.Ordered(column, Demands.order(operator), right));
        }
        // A column that a function leaves as it is, as in code = upper(code).
        boolean upper = untrimmed(other).equals(List.of("upper"));
        boolean lower = List.of("lower").containsAll(untrimmed(other));
        return (upper || lower) && operator.equals("=") && column(other).equals(Optional.of(column))
                ? Demands.matched(column, "~", upper ? "^[A-Z0-9_]+$" : "^[a-z0-9_]+$")
                : Optional.empty();
    }

    private static boolean isValue(Operand operand) {
        return operand.constant() && operand.functions().isEmpty();
    }

    /** No sample has blanks at its ends. */
    private static List<String> untrimmed(Operand operand) {
        return operand.functions().stream()
                .filter(name -> !TRIMS.contains(name))
                .toList();
    }

    private Optional<String> column(Operand operand) {
        return operand.constant() || operand.alias().equals("params")
                ? Optional.empty()
                : columns.apply(operand.text());
    }
}
