package dev.stagecraft.report.rules;

import static dev.stagecraft.resolve.suite.ExpectationType.COLUMN_PAIR_VALUES_A_TO_BE_GREATER_THAN_B;
import static dev.stagecraft.resolve.suite.ExpectationType.COLUMN_PAIR_VALUES_TO_BE_EQUAL;
import static dev.stagecraft.resolve.suite.ExpectationType.COLUMN_VALUES_TO_BE_BETWEEN;
import static dev.stagecraft.resolve.suite.ExpectationType.COLUMN_VALUES_TO_BE_IN_SET;
import static dev.stagecraft.resolve.suite.ExpectationType.COLUMN_VALUES_TO_BE_NULL;
import static dev.stagecraft.resolve.suite.ExpectationType.COLUMN_VALUES_TO_BE_UNIQUE;
import static dev.stagecraft.resolve.suite.ExpectationType.COLUMN_VALUES_TO_MATCH_LIKE_PATTERN;
import static dev.stagecraft.resolve.suite.ExpectationType.COLUMN_VALUES_TO_MATCH_REGEX;
import static dev.stagecraft.resolve.suite.ExpectationType.COLUMN_VALUES_TO_NOT_BE_IN_SET;
import static dev.stagecraft.resolve.suite.ExpectationType.COLUMN_VALUES_TO_NOT_BE_NULL;
import static dev.stagecraft.resolve.suite.ExpectationType.COLUMN_VALUES_TO_NOT_MATCH_LIKE_PATTERN;
import static dev.stagecraft.resolve.suite.ExpectationType.COLUMN_VALUES_TO_NOT_MATCH_REGEX;
import static dev.stagecraft.resolve.suite.ExpectationType.COLUMN_VALUE_LENGTHS_TO_BE_BETWEEN;
import static dev.stagecraft.resolve.suite.ExpectationType.COMPOUND_COLUMNS_TO_BE_UNIQUE;
import static dev.stagecraft.resolve.suite.ExpectationType.TABLE_COLUMN_COUNT_TO_BE_BETWEEN;
import static dev.stagecraft.resolve.suite.ExpectationType.TABLE_ROW_COUNT_TO_BE_BETWEEN;
import static dev.stagecraft.resolve.suite.ExpectationType.UNEXPECTED_ROWS_EXPECTATION;

import dev.stagecraft.expression.Dialects;
import dev.stagecraft.expression.SqlText;
import dev.stagecraft.model.Check;
import dev.stagecraft.model.Check.Skip;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Condition;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Literal;
import dev.stagecraft.model.Range;
import dev.stagecraft.model.Rule;
import dev.stagecraft.plan.rules.AuthorRules;
import dev.stagecraft.plan.rules.RulePlan;
import dev.stagecraft.resolve.suite.ExpectationType;
import dev.stagecraft.sql.SqlType;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A rule as Great Expectations has it. */
record Expectation(ExpectationType type, Map<String, Object> kwargs) {
    private Expectation(ExpectationType type) {
        this(type, new LinkedHashMap<>());
    }

    private Expectation with(String key, @Nullable Object value) {
        if (value != null) {
            kwargs.put(key, value);
        }
        return this;
    }

    private Expectation with(Range range, Function<Literal, Object> value) {
        return with("min_value", range.min() == null ? null : value.apply(range.min()))
                .with("max_value", range.max() == null ? null : value.apply(range.max()))
                .with("strict_min", range.strictMin() ? true : null)
                .with("strict_max", range.strictMax() ? true : null);
    }

    /** Empty if none can hold the rule's SQL, its {@code when} and its tolerance together. */
    static Optional<Expectation> of(Entity entity, Rule rule) {
        return matching(rule).or(() -> asQuery(entity, rule));
    }

    /** The expectation that was made for this kind of rule, if there is one and it can hold the rule's {@code when}. */
    private static Optional<Expectation> matching(Rule rule) {
        Optional<Expectation> expectation = Optional.ofNullable(of(rule.check()))
                .map(found -> found.with(
                        "mostly",
                        rule.failed().isZero() || !found.type().keys().contains("mostly")
                                ? null
                                : BigDecimal.ONE
                                        .subtract(rule.failed().amount().movePointLeft(2))
                                        .stripTrailingZeros()));
        Condition when = rule.when();
        return when == null
                ? expectation
                : expectation.flatMap(found -> RowFilter.of(when.sql())
                        .map(filter -> found.with("row_condition", filter)
                                .with("condition_parser", filter instanceof String ? "great_expectations" : null)));
    }

