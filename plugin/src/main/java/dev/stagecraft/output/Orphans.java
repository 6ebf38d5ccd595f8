package dev.stagecraft.output;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The files in a folder that Stagecraft wrote, and that no model yields any more.
 *
 * @param models the model that each one's header names, by path
 */
record Orphans(Listing listing, Map<String, String> models) {
    static Orphans of(Listing listing, List<GeneratedFile> files) {
        Map<String, Found> others = new HashMap<>(listing.entries());
        files.forEach(file -> others.remove(file.path()));
        Map<String, String> models = new ConcurrentHashMap<>();
        others.values().parallelStream()
                .forEach(other -> other.model().ifPresent(model -> models.put(other.path(), model)));
        return new Orphans(listing, models);
    }

    /**
     * Those that a run under a filter removes: from the model files of what it selects. One archetype's files cannot go
     * without the others that need them, so a filter by archetype removes none.
     */
    Set<String> removable(Filter filter, List<GeneratedFile> files) {
        if (models.isEmpty() || filter.equals(Filter.ALL)) {
            return models.keySet();
        }
        if (!filter.archetypes().isEmpty()) {
            return Set.of();
        }
        Set<String> selected = new HashSet<>();
        files.stream()
                .filter(filter::matches)
                .filter(file -> Header.names(file.content().readHead(), file.path()))
                .forEach(file -> selected.add(Header.model(file.content().readHead(), file.path())));
        // A model that was deleted yields nothing, but has left files in its component's folders.
        models.forEach((path, model) -> {
            if (filter.entities().isEmpty()
                    && filter.components().stream().anyMatch(component -> path.contains("/" + component + "/"))) {
                selected.add(model);
            }
        });
        selected.remove(Header.SHARED);
        if (models.values().stream().noneMatch(selected::contains)) {
            return Set.of();
        }
        selected.add(Header.SHARED);
        return models.keySet().stream()
                .filter(path -> selected.contains(models.get(path)))
                .collect(Collectors.toSet());
    }

    /** The stale files that would be left naming a table, view or function that only the removed ones create. */
    List<String> stranded(Set<String> removed, List<Change.Write> left) {
        Pattern creation = Pattern.compile(
                "(?m)^create (?:or replace )?(?:table|view|function) (?:if not exists )?((?:\"[^\"]*+\"|[^\\s(\"])++)");
        List<String> going = removed.stream()
                .flatMap(path -> creation.matcher(text(path)).results())
                .map(created -> created.group(1))
                .sorted()
                .toList();
        List<String> faults = new ArrayList<>();
        for (Change.Write stale : left) {
            String found = text(stale.path());
            going.stream()
                    .filter(name -> found.contains(name) && !stale.file().text().contains(name))
                    .findFirst()
                    .ifPresent(name -> faults.add(stale.path() + " needs " + name
                            + ", whose file would be removed; run without filters, or let them take in '"
                            + stale.file().entity() + "'"));
        }
        return faults;
    }

    private String text(String path) {
        return requireNonNull(listing.entries().get(path)).text();
    }
}
