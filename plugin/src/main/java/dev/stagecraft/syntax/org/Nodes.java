package dev.stagecraft.syntax.org;

import dev.stagecraft.diagnostic.Position;
import dev.stagecraft.syntax.Node;
import dev.stagecraft.syntax.Node.Entry;
import dev.stagecraft.syntax.Node.Mapping;
import dev.stagecraft.syntax.Node.Scalar;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Builds one map of the tree. Its keys, and the values that no file spells out, take the map's position. */
final class Nodes {
    private static final Pattern ITEM = Pattern.compile("[^,\\s][^,]*+");

    private final Position position;
    private final Map<String, Entry> entries = new LinkedHashMap<>();

    Nodes(Position position) {
        this.position = position;
    }

    /** A builder that starts with some of a map's entries. */
    static Nodes from(Mapping map, Predicate<String> kept) {
        Nodes nodes = new Nodes(map.position());
        map.entries().stream()
                .filter(entry -> kept.test(entry.name()))
                .forEach(entry -> nodes.put(entry.key(), entry.value()));
        return nodes;
    }

    /** Text that never reads as a null. */
    static Scalar text(String text, Position position) {
        Scalar plain = new Scalar(text, true, position);
        return plain.isNull() ? new Scalar(text, false, position) : plain;
    }

    /** The items of a comma list, each at its own place. */
    static List<Scalar> split(Scalar list) {
        return ITEM.matcher(list.text())
                .results()
                .map(item -> text(
                        item.group().strip(),
                        list.positionOf(item.start(), item.group().strip().length())))
                .toList();
    }

    Nodes put(Scalar key, Node value) {
        entries.put(key.text(), new Entry(key, value));
        return this;
    }

    Nodes put(String key, Node value) {
        return put(text(key, value.position()), value);
    }

    Nodes put(String key, Nodes map) {
        return put(key, map.map());
    }

    Nodes put(String key, String value) {
        return put(key, text(value, position));
    }

    Nodes put(String key, boolean value) {
        return put(key, String.valueOf(value));
    }

    /** Adds a list, unless it is empty. */
    Nodes put(String key, List<? extends Node> items) {
        return items.isEmpty() ? this : put(key, list(items));
    }

    static Node list(List<? extends Node> items) {
        return new Node.Sequence(List.copyOf(items), items.get(0).position());
    }

    Mapping map() {
        return new Mapping(List.copyOf(entries.values()), position);
    }
}
