package dev.stagecraft.output;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/** Tells whether files are as they were, by their names and bytes. Modification times play no part. */
public final class Fingerprint {
    private Fingerprint() {}

    /** A short text that changes when anything under these files and folders is added, removed, renamed or edited. */
    public static String of(List<Path> roots) {
        try {
            List<Path> all = new ArrayList<>();
            for (Path root : roots) {
                if (Files.exists(root)) {
                    try (Stream<Path> tree = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
                        tree.forEach(all::add);
                    }
                }
            }
            return Checksum.of(
                    roots + all.parallelStream().map(Fingerprint::line).sorted().collect(joining()));
        } catch (IOException | UncheckedIOException unreadable) {
            // Equal to no other, so the caller does its work, and reports the fault if it matters there.
            return UUID.randomUUID().toString();
        }
    }

    private static String line(Path path) {
        if (!Files.isRegularFile(path)) {
            return path + "\0";
        }
        try (CheckedInputStream in = new CheckedInputStream(Files.newInputStream(path), new CRC32C())) {
            long size = in.transferTo(OutputStream.nullOutputStream());
            return path + "\0" + size + "\0" + in.getChecksum().getValue() + "\0";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
