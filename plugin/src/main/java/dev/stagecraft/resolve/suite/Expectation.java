package dev.stagecraft.resolve.suite;

import dev.stagecraft.expression.Dialects;
import dev.stagecraft.expression.Fault;
import dev.stagecraft.expression.Query;
import dev.stagecraft.expression.Regex;
import dev.stagecraft.expression.Scope;
import dev.stagecraft.model.Check;
import dev.stagecraft.model.Check.Skip;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Range;
import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.resolve.field.Fields;
import dev.stagecraft.resolve.field.Literals;
import dev.stagecraft.sql.SqlType;
import dev.stagecraft.sql.SqlType.Family;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Gives an expectation the meaning that Great Expectations gives it on PostgreSQL. */
record Expectation(Arguments arguments) {
    /** The names of Python's and pandas' types, which suites that were written for data frames use. */
    private static final Map<String, Set<Family>> PYTHON_TYPES = Map.of(
            "str|string|string_types|unicode|object|object_|O", Set.of(Family.TEXT),
            "u?int\\d*|long|U?Int\\d+", Set.of(Family.INTEGER),
            "float(16|32|64|_)?|Float\\d+|Decimal", Set.of(Family.FLOAT, Family.DECIMAL),
            "bool_?", Set.of(Family.BOOLEAN),
            "datetime(64.*)?|Timestamp|TIMESTAMP|DATETIME", Set.of(Family.TIMESTAMP, Family.TIMESTAMPTZ),
            "bytes", Set.of(Family.BYTES),
            "list|ARRAY", Set.of(Family.ARRAY),
            "dict", Set.of(Family.JSON));

    Optional<Check> check(ExpectationType type) {
        return switch (type) {
            case COLUMN_VALUES_TO_NOT_BE_NULL -> column().map(column -> new Check.NotNull(column, false));
            case COLUMN_VALUES_TO_BE_NULL -> column().map(column -> new Check.NotNull(column, true));
            case COLUMN_VALUES_TO_BE_UNIQUE -> column().map(column -> new Check.Unique(List.of(column), Skip.ANY_NULL));
            case COLUMN_VALUES_TO_BE_IN_SET -> inSet(false);
            case COLUMN_VALUES_TO_NOT_BE_IN_SET -> inSet(true);
            case COLUMN_VALUES_TO_MATCH_REGEX -> matches(regex(), false, false);
            case COLUMN_VALUES_TO_NOT_MATCH_REGEX -> matches(regex(), false, true);
            case COLUMN_VALUES_TO_MATCH_LIKE_PATTERN -> matches(like(), true, false);
            case COLUMN_VALUES_TO_NOT_MATCH_LIKE_PATTERN -> matches(like(), true, true);
            case COLUMN_VALUES_TO_BE_BETWEEN -> column().map(this::between);
            case COLUMN_VALUE_LENGTHS_TO_BE_BETWEEN -> column().map(this::lengths);
            case COLUMN_VALUE_LENGTHS_TO_EQUAL ->
                column().flatMap(column -> arguments.exactly().map(range -> new Check.Length(column, range)));
            case COLUMN_PAIR_VALUES_TO_BE_EQUAL -> pair("=");
            case COLUMN_PAIR_VALUES_A_TO_BE_GREATER_THAN_B -> pair(kwargs().flag("or_equal", false) ? ">=" : ">");
            case COMPOUND_COLUMNS_TO_BE_UNIQUE -> compound();
            case TABLE_ROW_COUNT_TO_BE_BETWEEN -> Optional.of(new Check.RowCount(arguments.range(Literals.NUMBER)));
            case TABLE_ROW_COUNT_TO_EQUAL -> arguments.exactly().map(Check.RowCount::new);
            case TABLE_COLUMN_COUNT_TO_BE_BETWEEN ->
                Optional.of(new Check.ColumnCount(arguments.range(Literals.NUMBER)));
            case TABLE_COLUMN_COUNT_TO_EQUAL -> arguments.exactly().map(Check.ColumnCount::new);
            case COLUMN_TO_EXIST ->
                kwargs().required("column", "a_column").flatMap(Field::name).map(this::exists);
            case COLUMN_VALUES_TO_BE_OF_TYPE -> column().map(this::ofType);
            case UNEXPECTED_ROWS_EXPECTATION -> query();
            default -> column().map(column -> aggregate(column, type.statistic()));
        };
    }

    private Fields kwargs() {
        return arguments.kwargs();
    }

    private Optional<Column> column() {
        return arguments.column("column");
    }

    /** A list that is null, unlike an empty one, admits every value. */
    private Optional<Check> inSet(boolean negated) {
        if (!kwargs().values().containsKey("value_set")) {
            kwargs().required("value_set", "[1, 2]");
        }
        return column().map(column -> kwargs().get("value_set")
                .map(list -> new Check.InSet(column, arguments.values(list, column), null, negated))
                .orElse(new Check.InSet(column, List.of(), null, true)));
    }

