package dev.stagecraft.resolve.suite;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.diagnostic.Spelling;
import dev.stagecraft.model.Check;
import dev.stagecraft.resolve.field.Field;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The expectations that a suite can hold, each with the arguments that decide its result. */
public enum ExpectationType {
    COLUMN_VALUES_TO_NOT_BE_NULL("column mostly"),
    COLUMN_VALUES_TO_BE_NULL("column mostly"),
    COLUMN_VALUES_TO_BE_UNIQUE("column mostly"),
    COLUMN_VALUES_TO_BE_IN_SET("column value_set mostly"),
    COLUMN_VALUES_TO_NOT_BE_IN_SET("column value_set mostly"),
    COLUMN_VALUES_TO_MATCH_REGEX("column regex mostly"),
    COLUMN_VALUES_TO_NOT_MATCH_REGEX("column regex mostly"),
    COLUMN_VALUES_TO_MATCH_LIKE_PATTERN("column like_pattern mostly"),
    COLUMN_VALUES_TO_NOT_MATCH_LIKE_PATTERN("column like_pattern mostly"),
    COLUMN_VALUES_TO_BE_BETWEEN("column mostly" + Keys.BOUNDS),
    COLUMN_VALUE_LENGTHS_TO_BE_BETWEEN("column mostly" + Keys.BOUNDS),
    COLUMN_VALUE_LENGTHS_TO_EQUAL("column value mostly"),
    COLUMN_PAIR_VALUES_TO_BE_EQUAL("column_A column_B ignore_row_if mostly"),
    COLUMN_PAIR_VALUES_A_TO_BE_GREATER_THAN_B("column_A column_B or_equal ignore_row_if mostly"),
    COMPOUND_COLUMNS_TO_BE_UNIQUE("column_list ignore_row_if mostly"),
    COLUMN_MEAN_TO_BE_BETWEEN(Check.Statistic.MEAN),
    COLUMN_SUM_TO_BE_BETWEEN(Check.Statistic.SUM),
    COLUMN_MIN_TO_BE_BETWEEN(Check.Statistic.MIN),
    COLUMN_MAX_TO_BE_BETWEEN(Check.Statistic.MAX),
    COLUMN_MEDIAN_TO_BE_BETWEEN(Check.Statistic.MEDIAN),
    COLUMN_STDEV_TO_BE_BETWEEN(Check.Statistic.STDEV),
    COLUMN_UNIQUE_VALUE_COUNT_TO_BE_BETWEEN(Check.Statistic.DISTINCT_COUNT),
    TABLE_ROW_COUNT_TO_BE_BETWEEN(Keys.BOUNDS),
    TABLE_ROW_COUNT_TO_EQUAL("value"),
    TABLE_COLUMN_COUNT_TO_BE_BETWEEN(Keys.BOUNDS),
    TABLE_COLUMN_COUNT_TO_EQUAL("value"),
    COLUMN_TO_EXIST("column column_index"),
    COLUMN_VALUES_TO_BE_OF_TYPE("column type_ mostly"),
    UNEXPECTED_ROWS_EXPECTATION("unexpected_rows_query query");

    /** The values of {@code ignore_row_if}, in the order of {@link Check.Skip}. */
    public static final List<String> SKIPS_OF_PAIR =
            List.of("either_value_is_missing", "both_values_are_missing", "neither");

    public static final List<String> SKIPS_OF_LIST = List.of("any_value_is_missing", "all_values_are_missing", "never");

    private final String keys;
    private final Check.@Nullable Statistic statistic;

    ExpectationType(String keys) {
        this.keys = keys;
        this.statistic = null;
    }

    ExpectationType(Check.Statistic statistic) {
        this.keys = "column" + Keys.BOUNDS;
        this.statistic = statistic;
    }

    /** The expectation that bounds a figure. */
    public static ExpectationType of(Check.Statistic statistic) {
        return Stream.of(values())
                .filter(type -> type.statistic == statistic)
                .findFirst()
                .orElseThrow();
    }

    /** Takes the name of its Python class too. */
    static Optional<ExpectationType> named(Field field) {
        return field.text()
                .flatMap(name -> Stream.of(values())
                        .filter(type -> type.toString().replace("_", "").equalsIgnoreCase(name.replace("_", "")))
                        .findFirst()
                        .or(() -> field.refuse(
                                "the expectation '" + name + "' is not supported",
                                "write it as a 'check' or 'query' rule in the model; "
                                        + Spelling.hint(
                                                name,
                                                Stream.of(values())
                                                        .map(String::valueOf)
                                                        .toList()))));
    }

    public List<String> keys() {
        return List.of((keys + " row_condition").strip().split(" "));
    }

    Check.Statistic statistic() {
        return requireNonNull(statistic);
    }

    String shortName() {
        return name().toLowerCase(Locale.ROOT)
                .replaceAll(
                        "^(column_pair_values|column_values?|column|compound_columns|table)_(to_)?|_expectation$", "");
    }

    @Override
    public String toString() {
        return (this == UNEXPECTED_ROWS_EXPECTATION ? "" : "expect_") + name().toLowerCase(Locale.ROOT);
    }

    private static final class Keys {
        static final String BOUNDS = " min_value max_value strict_min strict_max";
    }
}
