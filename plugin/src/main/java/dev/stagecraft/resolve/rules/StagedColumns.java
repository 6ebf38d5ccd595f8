package dev.stagecraft.resolve.rules;

import dev.stagecraft.expression.Expression;
import dev.stagecraft.expression.Fault;
import dev.stagecraft.expression.Scope;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Condition;
import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.resolve.field.Fields;
import dev.stagecraft.sql.SqlType;
import dev.stagecraft.syntax.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the parts of a rule that name staged columns.
 *
 * @param subject the column that a template is applied to
 */
record StagedColumns(List<Column> columns, @Nullable String subject) {

    /** The rule's {@code column}. In a template it may be left out. */
    Optional<Column> column(Fields rule) {
        if (subject != null && !rule.has("column")) {
            return Column.find(columns, subject);
        }
        return rule.required(
                        "column", columns.isEmpty() ? "name" : columns.get(0).name())
                .flatMap(this::column);
    }

    /** The rule's {@code column} or {@code columns}; none after an error. */
    List<Column> columns(Fields rule) {
        Optional<Field> several = rule.get("columns");
        if (several.isEmpty()) {
            return column(rule).stream().toList();
        }
        rule.get("column").ifPresent(one -> one.error("both 'column' and 'columns' are given", "keep one of them"));
        List<Field> items = several.get().items();
        List<Column> found =
                items.stream().flatMap(item -> column(item).stream()).toList();
        if (items.isEmpty() || Set.copyOf(Column.names(found)).size() < found.size()) {
            several.get().error("expected one or more different columns", "name each column once");
        }
        return found.size() == items.size() ? found : List.of();
    }

    /** Whether a value is {@code {column}}, which YAML reads as a map where it has no quotes. */
    static boolean isSubject(Field field) {
        return field.node() instanceof Node.Mapping map
                ? map.entries().size() == 1 && map.get("column").isPresent()
                : field.node() instanceof Node.Scalar scalar && scalar.text().equals(Scope.SUBJECT);
    }

    private Optional<Column> column(Field field) {
        if (isSubject(field)) {
            return subject == null
                    ? field.refuse("no column stands for {column}", "use a template, with 'column' or 'columns'")
                    : Column.find(columns, subject);
        }
        return field.column(columns);
    }

    /** A description or a note. */
    Optional<String> prose(Field field) {
        return field.text().map(text -> filled(text).strip());
    }

    Optional<Condition> condition(Field field) {
        return field.parsed(text -> {
            Map<String, SqlType.Family> families = new HashMap<>();
            columns.forEach(column -> families.put(column.name(), column.type().family()));
            Expression expression = Expression.parse(text, scope(), families, field::report);
            List<Column> reads = expression.columns().stream()
                    .flatMap(name -> Column.find(columns, name).stream())
                    .toList();
            if (reads.size() == 1 && expression.sql().equals(reads.get(0).sql()) && !mayBeBoolean(reads.get(0))) {
                throw new Fault(0, text.length(), "this column is not boolean", "compare it, or add 'is not null'");
            }
            return new Condition(filled(text).strip(), expression.sql(), reads);
        });
    }

    private static boolean mayBeBoolean(Column column) {
        return column.type().family() == SqlType.Family.BOOLEAN || column.type().family() == SqlType.Family.OTHER;
    }

    Optional<Condition> verbatim(Field field) {
        return field.parsed(scope()::verbatim).map(sql -> Condition.of(sql, columns));
    }

    Scope scope() {
        return new Scope(Column.names(columns), subject);
    }

    private String filled(String text) {
        return subject == null ? text : text.replace(Scope.SUBJECT, subject);
    }
}