    /** Any rule on single rows can be a query, but a query has no tolerance, and no braces but those of its batch. */
    private static Optional<Expectation> asQuery(Entity entity, Rule rule) {
        RulePlan plan = AuthorRules.of(entity, rule);
        String applies = plan.applies() == null ? "" : SqlText.conjunct(plan.applies()) + " and ";
        String sql = rule.check() instanceof Check.Query query && applies.isEmpty()
                ? query.sql()
                : plan.kind() == RulePlan.Kind.ROW
                        ? "select * from {batch} where " + applies + SqlText.conjunct(plan.sql())
                        : "";
        return sql.isEmpty()
                        || !rule.failed().isZero()
                        || sql.replace("{batch}", "").matches("(?s).*[{}].*")
                ? Optional.empty()
                : Optional.of(new Expectation(UNEXPECTED_ROWS_EXPECTATION).with("unexpected_rows_query", sql));
    }

    private static @Nullable Expectation of(Check check) {
        return switch (check) {
            case Check.OfColumn test -> ofColumn(test);
            case Check.Unique test ->
                test.columns().size() == 1
                        ? on(test.columns().get(0), COLUMN_VALUES_TO_BE_UNIQUE)
                        : new Expectation(COMPOUND_COLUMNS_TO_BE_UNIQUE)
                                .with("column_list", Column.names(test.columns()))
                                .with("ignore_row_if", word(test.skip(), ExpectationType.SKIPS_OF_LIST));
            case Check.Pair test ->
                new Expectation(
                                test.operator().equals("=")
                                        ? COLUMN_PAIR_VALUES_TO_BE_EQUAL
                                        : COLUMN_PAIR_VALUES_A_TO_BE_GREATER_THAN_B)
                        .with("column_A", test.left().name())
                        .with("column_B", test.right().name())
                        .with("or_equal", test.operator().equals(">=") ? true : null)
                        .with("ignore_row_if", word(test.skip(), ExpectationType.SKIPS_OF_PAIR));
            case Check.RowCount test ->
                new Expectation(TABLE_ROW_COUNT_TO_BE_BETWEEN).with(test.range(), Expectation::number);
            case Check.ColumnCount test ->
                new Expectation(TABLE_COLUMN_COUNT_TO_BE_BETWEEN).with(test.range(), Expectation::number);
            case Check.Holds _, Check.Shape _, Check.Absent _, Check.Query _, Check.References _, Check.Family _ ->
                null;
        };
    }

    private static @Nullable Expectation ofColumn(Check.OfColumn check) {
        Column column = check.column();
        Function<Literal, Object> value = literal -> value(literal, column.type());
        return switch (check) {
            case Check.NotNull test ->
                on(column, test.negated() ? COLUMN_VALUES_TO_BE_NULL : COLUMN_VALUES_TO_NOT_BE_NULL);
            case Check.InSet test ->
                on(column, test.negated() ? COLUMN_VALUES_TO_NOT_BE_IN_SET : COLUMN_VALUES_TO_BE_IN_SET)
                        .with("value_set", test.values().stream().map(value).toList());
            case Check.Matches test
            when test.like() ->
                on(
                                column,
                                test.negated()
                                        ? COLUMN_VALUES_TO_NOT_MATCH_LIKE_PATTERN
                                        : COLUMN_VALUES_TO_MATCH_LIKE_PATTERN)
                        .with("like_pattern", test.pattern());
            case Check.Matches test ->
                Dialects.toPython(test.pattern())
                        .map(regex -> on(
                                        column,
                                        test.negated()
                                                ? COLUMN_VALUES_TO_NOT_MATCH_REGEX
                                                : COLUMN_VALUES_TO_MATCH_REGEX)
                                .with("regex", regex))
                        .orElse(null);
            case Check.Between test -> on(column, COLUMN_VALUES_TO_BE_BETWEEN).with(test.range(), value);
            case Check.Length test ->
                on(column, COLUMN_VALUE_LENGTHS_TO_BE_BETWEEN).with(test.range(), Expectation::number);
            case Check.Aggregate test -> {
                boolean ownType = test.statistic() == Check.Statistic.MIN || test.statistic() == Check.Statistic.MAX;
                yield on(column, ExpectationType.of(test.statistic()))
                        .with(test.range(), ownType ? value : Expectation::number);
            }
        };
    }

    private static Expectation on(Column column, ExpectationType type) {
        return new Expectation(type).with("column", column.name());
    }

    private static String word(Skip skip, List<String> words) {
        return words.get(List.of(Skip.values()).indexOf(skip));
    }

    private static Object value(Literal literal, SqlType type) {
        return switch (type.family()) {
            case INTEGER, DECIMAL, FLOAT -> number(literal);
            case BOOLEAN -> Boolean.valueOf(literal.text());
            case TIMESTAMPTZ -> literal.sql().replace("'", "");
            default -> literal.text();
        };
    }

    private static Object number(Literal literal) {
        return literal.text().matches("-?[\\d.]+(E[-+]?\\d+)?") ? new BigDecimal(literal.text()) : literal.text();
    }
}
