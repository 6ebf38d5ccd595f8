package dev.stagecraft.plan.scenario;

import java.util.Locale;

/** What a step asks of the database, which may have a reason to deny it. */
enum Need {
    /** Room for the sample rows, and their parents. */
    PUBLISH,
    /** No other rows that {@code replace_all} would close. */
    REPLACE,
    /** The changed sample row gives another stored row. */
    CHANGE;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
