package dev.stagecraft.output;

import java.nio.file.Path;
import java.util.List;

/**
 * All that differs in one output folder, by path.
 *
 * @param orphansLeft how many further orphans lie outside the filter
 * @param writesLeft the stale and missing files outside the filter
 */
public record Changes(Path root, List<Change> list, int orphansLeft, List<Change> writesLeft) {
    public boolean isEmpty() {
        return list.isEmpty();
    }
}
