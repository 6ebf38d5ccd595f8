package dev.stagecraft.plan.rules;

import org.jspecify.annotations.Nullable;

/**
 * One row of {@code dq_validation_rules_tbl}: a rule as the SQL fragments that the registry's validator runs.
 *
 * <p>In the fragments, {@code $1} is the run (a {@code dq_run_type}), {@code {batch}} the rule's source and
 * {@code {tenant}} the target tenant. Fragments other than queries name the source's columns with no alias.
 *
 * @param column the column that the rule's status rolls up to, if it is about one
 * @param severity {@code critical}, {@code warning} or {@code info}
 * @param uncertain the most failures that still pass: a count, or a share of the evaluated rows such as {@code 1%}
 * @param failed the most failures that are still uncertain, likewise
 * @param source the rows that the rule reads; null for the dataset's staged rows
 * @param applies the condition that picks the evaluated rows; null for all
 * @param sql see {@link Kind}
 * @param passes for {@link Kind#MEASURE}: a condition on {@code observed}; unknown fails
 */
public record RulePlan(
        String name,
        @Nullable String column,
        String description,
        @Nullable String note,
        String severity,
        boolean enabled,
        int tier,
        String uncertain,
        String failed,
        Kind kind,
        @Nullable String source,
        @Nullable String applies,
        String sql,
        @Nullable String passes) {

    /** What a rule's {@code sql} is. */
    public enum Kind {
        /** A condition that is true for a failing row. All of these share one scan; {@code false} costs nothing. */
        ROW,
        /** A list of expressions. Every evaluated row whose values repeat fails; nulls are equal to each other. */
        UNIQUE,
        /**
         * An expression over the evaluated rows as a whole, such as {@code avg(amount)}. It fails the dataset unless
         * {@code passes} holds.
         */
        MEASURE,
        /** A query for the {@code dq_row_id} of each failing row. Its {@code {batch}} holds the evaluated rows only. */
        ROWS,
        /** As {@link #ROWS}, and run again until no further row of the tier turns invalid. */
        SPREADING,
        /**
         * As {@link #SPREADING}, but the query gives a second column: a row of the dataset that the first one needs. A
         * row fails if that is null or invalid, and a chain of any length is followed in one pass.
         */
        CHAIN,
        /** The author's query: as {@link #ROWS} if it returns {@code dq_row_id}, else its rows fail the dataset. */
        QUERY
    }
}
