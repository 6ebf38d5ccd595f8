package dev.stagecraft.archetype;

import dev.stagecraft.output.GeneratedFile;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The files rendered so far, for the include lists. Public so that templates can call it. */
public final class Includes {
    private final Map<String, List<GeneratedFile>> byArchetype = new HashMap<>();

    Includes() {}

    void add(Archetype archetype, GeneratedFile file) {
        String key = archetype.entry() == null ? archetype.name() : "entry " + archetype.entry();
        byArchetype.computeIfAbsent(key, name -> new ArrayList<>()).add(file);
        if (file.path().startsWith("create/") && key.startsWith("registry_")) {
            byArchetype.computeIfAbsent("registry", name -> new ArrayList<>()).add(file);
        }
    }

    /**
     * The files of an archetype. With {@code registry}, those that create the registry, in order; with {@code entry
     * create}, those that the user's archetypes add to create.sql.
     */
    public List<GeneratedFile> of(String archetype) {
        return byArchetype.getOrDefault(archetype, List.of());
    }

    public List<GeneratedFile> of(String archetype, String component) {
        return of(archetype).stream()
                .filter(file -> component.equals(file.component()))
                .toList();
    }

    /** The path by which the list at {@code from} includes a file. */
    public String relative(String from, GeneratedFile file) {
        return Path.of(from)
                .resolveSibling("")
                .relativize(Path.of(file.path()))
                .toString()
                .replace(File.separatorChar, '/');
    }
}
