package dev.stagecraft.plan.scenario;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Something that a check or a rule asks of a sample row. As in SQL, a null passes. */
sealed interface Demand {
    List<String> columns();

    /** Whether the row is known to meet it. The row has all of its columns. */
    boolean holds(Map<String, Cell> row);

    /** Values worth trying next, given the row so far. */
    Stream<String> hints(Map<String, Cell> row);

    /** Whether a row breaks none of these on the columns that it has so far. */
    static boolean met(List<Demand> demands, Map<String, Cell> row) {
        return demands.stream().allMatch(demand -> !row.keySet().containsAll(demand.columns()) || demand.holds(row));
    }

    /** A test of one value. */
    record OfValue(String column, Predicate<String> test, Supplier<Stream<String>> tries) implements Demand {
        @Override
        public List<String> columns() {
            return List.of(column);
        }

        @Override
        public boolean holds(Map<String, Cell> row) {
            Cell cell = requireNonNull(row.get(column));
            return cell.isNull() || (cell.text() != null && test.test(cell.text()));
        }

        @Override
        public Stream<String> hints(Map<String, Cell> row) {
            return tries.get();
        }
    }

    /** The column has a value or, negated, has none. */
    record Present(String column, boolean negated) implements Demand {
        @Override
        public List<String> columns() {
            return List.of(column);
        }

        @Override
        public boolean holds(Map<String, Cell> row) {
            return Cell.NULL.equals(row.get(column)) == negated;
        }

        @Override
        public Stream<String> hints(Map<String, Cell> row) {
            return Stream.empty();
        }
    }

    /** Two columns are in an order, which is tested on the sign of their comparison. */
    record Ordered(String left, IntPredicate order, String right) implements Demand {
        @Override
        public List<String> columns() {
            return List.of(left, right);
        }

        @Override
        public boolean holds(Map<String, Cell> row) {
            Cell one = requireNonNull(row.get(left));
            Cell other = requireNonNull(row.get(right));
            return (one.text() != null && other.text() != null)
                    ? order.test(TypeSamples.compare(one.text(), other.text()))
                    : (one.isNull() || other.isNull());
        }

        @Override
        public Stream<String> hints(Map<String, Cell> row) {
            return columns().stream()
                    .flatMap(column -> Stream.ofNullable(
                            row.getOrDefault(column, Cell.NULL).text()))
                    .flatMap(TypeSamples::near);
        }
    }
}
