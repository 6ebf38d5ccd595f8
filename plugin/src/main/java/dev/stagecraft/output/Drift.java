package dev.stagecraft.output;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import dev.stagecraft.diagnostic.Refusal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Scanner;
import java.util.stream.Stream;

/** Describes changes briefly enough for a build log: the files by name, then the start of a few diffs. */
public final class Drift {
    private static final int MOST_NAMED = 40;
    private static final int MOST_DIFFS = 5;
    private static final int MOST_DIFF_LINES = 12;
    private static final int MOST_CHARACTERS = 160;

    /** Diffing is quadratic at worst, so only this many lines from the first difference on are compared. */
    private static final int WINDOW = 1000;

    private Drift() {}

    /** Must be called before the changes are applied, because it reads the stale files. */
    public static String describe(Changes changes) {
        List<String> lines = new ArrayList<>(List.of(names(changes.list())));
        changes.list().stream()
                .filter(Change.Stale.class::isInstance)
                .limit(MOST_DIFFS)
                .forEach(change -> lines.addAll(diff(changes.root(), ((Change.Stale) change).file())));
        return String.join("\n", lines);
    }

    /** The files alone, one a line. */
    public static String names(List<Change> changes) {
        List<String> lines = new ArrayList<>();
        changes.stream().limit(MOST_NAMED).forEach(change -> lines.add("  " + label(change) + change.path()));
        if (changes.size() > MOST_NAMED) {
            lines.add("  ... and " + (changes.size() - MOST_NAMED) + " more");
        }
        return String.join("\n", lines);
    }

    private static String label(Change change) {
        if (change instanceof Change.Stale) {
            return "stale     ";
        }
        return change instanceof Change.Missing ? "missing   " : "orphaned  ";
    }

    private static List<String> diff(Path root, GeneratedFile file) {
        Path location = root.resolve(file.path());
        try (InputStream in = Files.newInputStream(location)) {
            return diffLines(file, readLines(in), readLines(file.content().openStream()));
        } catch (IOException e) {
            throw new Refusal("cannot read " + location + ": " + e);
        }
    }

    private static List<String> diffLines(
            GeneratedFile file, Iterator<String> actualLines, Iterator<String> expectedLines) {
        List<String> actual = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        int same = 0;
        for (int i = 0; i < same + WINDOW && (actualLines.hasNext() || expectedLines.hasNext()); i++) {
            if (actualLines.hasNext()) {
                actual.add(actualLines.next());
            }
            if (expectedLines.hasNext()) {
                expected.add(expectedLines.next());
            }
            if (actual.equals(expected)) {
                same++;
                actual.clear();
                expected.clear();
            }
        }
        List<String> body = new ArrayList<>();
        for (AbstractDelta<String> delta : DiffUtils.diff(actual, expected).getDeltas()) {
            // Towards the window's end, a delta may come from the cut alone.
            if (delta.getSource().getPosition() < WINDOW / 2) {
                body.add("@@ line " + (same + delta.getSource().getPosition() + 1));
                body.addAll(marked("-", delta.getSource().getLines()));
                body.addAll(marked("+", delta.getTarget().getLines()));
            }
        }
        List<String> diff = new ArrayList<>(List.of("", "--- " + file.path()));
        diff.addAll(capped(body, MOST_DIFF_LINES));
        return diff;
    }

    private static List<String> marked(String mark, List<String> lines) {
        return capped(
                lines.stream()
                        .map(line ->
                                line.length() > MOST_CHARACTERS ? line.substring(0, MOST_CHARACTERS) + "..." : line)
                        .map(line -> mark + line.replaceAll("[\\p{Cntrl}&&[^\t]]", "?"))
                        .toList(),
                MOST_DIFF_LINES / 3);
    }

    private static List<String> capped(List<String> lines, int most) {
        return lines.size() <= most
                ? lines
                : Stream.concat(lines.stream().limit(most), Stream.of("...")).toList();
    }

    /** A final line end gives a last, empty line, so that its absence shows as a difference. */
    private static Iterator<String> readLines(InputStream in) {
        InputStream terminated =
                new SequenceInputStream(ByteStreams.normalizeLineEnds(in), new ByteArrayInputStream(new byte[] {'\n'}));
        return new Scanner(terminated, StandardCharsets.UTF_8).useDelimiter("\n");
    }
}
