package dev.stagecraft.model;

import dev.stagecraft.diagnostic.Position;
import java.math.BigDecimal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A validation rule that the model's author wrote.
 *
 * @param when picks the rows that it applies to; null for all
 * @param uncertain the most failures that still pass
 * @param failed the most failures that are still uncertain
 * @param allTenants whether its SQL is meant to read every tenant's rows
 */
public record Rule(
        String name,
        Check check,
        @Nullable String description,
        @Nullable String note,
        Severity severity,
        boolean enabled,
        @Nullable Condition when,
        Threshold uncertain,
        Threshold failed,
        int tier,
        boolean allTenants,
        Position position) {

    /** Only a critical rule makes a row invalid. */
    public enum Severity {
        CRITICAL,
        WARNING,
        INFO;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A number of failures, or a percentage of the evaluated rows. */
    public record Threshold(BigDecimal amount, boolean percent) {
        public static final Threshold NONE = new Threshold(BigDecimal.ZERO, false);

        public boolean isZero() {
            return amount.signum() == 0;
        }

        @Override
        public String toString() {
            return amount.stripTrailingZeros().toPlainString() + (percent && !isZero() ? "%" : "");
        }
    }
}
