package dev.stagecraft.plan.publish;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.expression.SqlText;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Settings;
import dev.stagecraft.naming.EntityNames;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.sql.SqlName;
import dev.stagecraft.sql.SqlType.Family;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The {@code params} and {@code dataset} that an author's expressions can read. */
record Context(EntityNames names, Run run) {
    /** Those that the expressions do read, for a {@code from} clause. */
    List<String> sources(List<String> expressions) {
        Set<String> aliases = new HashSet<>();
        expressions.forEach(sql -> SqlText.qualified(sql).forEach(name -> aliases.add(name.alias())));
        List<String> from = new ArrayList<>();
        if (aliases.contains("params")) {
            from.add(requireNonNull(names.entity().publish()).params().stream()
                    .map(param -> parameter(param) + " as " + param.sql())
                    .collect(joining(", ", "(select ", ") params")));
        }
        if (aliases.contains("dataset")) {
            from.add(dataset());
        }
        return from;
    }

    /** A query in parentheses for one row of the expressions. */
    String select(List<String> expressions) {
        List<String> from = sources(expressions);
        return "(select " + String.join(", ", expressions) + (from.isEmpty() ? "" : " from " + String.join(", ", from))
                + ")";
    }

    private String dataset() {
        Settings.Registry registry = names.names().settings().registry();
        SqlName table = registry == null ? names.names().dq("datasets_tbl") : registry.table();
        String live = registry == null ? "" : "(" + registry.where() + ")";
        return "(select * from %s where %s) dataset".formatted(table, Sql.and("id = " + run + ".dataset_id", live));
    }

    private String parameter(Column param) {
        Family family = param.type().family();
        String given = family == Family.ARRAY || family == Family.JSON || family == Family.OTHER
                ? "(select p.%1$s from jsonb_to_record(%2$s.params) p (%1$s %3$s))"
                        .formatted(param.sql(), run, param.type())
                : "(%s.params ->> %s)::%s".formatted(run, Sql.literal(param.name()), param.type());
        return param.defaultSql() == null ? given : "coalesce(" + given + ", " + param.defaultSql() + ")";
    }
}
