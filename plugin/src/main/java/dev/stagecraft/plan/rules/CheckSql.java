package dev.stagecraft.plan.rules;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.model.Artefact;
import dev.stagecraft.model.Check;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Condition;
import dev.stagecraft.model.Literal;
import dev.stagecraft.model.Range;
import dev.stagecraft.plan.rules.RulePlan.Kind;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.sql.SqlType.Family;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The SQL of a check that reads one entity's rows alone. */
final class CheckSql {
    private static final Pattern ONE_CHARACTER = Pattern.compile("[\\w -]|\\\\d|\\[[\\w -]++]");

    /** An anchored row of single characters, one of them repeated four times or more. */
    private static final Pattern FIXED_WIDTH =
            Pattern.compile("\\^(?<head>(?:%1$s){1,50})\\{(?<count>[4-9]|[1-9]\\d)}(?<tail>(?:%1$s){0,50})\\$"
                    .formatted(ONE_CHARACTER));

    private CheckSql() {}

    static RuleSql of(Check check, Artefact staging) {
        return switch (check) {
            case Check.NotNull test -> new RuleSql(Kind.ROW, null, nullTest(test));
            case Check.Aggregate test ->
                new RuleSql(Kind.MEASURE, present(test.column()), figure(test), buildAggregatePassSql(test));
            case Check.InSet test -> buildValueRule(test, buildInSetFailureSql(test));
            case Check.Matches test -> buildValueRule(test, mismatch(test));
            case Check.Length test ->
                buildValueRule(test, Bounds.OUTSIDE.of("length(" + text(test.column()) + ")", test.range()));
            case Check.Between test -> buildValueRule(test, buildOutOfRangeSql(test));
            case Check.Unique test -> new RuleSql(Kind.UNIQUE, kept(test.columns(), test.skip()), identity(test));
            case Check.Pair test ->
                new RuleSql(Kind.ROW, kept(List.of(test.left(), test.right()), test.skip()), badPair(test));
            case Check.Holds test -> new RuleSql(Kind.ROW, null, broken(test));
            case Check.RowCount test -> measure("count(*)", Bounds.WITHIN.of("observed", test.range()));
            case Check.ColumnCount test ->
                measure(String.valueOf(staging.columns().size()), Bounds.WITHIN.of("observed", test.range()));
            case Check.Shape test -> measure(Sql.literal(test.observed()) + "::text", String.valueOf(test.holds()));
            // With no table to read, the server says that the column does not exist, whatever its name.
            case Check.Absent test -> new RuleSql(Kind.QUERY, null, "select " + Sql.name(test.column()));
            case Check.Query test -> new RuleSql(Kind.QUERY, null, test.sql());
            case Check.References _, Check.Family _ ->
                throw new IllegalArgumentException("check reads another entity: " + check);
        };
    }

    private static RuleSql measure(String figure, String passes) {
        return new RuleSql(Kind.MEASURE, null, figure, passes);
    }

    private static String nullTest(Check.NotNull test) {
        if (test.negated()) {
            return test.column().sql() + " is not null";
        }
        return test.column().nullable() ? test.column().sql() + " is null" : "false";
    }

    private static RuleSql buildValueRule(Check.OfColumn check, String failureCondition) {
        return new RuleSql(Kind.ROW, present(check.column()), failureCondition);
    }

    private static String buildInSetFailureSql(Check.InSet test) {
        String values = test.values().stream().map(Literal::sql).collect(joining(", ", "(", ")"));
        return test.values().isEmpty()
                ? String.valueOf(!test.negated())
                : comparable(test.column()) + (test.negated() ? " in " : " not in ") + values;
    }

    private static String buildOutOfRangeSql(Check.Between test) {
        String outside = Bounds.OUTSIDE.of(ordered(test.column()), test.range());
        return admitsNan(test.range()) && canBeNan(test.column())
                ? outside + " or " + buildIsNanSql(test.column().sql(), test.column())
                : outside;
    }

    private static String buildAggregatePassSql(Check.Aggregate test) {
        String within = Bounds.WITHIN.of("observed", test.range());
        return admitsNan(test.range()) && canBeNan(test.column()) && test.statistic() != Check.Statistic.DISTINCT_COUNT
                ? within + " and not " + buildIsNanSql("observed", test.column())
                : within;
    }

    /** PostgreSQL sorts NaN above every number, so only an upper bound rejects it by itself. */
    private static boolean admitsNan(Range range) {
        return range.min() != null && range.max() == null;
    }

    private static boolean canBeNan(Column column) {
        return Set.of(Family.DECIMAL, Family.FLOAT, Family.OTHER)
                .contains(column.type().family());
    }

    /** The test of a value of the column's type. For a user's type, {@code coalesce} yields a domain's base type. */
    private static String buildIsNanSql(String value, Column column) {
        return column.type().family() == Family.OTHER
                ? "(pg_typeof(coalesce(%1$s, null)) = any ('{numeric,real,float8}'::regtype[]) and %1$s::text = 'NaN')"
                        .formatted(value)
                : value + " = 'NaN'";
    }

