package dev.stagecraft.migration;

import dev.stagecraft.diagnostic.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The versioned files of a migrations folder, hand-written ones among them.
 *
 * @param version the highest version's first number, as it is written
 * @param latest the last that Stagecraft wrote, if it wrote any
 */
record Series(String version, @Nullable Written latest) {
    private static final Pattern VERSIONED = Pattern.compile("V(\\d+)(?:[._]\\d+)*(?:__.*)?\\.sql");
    private static final Pattern HEADER = Pattern.compile("-- Stagecraft migration (\\d{1,9}), to snapshot (\\w+)\\.");
    private static final int HEADER_REACH = 4096;

    /**
     * A migration that Stagecraft wrote. Its header, not its file name, says which, so the file may be renamed.
     *
     * @param checksum that of the snapshot which was written with it
     */
    record Written(Path file, int number, String checksum) {}

    static String header(int number, String checksum) {
        return "-- Stagecraft migration " + number + ", to snapshot " + checksum + ". It runs whole or not at all.\n";
    }

    static Series read(Path folder) throws IOException {
        String version = "0";
        TreeMap<Integer, Written> written = new TreeMap<>();
        for (Path file : files(folder)) {
            Matcher name = VERSIONED.matcher(file.getFileName().toString());
            if (name.matches()) {
                version =
                        new BigInteger(name.group(1)).compareTo(new BigInteger(version)) >= 0 ? name.group(1) : version;
                written(file).ifPresent(found -> written.merge(found.number(), found, Series::clash));
            }
        }
        return new Series(
                version, written.isEmpty() ? null : written.lastEntry().getValue());
    }

    /** The next file's version. It is padded as the last one is, for tools that sort by name. */
    String nextVersion() {
        String next = new BigInteger(version).add(BigInteger.ONE).toString();
        return "0".repeat(Math.max(0, version.length() - next.length())) + next;
    }

    private static List<Path> files(Path folder) throws IOException {
        if (!Files.exists(folder)) {
            return List.of();
        }
        try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            return all.filter(Files::isRegularFile).sorted().toList();
        }
    }

    private static Optional<Written> written(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return HEADER.matcher(new String(in.readNBytes(HEADER_REACH), StandardCharsets.UTF_8))
                    .results()
                    .findFirst()
                    .map(header -> new Written(file, Integer.parseInt(header.group(1)), header.group(2)));
        }
    }

    private static Written clash(Written first, Written second) {
        throw new Refusal(first.file() + " and " + second.file() + " were written from the same snapshot, as on two"
                + " branches. Delete the one that no database has run, take the other's " + Migrations.SNAPSHOT
                + ", and run mvn stagecraft:migrate.");
    }
}
