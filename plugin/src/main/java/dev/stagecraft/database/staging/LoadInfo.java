package dev.stagecraft.database.staging;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Which of a dataset's staged rows a goal read.
 *
 * @param scope whose rows they are, in words
 * @param id null if nothing was ever staged
 * @param source the file or other origin of the rows, if that is known
 */
public record LoadInfo(
        String scope, @Nullable UUID id, @Nullable String source) {
    /** Reads the columns {@code dataset_id}, {@code batch_id}, {@code load_id} and {@code source}. */
    public static LoadInfo from(ResultSet row) throws SQLException {
        boolean isShared = row.getString("dataset_id").equals(row.getString("batch_id"));
        return new LoadInfo(
                isShared ? "the shared rows" : "the tenant's load",
                row.getObject("load_id", UUID.class),
                row.getString("source"));
    }

    public String describe() {
        return scope + (id == null ? "" : " (load " + id + (source == null ? "" : " from " + source) + ")");
    }
}
