package dev.stagecraft.model;

import dev.stagecraft.diagnostic.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Datasets that are published together.
 *
 * @param system whether it is installation data, published into the system tenant only
 */
public record Bundle(
        String code, @Nullable String description, boolean system, List<Member> members, Position position) {
    /** A dataset of a bundle. An optional one is published only when it is asked for or needed. */
    public record Member(String dataset, boolean optional) {}
}
