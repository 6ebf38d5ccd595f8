package dev.stagecraft.resolve.field;

import dev.stagecraft.diagnostic.Position;
import dev.stagecraft.diagnostic.Spelling;
import dev.stagecraft.syntax.Node;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A map whose keys were checked. A key whose value is null counts as absent. */
public record Fields(Field map, Map<String, Field> values) {
    /** Prose, and lists that may be commented out. Any other key with nothing after it was left unfinished. */
    private static final Set<String> MAY_BE_BLANK =
            Set.of(("description note catalogue source licence product grants defaults checks indexes examples"
                            + " rules suites publish params also depends_on")
                    .split(" "));

    /** A map with the keys of a vocabulary. Any other key is reported. */
    public static Fields of(Field map, Vocabulary vocabulary) {
        return of(map, vocabulary.keys());
    }

    /** The same, where anything but a map is short for a map of this one key. */
    public static Fields of(Field field, Vocabulary vocabulary, String key) {
        return field.isMap() ? of(field, vocabulary) : new Fields(field, Map.of(key, field));
    }

    public static Fields of(Field map, Collection<String> keys) {
        Map<String, Field> values = new HashMap<>();
        for (Field.Named entry : respelt(map, keys).entries()) {
            Field value = entry.value();
            if (entry.key().among("key", entry.name(), keys).isPresent()) {
                values.put(entry.name(), value);
                if (value.position().length() == 0
                        && value.isNull()
                        && value.isSound()
                        && !MAY_BE_BLANK.contains(entry.name())) {
                    value.error("expected a value", "give one, or remove the key");
                }
            }
        }
        return new Fields(map, values);
    }

    /** A map, with each key that is a slip for an absent one of these reported and put right. */
    public static Field respelt(Field field, Collection<String> keys) {
        if (!(field.node() instanceof Node.Mapping map)) {
            return field;
        }
        List<Node.Entry> entries = new ArrayList<>(map.entries());
        for (int i = 0; i < entries.size(); i++) {
            Node.Entry entry = entries.get(i);
            Optional<String> meant =
                    keys.contains(entry.name()) ? Optional.empty() : Spelling.nearest(entry.name(), keys);
            if (meant.isPresent()
                    && entries.stream().noneMatch(other -> other.name().equals(meant.get()))) {
                Position place = entry.key().position();
                field.diagnostics().misspelt(place, entry.name(), meant.get());
                entries.set(i, new Node.Entry(new Node.Scalar(meant.get(), true, place), entry.value()));
            }
        }
        return new Field(new Node.Mapping(entries, map.position()), field.diagnostics());
    }

    /** The documents that declare something of one kind, by the name that they give it. */
    public static Map<String, Fields> byName(List<Field> documents, String kind, Vocabulary vocabulary) {
        Map<String, Fields> named = new TreeMap<>();
        for (Field document : documents) {
            Fields fields = of(document, vocabulary);
            fields.required(kind, "its_name")
                    .ifPresent(field -> field.name().ifPresent(name -> {
                        Fields first = named.putIfAbsent(name, fields);
                        if (first != null) {
                            field.error(
                                    kind + " '" + name + "' is already declared at " + first.positionOf(kind),
                                    "rename one of the two");
                        }
                    }));
        }
        return named;
    }

    /** The place of a key's value; without one, the map's. */
    public Position positionOf(String key) {
        return get(key).orElse(map).position();
    }

    public Optional<Field> get(String key) {
        return Optional.ofNullable(values.get(key)).filter(field -> !field.isNull());
    }

    public boolean has(String key) {
        return get(key).isPresent();
    }

    /** The value of a key that must be there; the example goes into the hint. */
    public Optional<Field> required(String key, String example) {
        if (!has(key)
                && map.isMap()
                && (!values.containsKey(key) || values.get(key).isSound())) {
            map.error("missing key '" + key + "'", "add it, as in '" + key + ": " + example + "'");
        }
        return get(key);
    }

    /** The value of the one of two keys that is given. */
    public Optional<Field> either(String one, String other) {
        return has(one) == has(other)
                ? map.refuse("expected either '" + one + "' or '" + other + "'", "give exactly one of the two")
                : get(one).or(() -> get(other));
    }

    /** Reports each of these keys that is given, for a reason that follows its name. */
    public void forbid(List<String> keys, String reason, String hint) {
        keys.forEach(key -> get(key).ifPresent(field -> field.error("'" + key + "' " + reason, hint)));
    }

    /** Whether a key has the second of two words as its value, and not the first, which is its default. */
    public boolean chooses(String key, String usual, String other) {
        return get(key).flatMap(field -> field.word(usual, other))
                .filter(other::equals)
                .isPresent();
    }

    public @Nullable String text(String key) {
        return get(key).flatMap(Field::text).orElse(null);
    }

    public boolean flag(String key, boolean absent) {
        return get(key).flatMap(Field::flag).orElse(absent);
    }

    public List<Field> items(String key) {
        return get(key).map(Field::items).orElse(List.of());
    }

    public List<Field.Named> entries(String key) {
        return get(key).map(Field::entries).orElse(List.of());
    }

    /** Whether the values of these keys have been understood so far. */
    public boolean areSound(String... keys) {
        return Stream.of(keys).allMatch(key -> get(key).map(Field::isSound).orElse(true));
    }

    /** The map under a key; an empty one if the key is absent. */
    public Fields fields(String key, Vocabulary vocabulary) {
        return get(key).map(field -> of(field, vocabulary)).orElseGet(() -> new Fields(map, Map.of()));
    }
}
