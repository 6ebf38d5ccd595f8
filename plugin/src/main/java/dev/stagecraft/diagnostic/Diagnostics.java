package dev.stagecraft.diagnostic;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** Collects every error and warning of one run, so that all are reported together. Thread-safe. */
public final class Diagnostics {
    private static final int MOST_SHOWN = 200;
    private static final Comparator<Diagnostic> BY_PLACE = Comparator.<Diagnostic, String>comparing(
                    found -> found.position().source().name())
            .thenComparingInt(found -> found.position().line())
            .thenComparingInt(found -> found.position().column())
            .thenComparing(Diagnostic::message);

    private final Set<Diagnostic> found = Collections.synchronizedSet(new TreeSet<>(BY_PLACE));
    private final Set<Position> unusable = ConcurrentHashMap.newKeySet();
    private final Set<Source> unread = ConcurrentHashMap.newKeySet();
    private final Set<Path> namedFiles = ConcurrentHashMap.newKeySet();

    /** Notes a file that a model names, on which the run's result then depends. */
    public Path named(Path file) {
        namedFiles.add(file);
        return file;
    }

    public Set<Path> namedFiles() {
        return Set.copyOf(namedFiles);
    }

    public void error(Position position, String message, String hint) {
        found.add(new Diagnostic(true, position, message, hint));
        unusable.add(position);
    }

    /** Reports an error that leaves the rest of its file unread. */
    public void stop(Position position, String message, String hint) {
        error(position, message, hint);
        unread.add(position.source());
    }

    public boolean hasStopped(Source source) {
        return unread.contains(source);
    }

    /** Whether every model file was read to its end. If not, a name that seems unknown may well be declared. */
    public boolean hasAllModels() {
        return unread.stream().noneMatch(source -> Source.isModel(source.name()));
    }

    /** Reports a key that is read as the one that was meant, so that its slip causes no further error. */
    public void misspelt(Position position, String key, String meant) {
        found.add(new Diagnostic(true, position, "unknown key '" + key + "'", Spelling.hint(key, List.of(meant))));
    }

    /** Whether an error has left what stands here without a meaning. */
    public boolean isUnusable(Position position) {
        return unusable.contains(position);
    }

    public void warning(Position position, String message, String hint) {
        found.add(new Diagnostic(false, position, message, hint));
    }

    /** Reports a name that is not among the known ones, with the nearest of them as the hint. */
    public void unknown(Position position, String kind, String name, Collection<String> known) {
        error(position, "unknown " + kind + " '" + name + "'", Spelling.hint(name, known));
    }

    public List<Diagnostic> errors() {
        return found.stream().filter(Diagnostic::error).toList();
    }

    public List<Diagnostic> warnings() {
        return found.stream().filter(diagnostic -> !diagnostic.error()).toList();
    }

    /** Throws a {@link Refusal} that lists the errors, if there are any. */
    public void refuseOnErrors() {
        List<Diagnostic> errors = errors();
        if (!errors.isEmpty()) {
            String count = errors.size() == 1 ? "1 error" : errors.size() + " errors";
            String shown = errors.size() > MOST_SHOWN ? ", of which the first " + MOST_SHOWN + " follow" : "";
            throw new Refusal(count + shown + ":\n"
                    + errors.stream()
                            .limit(MOST_SHOWN)
                            .map(Diagnostic::toString)
                            .collect(joining("\n\n")));
        }
    }
}
