package dev.stagecraft.syntax;

import dev.stagecraft.diagnostic.Position;
import java.util.List;
import java.util.Optional;

/** A part of a model file. Scalars stay as typed: {@code NO}, {@code 010} and {@code 1.10} are text. */
public sealed interface Node {
    Position position();

    default boolean isNull() {
        return false;
    }

    /** The items of a list. A single value counts as a list of one. */
    default List<Node> items() {
        return List.of(this);
    }

    /** The value of a key, if this is a map that has it. */
    default Optional<Node> get(String key) {
        return Optional.empty();
    }

    /** The same, if it is text. */
    default Optional<Scalar> scalar(String key) {
        return get(key).map(value -> value instanceof Scalar text && !text.isNull() ? text : null);
    }

    /**
     * Text.
     *
     * @param plain whether it stood without quotes, so that it may mean a null, a number or a truth value
     */
    record Scalar(String text, boolean plain, Position position) implements Node {
        @Override
        public boolean isNull() {
            return plain && (text.isEmpty() || text.equals("~") || text.equalsIgnoreCase("null"));
        }

        /** The place of a part of the text. */
        public Position positionOf(int offset, int length) {
            int quote = plain ? 0 : 1;
            return position.length() == text.length() + 2 * quote
                    ? position.part(offset + quote, length)
                    : traced(offset, length);
        }

        /** Follows the text's visible characters through the file, past escapes, indentation and line breaks. */
        private Position traced(int offset, int length) {
            String file = position.source().text();
            int at = 0;
            for (int line = 1; line < position.line(); line++) {
                at = file.indexOf('\n', at) + 1;
            }
            at += position.column() - (plain ? 2 : 1);
            for (int i = 0; i <= offset && i < text.length(); i++) {
                at = Character.isWhitespace(text.charAt(i)) ? at : file.indexOf(text.charAt(i), at + 1);
                if (at < 0 && !text.substring(0, i + 1).isBlank()) {
                    return position;
                }
            }
            int line = 1
                    + (int) file.chars()
                            .limit(Math.max(at, 0))
                            .filter(c -> c == '\n')
                            .count();
            return at < 0 ? position : position.source().at(line, at - file.lastIndexOf('\n', at), length);
        }
    }

    /** A list. */
    record Sequence(List<Node> items, Position position) implements Node {}

    /** A map, in the order of the file. No key occurs twice. */
    record Mapping(List<Entry> entries, Position position) implements Node {
        @Override
        public Optional<Node> get(String key) {
            for (Entry entry : entries) {
                if (entry.name().equals(key)) {
                    return Optional.of(entry.value());
                }
            }
            return Optional.empty();
        }
    }

    /** One key of a map, with its value. */
    record Entry(Scalar key, Node value) {
        public String name() {
            return key.text();
        }
    }
}
