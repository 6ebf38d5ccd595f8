package dev.stagecraft.database.gate;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What to validate or publish, and for whom.
 *
 * @param isBundle whether the code is a bundle's, and not a dataset's
 * @param params a JSON object, {@code name=value} pairs with commas between them, or nothing
 * @param loadId the load of the dataset to work on; null for the tenant's current load, or else the shared rows
 */
public record Request(
        boolean isBundle,
        String code,
        UUID tenant,
        String mode,
        String params,
        @Nullable UUID loadId) {
    public Request(boolean isBundle, String code, UUID tenant, String mode, String params) {
        this(isBundle, code, tenant, mode, params, null);
    }

    Request withLoadId(UUID otherLoadId) {
        return new Request(isBundle, code, tenant, mode, params, otherLoadId);
    }
}
