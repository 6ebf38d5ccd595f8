package dev.stagecraft.resolve.suite;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.expression.Fault;
import dev.stagecraft.expression.SqlText;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Condition;
import dev.stagecraft.model.Literal;
import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.resolve.field.Fields;
import dev.stagecraft.sql.SqlType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads an expectation's {@code row_condition}: one comparison as text, or a tree of objects. */
record RowCondition(Arguments arguments) {
    private static final String QUOTED = "(?:\"[^\"]*+\"|'[^']*+')";
    private static final String NUMBER = "[-+]?\\d++(?:\\.\\d*+)?(?:[eE][-+]?\\d{1,3})?";
    private static final Pattern COMPARISON = Pattern.compile("\\s*+col\\(\\s*+(?<column>" + QUOTED + ")\\s*+\\)\\s*+"
            + "(?:(?i:\\.notnull\\(\\))|(?<operator>[=!<>]=|[<>])\\s*+(?:(?<number>" + NUMBER + ")|(?<text>" + QUOTED
            + ")|date\\(\\s*+(?<date>" + QUOTED + ")\\s*+\\)))\\s*+");
    private static final Pattern AS_SQL = Pattern.compile("\\s*+[`\"]?+(?<column>\\w++)[`\"]?+\\s*+"
            + "(?:(?i:is not null)|(?<operator>[=!<>]=|<>|[=<>])\\s*+(?<value>" + NUMBER + "|" + QUOTED + "))\\s*+");
    private static final Map<String, String> OPERATORS =
            Map.of("==", "=", "!=", "<>", "<", "<", "<=", "<=", ">", ">", ">=", ">=", "IN", "in", "NOT_IN", "not in");

    /** Empty for a blank condition, as after an error. */
    Optional<Condition> read(Field field) {
        Optional<String> sql =
                field.isMap() ? tree(field) : field.parsed(text -> text.isBlank() ? "" : comparison(text, field));
        return sql.filter(text -> !text.isEmpty()).map(text -> Condition.of(text, arguments.columns()));
    }

    private String comparison(String text, Field place) {
        Matcher parts = COMPARISON.matcher(text);
        if (!parts.lookingAt()) {
            throw new Fault(0, text.length(), "this row_condition cannot be read", "write it as " + rewrite(text));
        }
        if (parts.end() < text.length()) {
            throw new Fault(
                    parts.end(),
                    text.length() - parts.end(),
                    "a row_condition is one comparison, and text follows it",
                    "join comparisons with an object of type \"and\" or \"or\", or use 'when' in the model");
        }
        Column column = arguments.column(unquoted(parts.group("column")), place);
        if (parts.group("operator") == null) {
            return column.sql() + " is not null";
        }
        String number = parts.group("number");
        String value = number != null ? number : unquoted(parts.group(parts.group("text") != null ? "text" : "date"));
        return compare(column, parts.group("operator"), arguments.bound(value, number != null, column.type(), place));
    }

    private static String rewrite(String text) {
        Matcher parts = AS_SQL.matcher(text);
        if (!parts.matches()) {
            return "col(\"status\") == \"shipped\", col(\"total\") > 0 or col(\"email\").notnull()";
        }
        String column = "col(\"" + parts.group("column") + "\")";
        String operator = parts.group("operator");
        return operator == null
                ? column + ".notnull()"
                : column + " " + Map.of("=", "==", "<>", "!=").getOrDefault(operator, operator) + " "
                        + parts.group("value").replaceAll("^'|'$", "\"");
    }

    private static String unquoted(String text) {
        return text.substring(1, text.length() - 1);
    }

    private static String compare(Column column, String operator, Literal value) {
        boolean ordersText = column.type().family() == SqlType.Family.TEXT && operator.matches("[<>]=?");
        return column.sql() + (ordersText ? " collate \"C\" " : " ") + OPERATORS.get(operator) + " " + value.sql();
    }

    private Optional<String> tree(Field node) {
        return node.get("type")
                .or(() -> node.refuse("a condition is an object with a \"type\"", "add \"type\": \"comparison\""))
                .flatMap(type -> type.oneOf("condition type", List.of("comparison", "nullity", "and", "or")))
                .flatMap(type -> switch (type) {
                    case "comparison" ->
                        comparison(Fields.of(node, List.of("type", "column", "operator", "parameter")));
                    case "nullity" -> nullity(Fields.of(node, List.of("type", "column", "is_null")));
                    default -> junction(type, Fields.of(node, List.of("type", "conditions")));
                });
    }

    private Optional<String> junction(String type, Fields fields) {
        List<Field> conditions = fields.items("conditions");
        if (conditions.isEmpty()) {
            return fields.map().refuse("\"" + type + "\" has no \"conditions\"", "list at least one");
        }
        return Optional.of(conditions.stream()
                .flatMap(condition -> tree(condition).stream())
                .map(sql -> type.equals("and") ? SqlText.conjunct(sql) : sql)
                .collect(joining(" " + type + " ")));
    }

    private Optional<String> nullity(Fields fields) {
        Optional<Boolean> isNull = fields.required("is_null", "true").flatMap(Field::flag);
        return column(fields).flatMap(column -> isNull.map(yes -> column.sql() + (yes ? " is null" : " is not null")));
    }

    private Optional<String> comparison(Fields fields) {
        Optional<String> operator = fields.required("operator", "==")
                .flatMap(field -> field.oneOf("operator", new TreeSet<>(OPERATORS.keySet())));
        Optional<Field> parameter = fields.required("parameter", "1");
        Optional<Field> late = parameter.flatMap(value -> value.get("$PARAMETER"));
        if (late.isPresent()) {
            Suite.refuseParameters(fields);
            return Optional.empty();
        }
        return column(fields)
                .flatMap(column -> operator.flatMap(sign -> parameter.flatMap(value -> sign.endsWith("IN")
                        ? Optional.of(among(column, sign, arguments.values(value, column)))
                        : arguments.bound(value, column.type()).map(literal -> compare(column, sign, literal)))));
    }

    private static String among(Column column, String operator, List<Literal> values) {
        return values.isEmpty()
                ? String.valueOf(operator.equals("NOT_IN"))
                : column.sql() + " " + OPERATORS.get(operator)
                        + values.stream().map(Literal::sql).collect(joining(", ", " (", ")"));
    }

    private Optional<Column> column(Fields fields) {
        return fields.required("column", "{name: status}")
                .flatMap(column -> arguments.column(column.get("name").orElse(column)));
    }
}
