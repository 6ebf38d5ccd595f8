package dev.stagecraft.plan.publish;

/** How SQL names the validation run that it serves. It prints in the form that takes a field, as in {@code ($1).mode}. */
public enum Run {
    /** In generated functions. */
    NAMED("dq_run", "dq_run"),
    /** In rules and other dynamic SQL. */
    PARAMETER("$1", "($1)");

    private final String whole;
    private final String qualifier;

    Run(String whole, String qualifier) {
        this.whole = whole;
        this.qualifier = qualifier;
    }

    /** As a function's argument. */
    public String whole() {
        return whole;
    }

    /** SQL for the ids of the staged rows that are not written: the invalid ones, and those that a dependency excludes. */
    public String buildOmittedRowsSql() {
        return qualifier + ".invalid || " + qualifier + ".excluded_rows";
    }

    @Override
    public String toString() {
        return qualifier;
    }
}
