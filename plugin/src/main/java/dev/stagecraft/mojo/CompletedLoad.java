package dev.stagecraft.mojo;

import dev.stagecraft.database.staging.LoadRequest;
import java.util.Objects;
import java.util.UUID;

/**
 * A {@code load} that ran earlier in the build. All goals of a build get the same {@code -Dstagecraft.file}, and a
 * later one must not load that file again.
 *
 * @param database the URL, or empty for the embedded database
 */
record CompletedLoad(String database, LoadRequest request, UUID loadId) {
    /** Whether it loaded the same file into the same dataset, as shared rows or for the same tenant. */
    boolean satisfies(LoadRequest other) {
        return request.dataset().equals(other.dataset())
                && Objects.equals(request.file(), other.file())
                && (request.tenant() == null || request.tenant().equals(other.tenant()));
    }
}
