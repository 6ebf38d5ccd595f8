package dev.stagecraft.syntax.org;

import dev.stagecraft.diagnostic.Position;
import dev.stagecraft.sql.Spellings;
import dev.stagecraft.syntax.Node;
import dev.stagecraft.syntax.Node.Entry;
import dev.stagecraft.syntax.Node.Mapping;
import dev.stagecraft.syntax.Node.Scalar;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A YAML document with {@code extends: org}, which is laid over the org model of its name. */
record Extension(Mapping document) {
    private static final Set<String> NAMING = Set.of("extends", "entity", "component");
    private static final Set<String> ADDED_TO = Set.of("checks", "indexes", "unique");

    /** The extension of a model that has none. */
    static Extension none(Position position) {
        return new Extension(new Mapping(List.of(), position));
    }

    boolean names(OrgModel model) {
        return document.scalar("entity")
                        .map(Scalar::text)
                        .filter(name -> name.equals(model.name.text()) || name.equals(model.id()))
                        .isPresent()
                && document.scalar("component").stream()
                        .allMatch(component -> component.text().equals(model.component.text()));
    }

    /** Whether it opts the model in or out; empty if it leaves that to the model. */
    Optional<Boolean> optsIn() {
        return document.get("artefact")
                .flatMap(value -> value instanceof Scalar word ? Spellings.truth(word.text()) : Optional.of(true));
    }

    /** Whether a column gets a value, given whether the org model stages it. */
    boolean supplies(String column, boolean stagedByOrg) {
        return has("artefact", "columns", column).orElse(stagedByOrg)
                || has("publish", "values", column).orElse(false);
    }

    /** Whether a map within a map has a key; empty if there is no such map. */
    private Optional<Boolean> has(String outer, String inner, String key) {
        return document.get(outer)
                .flatMap(map -> map.get(inner))
                .filter(Mapping.class::isInstance)
                .map(map -> map.get(key).isPresent());
    }

    /** Whether it matches rows by this column; empty if it names no key. */
    Optional<Boolean> matchesBy(String column) {
        return document.get("key")
                .map(key -> key.items().stream()
                        .anyMatch(item ->
                                item instanceof Scalar name && name.text().equals(column)));
    }

    Mapping applyTo(Mapping model) {
        boolean plainOptIn = document.scalar("artefact").isPresent() && optsIn().orElse(false);
        return merged(
                "",
                model,
                Nodes.from(document, key -> !NAMING.contains(key) && !(plainOptIn && key.equals("artefact")))
                        .map());
    }

    /** Maps merge by key, constraints and indexes add up, and any other value replaces the model's. */
    private static Mapping merged(String parent, Mapping base, Mapping over) {
        boolean reshapes = parent.equals("artefact") && over.get("columns").isPresent();
        Nodes result =
                Nodes.from(base, key -> !(reshapes && Set.of("columns", "key").contains(key)));
        Mapping kept = result.map();
        for (Entry entry : over.entries()) {
            Node old = kept.get(entry.name()).orElse(null);
            Node value = entry.value();
            if (old != null && value.isNull()) {
                value = old;
            } else if (old instanceof Mapping below
                    && value instanceof Mapping above
                    && !entry.name().equals("references")) {
                value = merged(entry.name(), below, above);
            } else if (old instanceof Node.Sequence list && ADDED_TO.contains(entry.name())) {
                value = Nodes.list(Stream.concat(list.items().stream(), value.items().stream())
                        .toList());
            }
            result.put(entry.key(), value);
        }
        return result.map();
    }
}