    /** Makes an order statistic NaN if any value is, as the sum and the mean already are. */
    private static String propagateNan(String statistic, Column column) {
        String max = "max(" + column.sql() + ")";
        return canBeNan(column)
                ? "case when %s then %s else %s end".formatted(buildIsNanSql(max, column), max, statistic)
                : statistic;
    }

    /** PostgreSQL builds a state for each step of a repeat count, on every row; a loop and a length take half the time. */
    private static String mismatch(Check.Matches test) {
        String value = text(test.column());
        Matcher fixed = FIXED_WIDTH.matcher(test.pattern());
        if (!test.like() && !test.negated() && test.column().type().name().matches("text|varchar") && fixed.matches()) {
            long width = ONE_CHARACTER
                            .matcher(fixed.group("head") + fixed.group("tail"))
                            .results()
                            .count()
                    - 1
                    + Integer.parseInt(fixed.group("count"));
            return "(%1$s !~ %2$s or length(%1$s) <> %3$s)"
                    .formatted(value, Sql.literal("^" + fixed.group("head") + "+" + fixed.group("tail") + "$"), width);
        }
        String operator = test.like() ? (test.negated() ? "like" : "not like") : (test.negated() ? "~" : "!~");
        return value + " " + operator + " " + Sql.literal(test.pattern());
    }

    /** Where a row with a null is evaluated, its id sets it apart from every other. */
    private static String identity(Check.Unique test) {
        String values = test.columns().stream().map(CheckSql::comparable).collect(joining(", "));
        String anyNull = nullTests(test.columns(), " is null", " or ");
        return test.skip() == Check.Skip.ANY_NULL || anyNull == null
                ? values
                : values + ", case when " + anyNull + " then dq_row_id end";
    }

    private static String badPair(Check.Pair test) {
        if (test.operator().equals("=")) {
            return "(" + comparable(test.left()) + " = " + comparable(test.right()) + ") is not true";
        }
        String notGreater = "(" + ordered(test.left()) + " " + test.operator() + " "
                + test.right().sql() + ") is false";
        return canBeNan(test.left())
                ? notGreater + " or " + buildIsNanSql(test.left().sql(), test.left()) + " and "
                        + test.right().sql() + " is not null"
                : notGreater;
    }

    /** An unknown result passes only where a null among the columns explains it. */
    private static String broken(Check.Holds test) {
        Condition condition = test.condition();
        if (test.verbatim()) {
            return "(" + condition.sql() + ") is false";
        }
        String anyNull = nullTests(condition.reads(), " is null", " or ");
        return anyNull == null
                ? "(" + condition.sql() + ") is not true"
                : "not coalesce(" + condition.sql() + ", " + anyNull + ")";
    }

    private static String figure(Check.Aggregate test) {
        Column column = test.column();
        String median = "percentile_cont(0.5) within group (order by " + column.sql() + ")";
        String distinct = "count(distinct " + comparable(column) + ")";
        return switch (test.statistic()) {
            case MEAN -> "avg(" + column.sql() + ")::float8";
            case STDEV -> "stddev_samp(" + column.sql() + ")::float8";
            case SUM -> "sum(" + column.sql() + ")";
            case MIN -> propagateNan("min(" + ordered(column) + ")", column);
            case MAX -> "max(" + ordered(column) + ")";
            // The cast drops the binary noise that would put the median of 0.1 and 0.2 above 0.15.
            case MEDIAN ->
                propagateNan(column.type().family() == Family.DECIMAL ? median + "::numeric" : median, column);
            case DISTINCT_COUNT -> test.needsValue() ? "nullif(" + distinct + ", 0)" : distinct;
        };
    }

    private static @Nullable String present(Column column) {
        return kept(List.of(column), Check.Skip.ANY_NULL);
    }

    private static @Nullable String kept(List<Column> columns, Check.Skip skip) {
        return switch (skip) {
            case ANY_NULL -> nullTests(columns, " is not null", " and ");
            case ALL_NULL ->
                columns.stream().allMatch(Column::nullable) ? nullTests(columns, " is not null", " or ") : null;
            case NONE -> null;
        };
    }

    /** A test of each column that can hold a null; null if none can. */
    private static @Nullable String nullTests(List<Column> columns, String test, String joint) {
        String tests = columns.stream()
                .filter(Column::nullable)
                .map(column -> column.sql() + test)
                .collect(joining(joint));
        return tests.isEmpty() ? null : tests;
    }

    private static String text(Column column) {
        // The cast also drops the spaces that pad a char(n).
        boolean plain =
                column.type().family() == Family.TEXT && column.type().name().matches("text|varchar");
        return plain ? column.sql() : column.sql() + "::text";
    }

    private static String comparable(Column column) {
        return column.type().isOrdered() ? column.sql() : column.sql() + "::text";
    }

    /** Text is ordered by code point, so that no server's locale changes a result. */
    private static String ordered(Column column) {
        return column.type().family() == Family.TEXT ? column.sql() + " collate \"C\"" : column.sql();
    }
}
