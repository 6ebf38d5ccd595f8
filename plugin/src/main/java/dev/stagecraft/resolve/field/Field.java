package dev.stagecraft.resolve.field;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.diagnostic.Position;
import dev.stagecraft.expression.Fault;
import dev.stagecraft.expression.SqlText;
import dev.stagecraft.model.Column;
import dev.stagecraft.sql.Spellings;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.sql.SqlName;
import dev.stagecraft.syntax.Node;
import java.time.DateTimeException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A value in a model file, to be read as the shape that its key calls for. A value of another shape is reported and
 * read as absent, so that binding goes on and one run finds every error.
 */
public record Field(Node node, Diagnostics diagnostics) {
    public Position position() {
        return node.position();
    }

    public boolean isMap() {
        return node instanceof Node.Mapping;
    }

    public boolean isNull() {
        return node.isNull();
    }

    /** Whether it is a number with no quotes. */
    public boolean isNumber() {
        return node instanceof Node.Scalar scalar
                && scalar.plain()
                && Literals.number(scalar.text()).isPresent();
    }

    public void warning(String message, String hint) {
        diagnostics.warning(position(), message, hint);
    }

    public void error(String message, String hint) {
        diagnostics.error(position(), message, hint);
    }

    /** Reports an error, and gives the absent value that stands for it. */
    public <T> Optional<T> refuse(String message, String hint) {
        error(message, hint);
        return Optional.empty();
    }

    public Optional<String> text() {
        if (node instanceof Node.Scalar scalar) {
            return scalar.isNull()
                    ? refuse("expected a value", "give one, or remove the key")
                    : Optional.of(scalar.text());
        }
        return refuse(
                "expected one value, not a " + (isMap() ? "map" : "list"),
                "give one; if it is text that starts with a bracket, put it in quotes");
    }

    /** What a reader makes of the text. Where it gives nothing, or throws as the JDK's parsers do, that is reported. */
    public <T> Optional<T> as(String kind, String hint, Function<String, Optional<T>> reader) {
        return text().flatMap(text -> {
            try {
                return reader.apply(text).or(() -> refuse("'" + text + "' is no " + kind, hint));
            } catch (IllegalArgumentException | DateTimeException e) {
                return refuse("'" + text + "' is no " + kind, hint);
            }
        });
    }

    /** The text, if it passes a test. */
    public Optional<String> checked(String kind, String hint, Predicate<String> test) {
        return as(kind, hint, text -> Optional.of(text).filter(test));
    }

    public Optional<Boolean> flag() {
        return text().flatMap(text -> Spellings.truth(text)
                .or(() -> refuse("expected true or false, not '" + text + "'", "write true or false")));
    }

    /** One of a few fixed words, in any letter case. */
    public Optional<String> word(String... words) {
        return text().flatMap(text -> among("value", text.toLowerCase(Locale.ROOT), List.of(words)));
    }

    /** The constant that it spells, in any letter case. */
    public <E extends Enum<E>> Optional<E> constant(String kind, E[] constants) {
        List<String> known = Stream.of(constants).map(Enum::toString).toList();
        return text().flatMap(text -> among(kind, text.toLowerCase(Locale.ROOT), known))
                .map(word -> constants[known.indexOf(word)]);
    }

    /** The name of something that was declared elsewhere, such as a column. */
    public Optional<String> oneOf(String kind, Collection<String> known) {
        return text().flatMap(text -> among(kind, text, known));
    }

    /** The same for what another file may declare. */
    public Optional<String> declared(String kind, Collection<String> known) {
        return diagnostics.hasAllModels() ? oneOf(kind, known) : text().filter(known::contains);
    }

    public Optional<String> among(String kind, String name, Collection<String> known) {
        if (known.contains(name)) {
            return Optional.of(name);
        }
        if (name.contains(",") && Stream.of(name.split(",")).map(String::strip).allMatch(known::contains)) {
            return refuse("'" + name + "' is read as one " + kind, "put a list between brackets");
        }
        diagnostics.unknown(position(), kind, name, known);
        return Optional.empty();
    }

