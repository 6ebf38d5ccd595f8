package dev.stagecraft.output;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.util.Objects.requireNonNull;

import dev.stagecraft.diagnostic.Refusal;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;

/** Mends folders, so that no file is ever half written. */
public final class Writing {
    /** Ends the name of a file that is on its way into place. The next run removes any that it finds. */
    static final String UNFINISHED = ".stagecraft-unfinished";

    private Writing() {}

    /**
     * Mends the folders. Every new text is first written whole into the scratch folder and only then renamed into
     * place, so a full disk changes nothing, and a killed run leaves each file either old or new.
     */
    public static void apply(List<Changes> folders, Path scratch) {
        List<Changes> changed =
                folders.stream().filter(changes -> !changes.isEmpty()).toList();
        if (changed.isEmpty()) {
            return;
        }
        changed.forEach(Writing::requireWritable);
        try {
            Path drafts = Files.createTempDirectory(Files.createDirectories(scratch), "writing");
            try {
                List<Draft> written = draft(changed, drafts);
                for (Changes changes : changed) {
                    removeOrphans(changes);
                }
                inParallel(written, Draft::moveIntoPlace);
            } finally {
                try (Stream<Path> left = Files.list(drafts)) {
                    inParallel(left.toList(), Files::deleteIfExists);
                }
                Files.delete(drafts);
            }
        } catch (IOException | UncheckedIOException e) {
            throw new Refusal("cannot write the generated files: " + e);
        }
    }

    /** Writes texts that have no header, by their paths in a folder, with the care of {@link #apply}. */
    public static void write(Path folder, Map<String, String> texts, Path scratch) {
        List<Change> writes = new ArrayList<>();
        texts.forEach((path, text) -> writes.add(new Change.Missing(new GeneratedFile(path, "", null, null, text))));
        apply(List.of(new Changes(folder, writes, 0, List.of())), scratch);
    }

    private static List<Draft> draft(List<Changes> folders, Path drafts) {
        List<Draft> all = new ArrayList<>();
        for (Changes changes : folders) {
            for (Change change : changes.list()) {
                if (change instanceof Change.Write write) {
                    Path draft = drafts.resolve(Integer.toString(all.size()));
                    all.add(new Draft(write, draft, changes.root().resolve(write.path())));
                }
            }
        }
        inParallel(all, Draft::write);
        return all;
    }

    private static void requireWritable(Changes changes) {
        changes.list().stream()
                .map(change ->
                        changes.root().toAbsolutePath().resolve(change.path()).getParent())
                .distinct()
                .flatMap(folder -> Stream.iterate(folder, Objects::nonNull, Path::getParent)
                        .filter(Files::exists)
                        .limit(1))
                .filter(folder -> !Files.isDirectory(folder) || !Files.isWritable(folder))
                .findFirst()
                .ifPresent(folder -> {
                    throw new Refusal("nothing was written: " + folder + " is not a writable folder");
                });
    }

    private static void removeOrphans(Changes changes) throws IOException {
        for (Change change : changes.list()) {
            if (change instanceof Change.Orphaned) {
                List<String> steps = PortablePaths.steps(change.path());
                try {
                    for (int i = steps.size() - 1; i >= 0; i--) {
                        Files.deleteIfExists(changes.root().resolve(steps.get(i)));
                    }
                } catch (DirectoryNotEmptyException expected) {
                    // Only the folders that the orphan leaves empty go with it.
                }
            }
        }
    }

    private static <T> void inParallel(List<T> items, FileAction<T> action) {
        // Failures are gathered, not thrown, so that no thread is still writing when this returns.
        List<IOException> failures = items.parallelStream()
                .<IOException>mapMulti((item, failed) -> {
                    try {
                        action.run(item);
                    } catch (IOException e) {
                        failed.accept(e);
                    }
                })
                .toList();
        if (!failures.isEmpty()) {
            throw new UncheckedIOException(failures.get(0));
        }
    }

    private interface FileAction<T> {
        void run(T item) throws IOException;
    }

    private record Draft(Change.Write change, Path draft, Path destination) {
        void write() throws IOException {
            try (OutputStream out = Files.newOutputStream(draft)) {
                change.file().content().writeTo(out);
            }
            PosixFileAttributeView posix = Files.getFileAttributeView(destination, PosixFileAttributeView.class);
            if (change instanceof Change.Stale && posix != null) {
                Files.setPosixFilePermissions(draft, posix.readAttributes().permissions());
            }
        }

        void moveIntoPlace() throws IOException {
            Files.createDirectories(requireNonNull(destination.getParent()));
            try {
                Files.move(draft, destination, ATOMIC_MOVE);
            } catch (AtomicMoveNotSupportedException otherVolume) {
                Path beside = destination.resolveSibling(UUID.randomUUID() + UNFINISHED);
                try {
                    Files.move(Files.copy(draft, beside, COPY_ATTRIBUTES), destination, ATOMIC_MOVE);
                } finally {
                    Files.deleteIfExists(beside);
                }
            }
        }
    }
}
