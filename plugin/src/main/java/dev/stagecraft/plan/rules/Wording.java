package dev.stagecraft.plan.rules;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.model.Check;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Literal;
import dev.stagecraft.model.Range;
import dev.stagecraft.model.Reference;
import dev.stagecraft.model.Rule;
import java.util.List;
import java.util.Map;

/** Says in plain English what a rule asks. */
final class Wording {
    private static final int MOST_LISTED = 12;

    private Wording() {}

    static String of(Rule rule) {
        return of(rule.check())
                + (rule.when() == null ? "" : ", where " + rule.when().written());
    }

    private static String of(Check check) {
        return switch (check) {
            case Check.OfColumn test -> ofColumn(test);
            case Check.Unique test ->
                test.columns().size() == 1
                        ? test.columns().get(0).name() + " is unique"
                        : list(Column.names(test.columns())) + " are unique together";
            case Check.Pair test -> {
                String relation = Map.of("=", " equals ", ">", " is greater than ")
                        .getOrDefault(test.operator(), " is at least ");
                yield test.left().name() + relation + test.right().name();
            }
            case Check.Holds test -> test.condition().written();
            case Check.RowCount test -> "the number of rows is " + of(test.range());
            case Check.ColumnCount test -> "the number of columns is " + of(test.range());
            case Check.Shape test -> test.claim();
            case Check.Absent test -> "a suite's test of " + test.column() + ", which is not a staged column";
            case Check.References test -> of(test.reference());
            case Check.Family test ->
                switch (test.relation()) {
                    case HAS_CHILDREN -> "it has at least one " + test.entity().name();
                    case CHILDREN_VALID -> "every " + test.entity().name() + " that belongs to it is valid";
                    case PARENT_VALID -> "the " + test.entity().name() + " that it belongs to is valid";
                };
            case Check.Query _ -> "the query returns no row";
        };
    }

    private static String ofColumn(Check.OfColumn check) {
        String column = check.column().name();
        return switch (check) {
            case Check.NotNull test -> column + (test.negated() ? " has no value" : " has a value");
            case Check.InSet test -> {
                String values = test.enumeration() != null
                        ? "the " + test.enumeration()
                        : list(test.values().stream().map(Literal::text).toList());
                yield column + (test.negated() ? " is none of " : " is one of ") + values;
            }
            case Check.Matches test -> column + (test.negated() ? " does not match " : " matches ") + test.pattern();
            case Check.Between test -> column + " is " + of(test.range());
            case Check.Length test -> "the length of " + column + " is " + of(test.range());
            case Check.Aggregate test -> {
                String figure = switch (test.statistic()) {
                    case MEAN, SUM, MEDIAN -> test.statistic().toString();
                    case MIN -> "least value";
                    case MAX -> "greatest value";
                    case STDEV -> "standard deviation";
                    case DISTINCT_COUNT -> "number of distinct values";
                };
                yield "the " + figure + " of " + column + " is " + of(test.range());
            }
        };
    }

    private static String of(Reference reference) {
        String parent = reference.parent() instanceof Reference.OfTable table
                ? table.table().toString()
                : reference.entity().orElseThrow().name();
        return list(reference.columns()) + (reference.columns().size() == 1 ? " is" : " are") + " found in " + parent
                + " (" + list(reference.to()) + ")";
    }

    private static String of(Range range) {
        return Bounds.ENGLISH.of("", range);
    }

    private static String list(List<String> items) {
        String more = items.size() > MOST_LISTED ? " and " + (items.size() - MOST_LISTED) + " more" : "";
        return items.isEmpty()
                ? "an empty list"
                : items.stream().limit(MOST_LISTED).collect(joining(", ", "", more));
    }
}