    private Optional<Check> matches(Optional<String> pattern, boolean like, boolean negated) {
        return column().flatMap(column -> pattern.map(text -> new Check.Matches(column, text, like, negated)));
    }

    private Optional<String> like() {
        return kwargs().required("like_pattern", "a%").flatMap(Field::text);
    }

    private Optional<String> regex() {
        return kwargs().required("regex", "^a")
                .flatMap(field -> field.parsed(python -> {
                    String pattern = Dialects.fromPython(python);
                    try {
                        Regex.check(pattern);
                    } catch (Fault fault) {
                        throw pattern.equals(python)
                                ? fault
                                : new Fault(0, python.length(), fault.message(), fault.hint());
                    }
                    return pattern;
                }));
    }

    private Check between(Column column) {
        Range range = arguments.range(column.type());
        if (Literals.order(range, column.type()) > 0) {
            return new Check.Shape(column.name() + " is within its bounds", "min_value is above max_value", false);
        }
        return bounded(column, range, new Check.Between(column, range));
    }

    private Check lengths(Column column) {
        Range range = arguments.range(Literals.NUMBER);
        return bounded(column, range, new Check.Length(column, range));
    }

    /** A test of each row with no bound never succeeds there, though a test of a figure does. */
    private static Check bounded(Column column, Range range, Check check) {
        return range.min() == null && range.max() == null
                ? new Check.Shape(column.name() + " is within its bounds", "no bound is given", false)
                : check;
    }

    private Check aggregate(Column column, Check.Statistic statistic) {
        return new Check.Aggregate(
                column, statistic, arguments.range(Literals.typeOf(statistic, column.type())), false);
    }

    private Optional<Check> pair(String operator) {
        Skip skip = skip(ExpectationType.SKIPS_OF_PAIR);
        Optional<Column> right = arguments.column("column_B");
        return arguments
                .column("column_A")
                .flatMap(left -> right.map(other -> new Check.Pair(left, operator, other, skip)));
    }

    private Optional<Check> compound() {
        Skip skip = skip(ExpectationType.SKIPS_OF_LIST);
        return kwargs().required("column_list", "[a, b]")
                .flatMap(list -> list.items().isEmpty()
                        ? list.refuse("the list of columns is empty", "name the columns")
                        : Optional.of(new Check.Unique(
                                list.items().stream()
                                        .flatMap(item -> arguments.column(item).stream())
                                        .distinct()
                                        .toList(),
                                skip)));
    }

    @SuppressWarnings("EnumOrdinal") // Callers list their words in the order of Skip's constants.
    private Skip skip(List<String> words) {
        return kwargs().get("ignore_row_if")
                .flatMap(field -> field.oneOf("value", words))
                .map(word -> Skip.values()[words.indexOf(word)])
                .orElse(Skip.ALL_NULL);
    }

    private Check exists(String name) {
        List<Column> columns = arguments.columns();
        int index = arguments.find(name).map(columns::indexOf).orElse(-1);
        Optional<Integer> wanted = kwargs().get("column_index")
                .flatMap(field -> field.checked(
                        "index",
                        "write a whole number; the first column is 0",
                        text -> text.matches("-?\\d{1,6}(\\.0*)?")))
                .map(text -> new BigDecimal(text).intValue());
        return new Check.Shape(
                name + " is a staged column"
                        + wanted.map(at -> ", at index " + at).orElse(""),
                index < 0 ? "absent" : "at index " + index,
                index >= 0
                        && wanted.map(at -> at == index || at + columns.size() == index)
                                .orElse(true));
    }

    private Check ofType(Column column) {
        SqlType actual = column.type();
        String wanted = kwargs().text("type_");
        if (wanted == null) {
            kwargs().required("type_", "INTEGER");
            return new Check.Shape(column.name() + " has a type", actual.toString(), true);
        }
        boolean python = PYTHON_TYPES.entrySet().stream()
                .anyMatch(names ->
                        wanted.matches(names.getKey()) && names.getValue().contains(actual.family()));
        boolean sql = Stream.of(wanted, wanted.replace('_', ' '))
                .flatMap(name -> SqlType.parse(name).stream())
                .anyMatch(type -> type.name().equals(actual.name()) && type.dimensions() == actual.dimensions());
        return new Check.Shape(column.name() + " is of type " + wanted, actual.toString(), python || sql);
    }

    private Optional<Check> query() {
        Scope scope = new Scope(Column.names(arguments.columns()), null);
        return kwargs().either("unexpected_rows_query", "query")
                .flatMap(field ->
                        field.parsed(text -> Query.parse(text.stripTrailing().replaceFirst(";\\z", ""), scope)))
                .map(Check.Query::new);
    }
}
