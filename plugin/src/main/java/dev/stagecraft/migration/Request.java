package dev.stagecraft.migration;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What the user asks of the next migration.
 *
 * @param name the words of its file name; null for a default
 * @param allowDataLoss confirms what it drops and narrows
 * @param using a file of the user's SQL that brings the rows into their new shape
 */
public record Request(
        @Nullable String name,
        boolean allowDataLoss,
        @Nullable Path using) {}
