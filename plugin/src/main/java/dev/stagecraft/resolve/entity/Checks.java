package dev.stagecraft.resolve.entity;

import dev.stagecraft.expression.Expression;
import dev.stagecraft.expression.Fault;
import dev.stagecraft.expression.Scope;
import dev.stagecraft.expression.SqlText;
import dev.stagecraft.model.Column;
import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.resolve.field.Fields;
import dev.stagecraft.sql.Sql;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Binds the {@code checks} of an entity or of its artefact table. Their SQL is passed through. */
final class Checks {
    private static final List<String> BOOKKEEPING =
            List.of("tenant_id", "dataset_id", "dq_row_id", "version", "valid_from", "valid_to");

    private Checks() {}

    /** Holds the checks to a table's columns, unless none is given. */
    static List<String> bind(Fields fields, List<Column> columns) {
        Set<String> checks = new LinkedHashSet<>();
        for (Field check : fields.items("checks")) {
            check.sql().ifPresent(sql -> {
                checks.add(sql);
                if (!columns.isEmpty()) {
                    reportUnknown(check, sql, columns);
                }
            });
        }
        return List.copyOf(checks);
    }

    private static void reportUnknown(Field check, String sql, List<Column> columns) {
        List<String> known = Stream.concat(Column.names(columns).stream(), BOOKKEEPING.stream())
                .toList();
        // The parser is slow to start, and few checks need it.
        if (SqlText.names(sql).stream().allMatch(name -> known.contains(name) || Sql.isKeyword(name))) {
            return;
        }
        try {
            Expression.parse(sql, new Scope(known, null), check::report);
        } catch (Fault unparsed) {
            // PostgreSQL reads more than the parser does, and judges the rest.
        }
    }
}
