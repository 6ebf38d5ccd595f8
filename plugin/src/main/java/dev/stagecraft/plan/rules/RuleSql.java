package dev.stagecraft.plan.rules;

import dev.stagecraft.plan.rules.RulePlan.Kind;
import org.jspecify.annotations.Nullable;

/** The parts of a {@link RulePlan} that follow from its check alone. */
public record RuleSql(
        Kind kind,
        @Nullable String applies,
        String sql,
        @Nullable String passes) {
    public RuleSql(Kind kind, @Nullable String applies, String sql) {
        this(kind, applies, sql, null);
    }
}
