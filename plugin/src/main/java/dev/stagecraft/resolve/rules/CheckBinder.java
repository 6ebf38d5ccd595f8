package dev.stagecraft.resolve.rules;

import dev.stagecraft.expression.Dialects;
import dev.stagecraft.expression.Fault;
import dev.stagecraft.expression.Query;
import dev.stagecraft.expression.Regex;
import dev.stagecraft.model.Check;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Literal;
import dev.stagecraft.model.Range;
import dev.stagecraft.resolve.entity.ReferenceBinder;
import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.resolve.field.Fields;
import dev.stagecraft.resolve.field.Literals;
import dev.stagecraft.sql.SqlType;
import dev.stagecraft.sql.SqlType.Family;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Binds the keys of one rule that its type gives it. */
record CheckBinder(
        Entity entity, Fields rule, StagedColumns staged, Enumerations enumerations, ReferenceBinder references) {

    Optional<Check> bind(RuleType type) {
        return switch (type) {
            case NOT_NULL -> staged.column(rule).map(column -> new Check.NotNull(column, false));
            case UNIQUE ->
                Optional.of(staged.columns(rule))
                        .filter(columns -> !columns.isEmpty())
                        .map(columns -> new Check.Unique(columns, Check.Skip.ANY_NULL));
            case IN_SET, NOT_IN_SET -> inSet(type == RuleType.NOT_IN_SET);
            case MATCHES, NOT_MATCHES -> matches(type == RuleType.NOT_MATCHES);
            case BETWEEN -> staged.column(rule).flatMap(this::between);
            case LENGTH -> {
                Optional<Range> range = counts();
                yield staged.column(rule).flatMap(column -> range.map(bounds -> new Check.Length(column, bounds)));
            }
            case CHECK ->
                rule.either("expression", "sql")
                        .flatMap(field -> rule.has("sql") ? staged.verbatim(field) : staged.condition(field))
                        .map(condition -> new Check.Holds(condition, rule.has("sql")));
            case AGGREGATE -> aggregate();
            case ROW_COUNT -> counts().map(Check.RowCount::new);
            case COLUMN_COUNT -> counts().map(Check.ColumnCount::new);
            case QUERY -> query();
            case REFERENCES ->
                references.ofRule(entity, staged.columns(rule), rule).map(Check.References::new);
            case HAS_CHILDREN, CHILDREN_VALID, PARENT_VALID ->
                new FamilyBinder(references.entities()).bind(Check.Relation.valueOf(type.name()), entity, rule);
        };
    }

    private Optional<Check> inSet(boolean negated) {
        Optional<List<Field>> items = rule.either("values", "enumeration")
                .flatMap(
                        field -> rule.has("values") ? Optional.of(Enumerations.list(field)) : enumerations.find(field));
        return staged.column(rule)
                .flatMap(column -> items.map(list -> new Check.InSet(
                        column,
                        list.stream()
                                .flatMap(item -> member(item, column).stream())
                                .distinct()
                                .toList(),
                        rule.text("enumeration"),
                        negated)));
    }

    private static Optional<Literal> member(Field item, Column column) {
        return literal(item, column.type(), column.name())
                .flatMap(value -> column.type().family() == Family.INTEGER
                                && !value.text().matches("-?\\d+")
                        ? item.refuse(
                                Literals.misfit(value.text(), column.type(), column.name()), "write a whole number")
                        : Optional.of(value));
    }

    private static Optional<Literal> literal(Field field, SqlType type, String subject) {
        return field.text()
                .flatMap(text -> Literals.of(text, type)
                        .or(() -> field.refuse(
                                Literals.misfit(text, type, subject),
                                "write a value such as " + Literals.example(type))));
    }

    private Optional<Check> matches(boolean negated) {
        Optional<String> pattern = rule.required("pattern", "'^[A-Z]{3}$'")
                .flatMap(field -> field.parsed(text -> {
                    if (text.indexOf('\b') >= 0) {
                        throw new Fault(
                                0, text.length(), "YAML read \\b as a backspace", "put the pattern in single quotes");
                    }
                    String respelt = Dialects.withBoundaries(text);
                    Regex.check(respelt);
                    return respelt;
                }));
        return staged.column(rule)
                .flatMap(column -> pattern.map(text -> new Check.Matches(column, text, false, negated)));
    }

    private Optional<Check> between(Column column) {
        if (!column.type().isOrdered()) {
            return rule.map().refuse("values of type " + column.type() + " have no order", "use a 'check' rule");
        }
        return range(column.type(), column.name()).map(range -> new Check.Between(column, range));
    }

    private Optional<Check> aggregate() {
        Optional<Check.Statistic> statistic = rule.required("function", "mean")
                .flatMap(field -> field.constant("function", Check.Statistic.values()));
        return staged.column(rule)
                .flatMap(column -> statistic.flatMap(figure -> {
                    if (!exists(figure, column.type())) {
                        return rule.map()
                                .refuse(
                                        "there is no " + figure + " of " + column.name() + ", which is of type "
                                                + column.type(),
                                        "choose another function or column");
                    }
                    return range(Literals.typeOf(figure, column.type()), "the " + figure + " of " + column.name())
                            .map(range -> new Check.Aggregate(column, figure, range, true));
                }));
    }

    private static boolean exists(Check.Statistic statistic, SqlType type) {
        return switch (statistic) {
            case MEAN, SUM, MEDIAN, STDEV -> type.isNumber() || type.family() == Family.OTHER;
            case MIN, MAX ->
                type.isOrdered()
                        && !Set.of(Family.BOOLEAN, Family.UUID, Family.JSON, Family.BYTES)
                                .contains(type.family());
            case DISTINCT_COUNT -> true;
        };
    }

    private Optional<Check> query() {
        rule.required("description", "no order is placed before its customer joined");
        return rule.required("sql", "select * from {batch} where total < 0")
                .flatMap(field -> field.parsed(text -> Query.parse(text, staged.scope())))
                .map(Check.Query::new);
    }

    private Optional<Range> range(SqlType type, String subject) {
        return bounds(
                type,
                "'min' or 'max'",
                field -> type.family() == Family.TEXT && field.isNumber()
                        ? field.refuse(
                                subject + " is text, where '10' comes before '9'",
                                "put the bound in quotes to compare text, or use a 'length' rule or a 'check' with a cast")
                        : literal(field, type, subject));
    }

    private Optional<Range> counts() {
        Function<Field, Optional<Literal>> count = field -> field.as(
                "count",
                "write a whole number, 0 or more",
                text -> Literals.of(text, Literals.NUMBER)
                        .filter(value -> value.text().matches("\\d+")));
        Optional<Field> equals = rule.get("equals");
        if (equals.isPresent() && (rule.has("min") || rule.has("max"))) {
            return equals.get().refuse("'equals' cannot stand beside 'min' or 'max'", "keep one or the other");
        }
        return equals.isPresent()
                ? equals.flatMap(count).map(Range::exactly)
                : bounds(Literals.NUMBER, "'min', 'max' or 'equals'", count);
    }

    private Optional<Range> bounds(SqlType type, String keys, Function<Field, Optional<Literal>> reader) {
        if (!rule.has("min") && !rule.has("max")) {
            return rule.map().refuse("the rule has no bound", "add " + keys);
        }
        Range range = new Range(
                rule.get("min").flatMap(reader).orElse(null),
                rule.get("max").flatMap(reader).orElse(null),
                strict("min"),
                strict("max"));
        int order = Literals.order(range, type);
        return order > 0 || (order == 0 && (range.strictMin() || range.strictMax()))
                ? rule.map().refuse("no value lies between 'min' and 'max'", "give the lower bound as 'min'")
                : Optional.of(range);
    }

    private boolean strict(String bound) {
        boolean strict = rule.flag("strict_" + bound, false);
        if (strict && !rule.has(bound)) {
            rule.map().error("'strict_" + bound + "' has no '" + bound + "' to apply to", "add '" + bound + "'");
        }
        return strict;
    }
}
