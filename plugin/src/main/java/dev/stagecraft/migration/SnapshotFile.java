package dev.stagecraft.migration;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.stagecraft.diagnostic.Refusal;

/**
 * A snapshot as JSON. Its members are the components of the records under {@link Snapshot}, so a change to one of those
 * is a new format.
 *
 * @param migration the number of the migration that leads to it
 */
record SnapshotFile(String note, int format, int migration, Snapshot schema) {
    private static final String NOTE =
            "The schema that the migrations in this folder build. Commit it with them, and do not edit it.";
    private static final int FORMAT = 1;
    private static final Gson JSON =
            new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create();

    static String write(Snapshot snapshot, int migration) {
        return JSON.toJson(new SnapshotFile(NOTE, FORMAT, migration, snapshot)) + "\n";
    }

    /** The checksum in the latest migration has vouched for the text. */
    static Snapshot read(String name, String text) {
        JsonObject file = JsonParser.parseString(text).getAsJsonObject();
        int format = file.get("format").getAsInt();
        if (format > FORMAT) {
            throw new Refusal(name + " has format " + format + ", and this Stagecraft reads format " + FORMAT
                    + ". Upgrade Stagecraft.");
        }
        return JSON.fromJson(file, SnapshotFile.class).schema();
    }
}
