package dev.stagecraft.resolve;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Things sorted so that each follows those it needs.
 *
 * @param cycle empty if all could be sorted; else one loop of things that need each other, ending where it starts
 */
record Order<T>(List<T> sorted, List<T> cycle) {
    /** Keeps the given order wherever the needs allow it. A need that is not among the things is passed over. */
    static <T> Order<T> of(Set<T> things, Function<T, ? extends Collection<T>> needs) {
        Set<T> sorted = new LinkedHashSet<>();
        Set<T> open = new LinkedHashSet<>();
        Deque<T> stack = new ArrayDeque<>(things);
        while (!stack.isEmpty()) {
            T thing = stack.getFirst();
            if (sorted.contains(thing) || !open.add(thing)) {
                open.remove(stack.removeFirst());
                sorted.add(thing);
                continue;
            }
            for (T need : needs.apply(thing)) {
                if (open.contains(need)) {
                    List<T> loop = open.stream()
                            .dropWhile(other -> !other.equals(need))
                            .toList();
                    return new Order<>(
                            List.copyOf(sorted),
                            Stream.concat(loop.stream(), Stream.of(need)).toList());
                }
                if (things.contains(need)) {
                    stack.addFirst(need);
                }
            }
        }
        return new Order<>(List.copyOf(sorted), List.of());
    }
}
