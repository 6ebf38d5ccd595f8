package dev.stagecraft.output;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.diagnostic.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A folder that Stagecraft shares with hand-written files.
 *
 * @param areas the subfolders in which generated files lie; empty if they may lie anywhere
 */
public record OutputFolder(Path root, List<String> areas) {
    private static final int MOST_FAULTS = 20;

    public OutputFolder(Path root) {
        this(root, List.of());
    }

    /**
     * Finds what must change for the folder to hold the files that match the filter. Touches nothing.
     *
     * <p>Include lists and other shared files may name an orphan. So where one goes, those are brought up to date
     * whatever the filter, and so are the missing files that they would then name.
     *
     * @throws Refusal if a file cannot be written or removed without harm to another
     */
    public Changes compare(List<GeneratedFile> files, Filter filter) {
        refuse(PortablePaths.faults(files));
        try {
            return compare(files, filter, Listing.of(root, this::leadsToOutput));
        } catch (IOException | UncheckedIOException | InvalidPathException e) {
            throw new Refusal("cannot read the output folder " + root + ": " + e);
        }
    }

    private Changes compare(List<GeneratedFile> files, Filter filter, Listing listing) {
        Orphans all = Orphans.of(listing, files);
        Set<String> orphans = all.removable(filter, files);
        Map<Boolean, List<Change.Write>> selected = files.parallelStream()
                .flatMap(file -> change(file, listing.entries().get(file.path())).stream())
                .collect(Collectors.partitioningBy(write -> filter.matches(write.file())
                        || (!orphans.isEmpty() && (write.file().entity() == null || write instanceof Change.Missing))));
        List<Change.Write> writes = requireNonNull(selected.get(true));
        List<Change.Write> left = requireNonNull(selected.get(false));
        if (!orphans.isEmpty() && !left.isEmpty()) {
            refuse(all.stranded(orphans, left));
        }
        if (!writes.isEmpty()) {
            refuse(writes.parallelStream()
                    .map(Change.Write::file)
                    .filter(file -> !Header.names(file.content().readHead(), file.path()))
                    .map(file -> PortablePaths.owner(file) + " yields '" + file.path() + "' without its header")
                    .toList());
            refuse(obstacles(writes, orphans, listing));
        }
        return new Changes(
                root,
                Stream.concat(writes.stream(), orphans.stream().<Change>map(Change.Orphaned::new))
                        .sorted(Comparator.comparing(Change::path))
                        .toList(),
                all.models().size() - orphans.size(),
                List.copyOf(left));
    }

    private static Optional<Change.Write> change(GeneratedFile file, @Nullable Found entry) {
        if (entry == null) {
            return Optional.of(new Change.Missing(file));
        }
        return entry.holds(file.content()) ? Optional.empty() : Optional.of(new Change.Stale(file));
    }

    /** Whatever is not ours and lies where a file is to be written, or on the way there. */
    private List<String> obstacles(List<Change.Write> writes, Set<String> orphans, Listing listing) {
        Map<String, List<Found>> staying = listing.entries().values().stream()
                .filter(entry -> !orphans.contains(entry.path()))
                .collect(Collectors.groupingBy(entry -> PortablePaths.fold(entry.path())));
        Set<String> faults = new TreeSet<>();
        for (Change.Write write : writes) {
            Path location = root.resolve(write.path());
            if (listing.folders().contains(write.path())) {
                faults.add(location + " is a folder, where a file is to be generated; move it");
            }
            for (String step : PortablePaths.steps(write.path())) {
                for (Found entry : staying.getOrDefault(PortablePaths.fold(step), List.of())) {
                    if (!(entry.path().equals(write.path()) && entry.isGenerated())) {
                        faults.add(root.resolve(entry.path()) + " " + describe(entry, step));
                    }
                }
            }
        }
        return List.copyOf(faults);
    }

    private static String describe(Found entry, String wanted) {
        if (entry.attributes().isSymbolicLink()) {
            return "is a symbolic link, and Stagecraft writes through none; remove it";
        }
        return entry.path().equals(wanted)
                ? "is in the way: it has no Stagecraft header that names its path, so it counts as hand-written;"
                        + " move or delete it"
                : "differs only in case from the generated '" + wanted + "'; rename or delete it";
    }

    private boolean leadsToOutput(String folder) {
        return areas.isEmpty()
                || areas.stream()
                        .anyMatch(area -> area.startsWith(folder + "/") || (folder + "/").startsWith(area + "/"));
    }

    private static void refuse(List<String> faults) {
        if (!faults.isEmpty()) {
            String more = faults.size() > MOST_FAULTS ? "\n... and " + (faults.size() - MOST_FAULTS) + " more" : "";
            throw new Refusal("nothing was written:\n"
                    + faults.stream().limit(MOST_FAULTS).collect(joining("\n")) + more);
        }
    }
}
