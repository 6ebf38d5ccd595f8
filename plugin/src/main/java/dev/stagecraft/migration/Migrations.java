package dev.stagecraft.migration;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.diagnostic.Source;
import dev.stagecraft.output.Checksum;
import dev.stagecraft.output.GeneratedFile;
import dev.stagecraft.output.Writing;
import dev.stagecraft.plan.Plan;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A folder of migrations, with the snapshot of the schema that they build. */
public record Migrations(Path folder) {
    /** Neither Flyway nor Liquibase takes a file of this ending for one of its own. */
    static final String SNAPSHOT = "stagecraft.snapshot";

    private static final int MOST_SHOWN = 10;

    /** A new migration, with the losses that were confirmed for it. */
    public record Outcome(Path file, List<String> losses) {}

    /**
     * Writes the migration from the snapshot to the models, and then the new snapshot.
     *
     * @param script the plain files of create.sql and populate.sql, in order
     * @param scratch a folder in which files wait until they are whole
     * @return nothing if the migrations are up to date
     */
    public Optional<Outcome> write(Plan plan, List<GeneratedFile> script, Request request, Path scratch)
            throws IOException {
        Series series = Series.read(folder);
        Difference difference = Difference.of(snapshot(series, plan), plan, script);
        if (difference.changes().isEmpty()) {
            return Optional.empty();
        }
        int number = series.latest() == null ? 1 : series.latest().number() + 1;
        String name = "V" + series.nextVersion() + "__" + words(request.name(), number) + ".sql";
        List<String> losses = Objections.weigh(difference, request);
        String snapshot = SnapshotFile.write(difference.now(), number);
        String migration = Series.header(number, checksum(snapshot))
                + losses.stream()
                        .map(loss -> Block.comment("Confirmed: " + loss + "."))
                        .collect(joining())
                + "\n" + Migration.sql(difference, plan, script, number, using(request.using()));
        Writing.write(folder, Map.of(name, migration), scratch);
        try {
            Writing.write(folder, Map.of(SNAPSHOT, snapshot), scratch);
        } catch (Refusal failure) {
            Files.delete(folder.resolve(name));
            throw failure;
        }
        return Optional.of(new Outcome(folder.resolve(name), losses));
    }

    /**
     * Whether Stagecraft has written migrations here.
     *
     * @throws Refusal if it has, and the models are ahead of them
     */
    public boolean check(Plan plan, List<GeneratedFile> script) throws IOException {
        Series series = Series.read(folder);
        Series.Written latest = series.latest();
        Snapshot old = snapshot(series, plan);
        if (latest == null) {
            return false;
        }
        List<String> ahead = Difference.of(old, plan, script).changes();
        if (!ahead.isEmpty()) {
            throw new Refusal("The models are ahead of the migrations. Since "
                    + latest.file().getFileName()
                    + ", this has changed:\n"
                    + ahead.stream()
                            .limit(MOST_SHOWN)
                            .map(path -> "  " + path + "\n")
                            .collect(joining())
                    + (ahead.size() > MOST_SHOWN ? "  ... and " + (ahead.size() - MOST_SHOWN) + " more\n" : "")
                    + "\nTo mend it, run: mvn stagecraft:migrate");
        }
        return true;
    }

    /** The number of the latest migration that Stagecraft wrote here, or 0. */
    public int getLatestNumber() throws IOException {
        Series.Written latest = Series.read(folder).latest();
        return latest == null ? 0 : latest.number();
    }

    /** The snapshot, which must be the very one that the latest migration leads to. */
    private Snapshot snapshot(Series series, Plan plan) throws IOException {
        Path file = folder.resolve(SNAPSHOT);
        Series.Written latest = series.latest();
        if (latest == null) {
            if (Files.exists(file)) {
                throw new Refusal(
                        file + " has no migration beside it. Restore the migrations, or delete it to start again.");
            }
            return Snapshot.EMPTY;
        }
        String text = Files.exists(file) ? new String(Files.readAllBytes(file), StandardCharsets.UTF_8) : "";
        if (!checksum(text).equals(latest.checksum())) {
            throw new Refusal(file + (text.isEmpty() ? " is missing. It" : " is not the snapshot that")
                    + " was written with " + latest.file().getFileName()
                    + ", the latest migration. Restore both from the same commit.");
        }
        Snapshot snapshot = SnapshotFile.read(file.toString(), tidied(text));
        if (snapshot.registry() > plan.registryVersion()) {
            throw new Refusal(
                    "The migrations build version " + snapshot.registry() + " of the registry, and this Stagecraft"
                            + " knows version " + plan.registryVersion() + ". Upgrade Stagecraft.");
        }
        return snapshot;
    }

    static String checksum(String snapshot) {
        return Checksum.of(tidied(snapshot));
    }

    /** Line ends, a byte order mark and blanks at a line's end come from checkouts and editors, and do not count. */
    private static String tidied(String snapshot) {
        return snapshot.replaceFirst("^\uFEFF", "")
                .lines()
                .map(String::stripTrailing)
                .filter(line -> !line.isEmpty())
                .collect(joining("\n"));
    }

    private static String words(@Nullable String name, int number) {
        if (name == null || name.isBlank()) {
            return number == 1 ? "create_schema" : "update_schema";
        }
        if (!name.matches("[\\w .-]{1,100}")) {
            throw new Refusal(
                    "'" + name + "' cannot name a migration. Use up to 100 ASCII letters, digits, spaces and _ . -");
        }
        return name.strip().replaceFirst("\\.sql$", "").replace(' ', '_');
    }

    private static @Nullable Source using(@Nullable Path file) {
        if (file == null) {
            return null;
        }
        Diagnostics diagnostics = new Diagnostics();
        Optional<Source> source = Source.read(file, String.valueOf(file.getFileName()), diagnostics);
        diagnostics.refuseOnErrors();
        return source.orElseThrow();
    }
}
