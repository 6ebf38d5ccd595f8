package dev.stagecraft.existing;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;

/** An entity with no tenant and no version column, whose store is the table {@code legacy}. */
final class LegacyItems {
    private LegacyItems() {}

    static void createTable(TestDatabase database, String periodType) {
        database.execute(
                "create table legacy (code text, name text, valid_from %1$s, valid_to %1$s)".formatted(periodType));
    }

    static Project buildProject(Path directory, String storeOptions, String moreYaml) {
        return Project.of(directory, """
                entity: item
                component: shop
                key: code
                tenant: false
                columns: {code: text, name: text}
                artefact: true
                store: {table: legacy, version: false, %s}
                """.formatted(storeOptions) + moreYaml);
    }

    /** Applies the model, and registers a dataset. */
    static Staging applyModel(TestDatabase database, Path directory, String storeOptions, String moreYaml) {
        return Staging.of(buildProject(directory, storeOptions, moreYaml).apply(database), "items", "items");
    }
}