    /** A name that is being declared. */
    public Optional<String> name() {
        return text().flatMap(text ->
                text.isBlank() || text.chars().anyMatch(Character::isISOControl) || text.contains("${")
                        ? refuse("a name cannot be blank, or hold a control character or '${'", "choose another name")
                        : Optional.of(text));
    }

    /** A name that is declared to PostgreSQL as it is. */
    public Optional<String> identifier() {
        return name().flatMap(name -> Sql.bytes(name) <= Sql.MAX_NAME_BYTES
                ? Optional.of(name)
                : refuse("the name is longer than PostgreSQL's " + Sql.MAX_NAME_BYTES + " bytes", "shorten it"));
    }

    /** A table's name as SQL spells it. */
    public Optional<SqlName> table(String defaultSchema) {
        return name().flatMap(name ->
                as("table name", "write it as in legacy.currency", text -> SqlName.parse(text, defaultSchema)));
    }

    /** SQL that is passed through, and so must not break the statement around it. */
    public Optional<String> sql() {
        Optional<Fault> fault = text().flatMap(SqlText::problem);
        fault.ifPresent(this::report);
        return fault.isPresent()
                ? Optional.empty()
                : checked("SQL", "write one expression", sql -> !sql.isBlank()).map(String::strip);
    }

    /** SQL for a value, over these names. YAML takes the quotes off {@code '010'}, which SQL would then read as 10. */
    public Optional<String> sqlValue(Collection<String> names) {
        return sql().flatMap(sql -> SqlText.lacksQuotes(sql, names)
                ? refuse(
                        "this is neither a column nor text in SQL",
                        "for text, write \"'" + sql + "'\": YAML takes one pair of quotes off")
                : Optional.of(sql));
    }

    /** What a parser makes of the text. A fault is reported at its place in that text. */
    public <T> Optional<T> parsed(Function<String, T> parser) {
        try {
            return text().map(parser);
        } catch (Fault fault) {
            report(fault);
            return Optional.empty();
        }
    }

    public void report(Fault fault) {
        diagnostics.error(
                ((Node.Scalar) node).positionOf(fault.offset(), fault.length()), fault.message(), fault.hint());
    }

    public Optional<Column> column(List<Column> known) {
        return oneOf("column", Column.names(known)).flatMap(name -> Column.find(known, name));
    }

    /** One column or a list of them, each among the given ones and none twice. */
    public List<String> columns(List<Column> columns) {
        List<String> known = Column.names(columns);
        Set<String> names = new LinkedHashSet<>();
        for (Field item : items()) {
            if (item.oneOf("column", known).filter(name -> !names.add(name)).isPresent()) {
                item.error("the column is listed twice", "list it once");
            }
        }
        if (items().isEmpty()) {
            error("expected at least one column", "name a column, or remove the key");
        }
        return List.copyOf(names);
    }

    /** The items of a list. A single value counts as a list of one. */
    public List<Field> items() {
        return node.items().stream().map(this::at).toList();
    }

    /** Whether it is a map with this key, be its value null or not. */
    public boolean has(String key) {
        return node.get(key).isPresent();
    }

    /** The value of one key, before it is known which other keys the map may have. */
    public Optional<Field> get(String key) {
        return node.get(key).map(this::at).filter(field -> !field.isNull());
    }

    /** The entries of a map whose keys the user chooses. */
    public List<Named> entries() {
        if (node instanceof Node.Mapping map) {
            return map.entries().stream()
                    .map(entry -> new Named(entry.name(), at(entry.key()), at(entry.value())))
                    .toList();
        }
        error("expected a map", "write 'name: value' pairs, indented or between braces");
        return List.of();
    }

    /** Whether all of it has been understood so far. */
    boolean isSound() {
        return !diagnostics.isUnusable(position())
                && (isMap()
                        ? entries().stream()
                                .allMatch(entry ->
                                        entry.key().isSound() && entry.value().isSound())
                        : !(node instanceof Node.Sequence) || items().stream().allMatch(Field::isSound));
    }

    private Field at(Node other) {
        return new Field(other, diagnostics);
    }

    /** One entry of a map. */
    public record Named(String name, Field key, Field value) {}
}
