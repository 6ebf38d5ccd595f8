package dev.stagecraft.database.staging;

import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What to load, and for whom.
 *
 * @param dataset the dataset's code
 * @param tenant the owner of the load; null for the shared rows
 * @param file null for the dataset's own file
 * @param encoding null for the dataset's
 */
public record LoadRequest(
        String dataset,
        @Nullable UUID tenant,
        @Nullable Path file,
        @Nullable Charset encoding) {}
