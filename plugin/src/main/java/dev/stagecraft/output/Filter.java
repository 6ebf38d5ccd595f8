package dev.stagecraft.output;

import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.diagnostic.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Narrows a run to some of its files. A file must match every list that is not empty.
 *
 * @param entities names, each alone or as {@code component.name}
 */
public record Filter(List<String> entities, List<String> components, List<String> archetypes) {
    public static final Filter ALL = new Filter(List.of(), List.of(), List.of());

    /** Refuses a name that matches none of the files, and names that match none together: both are typos. */
    public void requireMatchIn(List<GeneratedFile> files) {
        List<String> faults = new ArrayList<>();
        faults.addAll(unmatched("entity", entities, files, Filter::entityNames));
        faults.addAll(unmatched("component", components, files, file -> Stream.ofNullable(file.component())));
        faults.addAll(unmatched("archetype", archetypes, files, file -> Stream.of(file.archetype())));
        if (faults.isEmpty() && files.stream().noneMatch(this::matches) && !equals(ALL)) {
            faults.add("no file matches all of the filters together: entity " + entities + ", component " + components
                    + ", archetype " + archetypes);
        }
        if (!faults.isEmpty()) {
            throw new Refusal(String.join("\n", faults));
        }
    }

    boolean matches(GeneratedFile file) {
        return (entities.isEmpty() || entityNames(file).anyMatch(entities::contains))
                && (components.isEmpty() || Stream.ofNullable(file.component()).anyMatch(components::contains))
                && (archetypes.isEmpty() || archetypes.contains(file.archetype()));
    }

    private static Stream<String> entityNames(GeneratedFile file) {
        return Stream.ofNullable(file.entity()).flatMap(name -> Stream.of(name, file.component() + "." + name));
    }

    private static List<String> unmatched(
            String kind,
            List<String> wanted,
            List<GeneratedFile> files,
            Function<GeneratedFile, Stream<String>> names) {
        if (wanted.isEmpty()) {
            return List.of();
        }
        Set<String> known = files.stream().flatMap(names).collect(Collectors.toCollection(TreeSet::new));
        return wanted.stream()
                .filter(name -> !known.contains(name))
                .map(name -> "the " + kind + " filter '" + name + "' matches no file\n    hint: "
                        + Spelling.hint(name, known))
                .toList();
    }
}
