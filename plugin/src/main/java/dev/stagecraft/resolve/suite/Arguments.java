package dev.stagecraft.resolve.suite;

import dev.stagecraft.diagnostic.Spelling;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Literal;
import dev.stagecraft.model.Range;
import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.resolve.field.Fields;
import dev.stagecraft.resolve.field.Literals;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.sql.SqlType;
import dev.stagecraft.syntax.Node;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code kwargs} of one expectation. What Great Expectations only finds wrong when it runs is a warning here, and
 * the rule gets its result at run time too.
 */
final class Arguments {
    private static final Set<SqlType.Family> MOMENTS =
            Set.of(SqlType.Family.DATE, SqlType.Family.TIMESTAMP, SqlType.Family.TIMESTAMPTZ);

    private final Fields kwargs;
    private final List<Column> columns;
    private @Nullable String absent;

    Arguments(Fields kwargs, List<Column> columns) {
        this.kwargs = kwargs;
        this.columns = columns;
    }

    Fields kwargs() {
        return kwargs;
    }

    List<Column> columns() {
        return columns;
    }

    /** The names of the columns that the expectation is about. */
    List<String> named() {
        return Stream.of("column", "column_A", "column_B", "column_list")
                .flatMap(key -> kwargs.items(key).stream())
                .flatMap(field -> field.name().stream())
                .toList();
    }

    /** A column that was asked for and is not staged. */
    Optional<String> absent() {
        return Optional.ofNullable(absent);
    }

    /** The column of that name, or else one that differs in letter case alone. */
    Optional<Column> find(String name) {
        return Column.find(columns, name)
                .or(() -> columns.stream()
                        .filter(column -> column.name().equalsIgnoreCase(name))
                        .findFirst());
    }

    Optional<Column> column(String key) {
        return kwargs.required(key, "a_column").flatMap(this::column);
    }

    Optional<Column> column(Field field) {
        return field.name().map(name -> column(name, field));
    }

    /** For a column that is not staged, a stand-in that takes any value; {@link #absent} then names it. */
    Column column(String name, Field place) {
        return find(name).orElseGet(() -> {
            absent = name;
            place.warning(
                    "'" + name + "' is not a staged column, so this rule will be in error",
                    Spelling.hint(name, Column.names(columns)));
            return Column.of(name, new SqlType("unknown", List.of(), 0), place.position());
        });
    }

    /** The values of a list, less those that stand for none. */
    List<Literal> values(Field list, Column column) {
        return list.items().stream()
                .filter(item -> !item.isNull()
                        && !(item.node() instanceof Node.Scalar scalar
                                && scalar.plain()
                                && scalar.text().equals("NaN")))
                .flatMap(item -> item.text().map(text -> literal(text, column.type(), item)).stream())
                .distinct()
                .toList();
    }

    Range range(SqlType type) {
        return new Range(
                kwargs.get("min_value").flatMap(field -> bound(field, type)).orElse(null),
                kwargs.get("max_value").flatMap(field -> bound(field, type)).orElse(null),
                kwargs.flag("strict_min", false),
                kwargs.flag("strict_max", false));
    }

    Optional<Range> exactly() {
        return kwargs.required("value", "3")
                .flatMap(field -> bound(field, Literals.NUMBER))
                .map(Range::exactly);
    }

    Optional<Literal> bound(Field field, SqlType type) {
        return field.text().map(text -> bound(text, field.isNumber(), type, field));
    }

    /** A number is never compared with text as text, where 10 would come before 9. */
    Literal bound(String text, boolean number, SqlType type, Field place) {
        if (number && type.family() == SqlType.Family.TEXT) {
            warn(place, "the number " + text + " is compared with text");
            return new Literal(text, text);
        }
        return literal(text, type, place);
    }

    private static Literal literal(String text, SqlType type, Field place) {
        if (MOMENTS.contains(type.family()) && text.matches("(?s)\\s*\\d\\d?[-./ ]\\d\\d?[-./ ]\\d.*")) {
            place.error("'" + text + "' is one date or another, by the server's settings", "write it as in 2025-12-31");
        }
        Optional<Literal> timeOfDay = type.family() == SqlType.Family.DATE
                ? Literals.of(text, new SqlType("timestamp", List.of(), 0))
                        .map(moment -> new Literal(moment.text(), "timestamp " + moment.sql()))
                : Optional.empty();
        return Literals.of(text, type).or(() -> timeOfDay).orElseGet(() -> {
            warn(place, Literals.misfit(text, type, "the column"));
            return new Literal(text, Sql.literal(text));
        });
    }

    private static void warn(Field place, String problem) {
        place.warning(problem + ", so this rule may be in error", "mend the value, or the column's type");
    }
}
