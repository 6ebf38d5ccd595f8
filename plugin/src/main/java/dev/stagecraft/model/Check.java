package dev.stagecraft.model;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a rule tests. Rules in YAML and expectations in suites both come down to these. Columns are staged ones. */
public sealed interface Check {

    /** The tier that it runs in unless the rule names one. */
    default int tier() {
        return 0;
    }

    /** Which rows a test of several columns leaves out. */
    enum Skip {
        ANY_NULL,
        ALL_NULL,
        NONE
    }

    /** A test of one column. */
    sealed interface OfColumn extends Check {
        Column column();
    }

    /** The column has a value or, negated, has none. */
    record NotNull(Column column, boolean negated) implements OfColumn {}

    /** The value is in a list, which may be a named enumeration. */
    record InSet(
            Column column, List<Literal> values, @Nullable String enumeration, boolean negated) implements OfColumn {}

    /** The value matches a PostgreSQL regular expression or, with {@code like}, a LIKE pattern. */
    record Matches(Column column, String pattern, boolean like, boolean negated) implements OfColumn {}

    /** The value is in range. */
    record Between(Column column, Range range) implements OfColumn {}

    /** The number of characters is in range. */
    record Length(Column column, Range range) implements OfColumn {}

    /**
     * A figure over the column's values is in range.
     *
     * @param needsValue whether it fails where there is no value, even if the figure is then zero
     */
    record Aggregate(Column column, Statistic statistic, Range range, boolean needsValue) implements OfColumn {}

    /** The figures that {@link Aggregate} knows. */
    enum Statistic {
        MEAN,
        SUM,
        MIN,
        MAX,
        MEDIAN,
        STDEV,
        DISTINCT_COUNT;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** No two rows agree in these columns. A null agrees with nothing. */
    record Unique(List<Column> columns, Skip skip) implements Check {}

    /** Two columns compare by {@code =}, {@code >} or {@code >=}. */
    record Pair(Column left, String operator, Column right, Skip skip) implements Check {}

    /**
     * A condition holds.
     *
     * @param verbatim whether it is SQL that was passed through, so that every unknown result passes
     */
    record Holds(Condition condition, boolean verbatim) implements Check {}

    /** The number of rows is in range. */
    record RowCount(Range range) implements Check {}

    /** The number of staged columns is in range. */
    record ColumnCount(Range range) implements Check {}

    /**
     * A claim about the staging shape, which the model settles.
     *
     * @param observed what the model says instead, or in support
     */
    record Shape(String claim, String observed, boolean holds) implements Check {}

    /** A suite's test of a column that is not staged. It cannot run. */
    record Absent(String column) implements Check {}

    /** The query returns no row. */
    record Query(String sql) implements Check {}

    /** The columns' values are those of a row elsewhere. */
    record References(Reference reference) implements Check {
        @Override
        public int tier() {
            return 1;
        }
    }

    /**
     * A test of the related staged rows of another entity.
     *
     * @param match the own staged column for each staged column of the other entity
     */
    record Family(Relation relation, EntityId entity, Map<String, String> match) implements Check {
        @Override
        public int tier() {
            return switch (relation) {
                case HAS_CHILDREN -> 1;
                case CHILDREN_VALID -> 2;
                case PARENT_VALID -> 3;
            };
        }
    }

    /** What {@link Family} asks of the related rows. */
    enum Relation {
        HAS_CHILDREN,
        CHILDREN_VALID,
        PARENT_VALID
    }
}
