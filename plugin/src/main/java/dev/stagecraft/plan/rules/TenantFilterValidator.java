package dev.stagecraft.plan.rules;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.expression.SqlText;
import dev.stagecraft.expression.TableReference;
import dev.stagecraft.model.Check;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Model;
import dev.stagecraft.model.Publish;
import dev.stagecraft.model.Rule;
import dev.stagecraft.model.Store;
import dev.stagecraft.model.Value;
import dev.stagecraft.naming.EntityNames;
import dev.stagecraft.naming.Names;
import dev.stagecraft.sql.SqlName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reports SQL in rules and mappings that reads a table of several tenants' rows without restricting it to one. */
public final class TenantFilterValidator {
    private static final String TENANT_ID = "tenant_id";
    private static final String DATASET_ID = "dataset_id";
    private static final List<String> REGISTRY_RELATIONS = List.of(
            "loads_tbl",
            "publications_tbl",
            "validation_runs_tbl",
            "run_records_tbl",
            "validation_failures_tbl",
            "validation_failures_vw");

    private final Map<String, List<TenantTable>> tablesByName = new HashMap<>();
    private final Diagnostics diagnostics;

    /** A table or view of several tenants' rows, and the column that separates them. */
    private record TenantTable(SqlName name, String filterColumn) {
        boolean isStaging() {
            return filterColumn.equals(DATASET_ID);
        }
    }

    private TenantFilterValidator(Model model, Diagnostics diagnostics) {
        this.diagnostics = diagnostics;
        Names names = new Names(model.settings());
        REGISTRY_RELATIONS.forEach(relation -> addTables(TENANT_ID, names.dq(relation)));
        for (Entity entity : model.entities().values()) {
            if (!entity.tenant()
                    || (entity.publish() != null && entity.publish().systemOnly())) {
                continue;
            }
            EntityNames entityNames = names.of(entity);
            if (entity.artefact() != null) {
                addTables(
                        DATASET_ID,
                        entityNames.artefactTable(),
                        entityNames.artefactView(),
                        entityNames.artefactRowsView());
            }
            if (!(entity.store() instanceof Store.Terminal)) {
                addTables(TENANT_ID, entityNames.store(), entityNames.liveView(), entityNames.ledger());
            }
        }
    }

    public static void validate(Model model, Diagnostics diagnostics) {
        TenantFilterValidator validator = new TenantFilterValidator(model, diagnostics);
        for (Entity entity : model.entities().values()) {
            entity.rules().stream().filter(rule -> !rule.allTenants()).forEach(validator::validateRule);
            entity.targets().forEach(target -> validator.validateTarget(entity, target));
        }
    }

    private void addTables(String filterColumn, SqlName... names) {
        for (SqlName name : names) {
            tablesByName.computeIfAbsent(name.name(), _ -> new ArrayList<>()).add(new TenantTable(name, filterColumn));
        }
    }

    private void validateRule(Rule rule) {
        String sql = switch (rule.check()) {
            case Check.Query query -> query.sql();
            case Check.Holds holds -> holds.condition().sql();
            default -> null;
        };
        Stream.of(sql, rule.when() == null ? null : rule.when().sql())
                .flatMap(text -> findUnfilteredTables(text, true))
                .distinct()
                .forEach(table -> diagnostics.error(
                        rule.position(),
                        "rule '" + rule.name() + "' reads every tenant's rows of " + table.name(),
                        (table.isStaging()
                                        ? "read {batch}, or select shared rows with 'dataset_id = dq_dataset_id_fn(code)'"
                                        : "add 'tenant_id = {tenant}' for that table, in the query that names it")
                                + "; to read all tenants, set 'all_tenants: true'"
                                + " (in a suite, under the expectation's \"meta\")"));
    }

    private void validateTarget(Entity entity, Publish.Target target) {
        Stream<String> valueSql = target.values().values().stream()
                .flatMap(value -> switch (value) {
                    case Value.Plain plain -> Stream.of(plain);
                    case Value.Lookup lookup -> lookup.match().values().stream();
                })
                .map(Value.Plain::sql);
        Stream.concat(valueSql, Stream.concat(target.each().values().stream(), Stream.ofNullable(target.where())))
                .flatMap(sql -> findUnfilteredTables(sql, false))
                .distinct()
                .forEach(table -> diagnostics.error(
                        entity.position(),
                        "'values', 'where' or 'each' for '%s' reads every tenant's rows of %s"
                                .formatted(target.entity().name(), table.name()),
                        "use a lookup, which reads the target tenant's rows, or a 'body'; for fixed rows, compare '%s' with '='"
                                .formatted(table.filterColumn())));
    }

    private Stream<TenantTable> findUnfilteredTables(@Nullable String sql, boolean requiresPlaceholder) {
        if (sql == null) {
            return Stream.empty();
        }
        List<TableReference> references = TableReference.findAll(sql);
        boolean lacksPlaceholder = requiresPlaceholder && !references.isEmpty() && !SqlText.hasToken(sql, "{tenant}");
        return references.stream()
                .flatMap(reference -> tablesByName.getOrDefault(reference.name(), List.of()).stream()
                        .filter(table -> reference.schema() == null
                                || reference.schema().equals(table.name().schema()))
                        .filter(table -> !reference.filterColumns().contains(table.filterColumn())
                                || (lacksPlaceholder && !table.isStaging())));
    }
}
