package dev.stagecraft.naming;

import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Publish;
import dev.stagecraft.model.Store;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.sql.SqlName;
import java.util.List;

/** Names of one entity's objects and files. */
public record EntityNames(Names names, Entity entity) {
    /** The steps that a publish may take for each of its targets. */
    public static final List<String> STEPS = List.of("rows", "changes", "missing");

    /** The code of its artefact type. */
    public String artefactType() {
        return entity.plural();
    }

    public SqlName artefactTable() {
        return names.object("dq_" + entity.plural(), "_artefact_tbl");
    }

    public SqlName artefactView() {
        return names.object("dq_" + entity.plural(), "_artefact_vw");
    }

    /** The view through which the artefact view reads the artefact table, subject to that table's policies. */
    public SqlName artefactRowsView() {
        return names.object("dq_" + entity.plural(), "_artefact_rows_vw");
    }

    /** The table that holds its published rows. */
    public SqlName store() {
        if (entity.store() instanceof Store.Existing existing) {
            return existing.table();
        }
        return entity.store() instanceof Store.Terminal ? artefactTable() : own("_tbl");
    }

    public SqlName liveView() {
        return own("_vw");
    }

    public SqlName ledger() {
        return own("_ledger_tbl");
    }

    public SqlName historyFunction() {
        return own("_history_fn");
    }

    public SqlName publishFunction() {
        Publish publish = entity.publish();
        return publish != null && publish.function() != null
                ? new SqlName(names.settings().schema(), publish.function())
                : names.object(component() + "_publish_" + entity.plural(), "_from_dq_fn");
    }

    public SqlName validateFunction() {
        return own("_validate_fn");
    }

    public SqlName writeFunction() {
        return own("_write_fn");
    }

    /** One step of its publish for one target: {@code rows}, {@code changes} or {@code missing}. */
    public SqlName stepFunction(Entity target, String step) {
        String stem = component() + "_" + entity.plural();
        return names.object(
                target.id().equals(entity.id()) ? stem : stem + "_to_" + target.plural(), "_" + step + "_fn");
    }

    /** The name of an index or a constraint of a generated table. */
    public static SqlName part(SqlName table, String label, String suffix) {
        String stem = table.name().substring(0, table.name().length() - "tbl".length());
        return new SqlName(table.schema(), Sql.shortened(stem + label, suffix));
    }

    public String subject() {
        return component() + ".v1.ops.publish_" + entity.plural() + "_from_dq";
    }

    /** {@code refdata}, as a folder's name. */
    public String folder() {
        return Names.fileName(component());
    }

    /** {@code refdata_currencies}, the start of the names of its files in the component's folders. */
    public String file() {
        return Names.fileName(component() + "_" + entity.plural());
    }

    /** {@code dq_currencies_artefact}, the start of the names of its artefact table's files. */
    public String artefactFile() {
        return "dq_" + Names.fileName(entity.plural()) + "_artefact";
    }

    private SqlName own(String suffix) {
        return names.object(component() + "_" + entity.plural(), suffix);
    }

    private String component() {
        return entity.id().component();
    }
}
