package dev.stagecraft.csv;

import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One of two ways to write, such as day or month first, that a file must keep to. Some cells show which it is, and
 * they settle it for the others.
 */
final class Habit<T> {
    private final Supplier<Optional<T>> search;
    private @Nullable T way;
    private boolean searched;

    /** The search looks through the whole file for a cell that shows the way. It runs once at most. */
    Habit(@Nullable T declared, Supplier<Optional<T>> search) {
        this.way = declared;
        this.search = search;
    }

    /** Takes note of the way that a cell shows, and tells whether it is the file's way. */
    boolean agrees(T shown) {
        if (way == null) {
            way = shown;
        }
        return way.equals(shown);
    }

    /** The way as far as the file has been read. */
    Optional<T> soFar() {
        return Optional.ofNullable(way);
    }

    /** The way, from anywhere in the file. */
    Optional<T> settled() {
        if (way == null && !searched) {
            searched = true;
            way = search.get().orElse(null);
        }
        return soFar();
    }
}
