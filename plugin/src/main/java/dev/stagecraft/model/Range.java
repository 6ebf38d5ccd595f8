package dev.stagecraft.model;

import org.jspecify.annotations.Nullable;

/** Bounds, either of which may be absent. A strict bound is itself outside. */
public record Range(@Nullable Literal min, @Nullable Literal max, boolean strictMin, boolean strictMax) {

    public static Range exactly(Literal value) {
        return new Range(value, value, false, false);
    }
}
