package dev.stagecraft.syntax.org;

import dev.stagecraft.diagnostic.Position;
import dev.stagecraft.sql.SqlName;
import dev.stagecraft.syntax.Node.Mapping;
import dev.stagecraft.syntax.Node.Scalar;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An org model's foreign keys, as the references of an entity document.
 *
 * @param stores the tables that have a model, which a reference then names
 */
record ForeignKeys(OrgModel model, Map<SqlName, OrgModel> stores) {
    /** By column. */
    Map<String, Mapping> references() {
        Map<String, Mapping> references = new HashMap<>();
        for (Section key : model.file.root().under("Foreign keys")) {
            String column = key.title().text();
            // With skip_check the store itself takes rows that have no parent.
            if (model.switches.flag(key, "skip_check") || model.isBookkeeping(column)) {
                continue;
            }
            if (!model.has(column)) {
                model.faults.unknown(
                        key.title().position(),
                        "column",
                        column,
                        model.columns.stream().map(known -> known.name().text()).toList());
            }
            key.required("table", model.faults)
                    .flatMap(model::table)
                    .flatMap(table -> reference(key, table, stores.get(table)))
                    .ifPresent(reference -> references.put(column, reference));
        }
        return references;
    }

    /** Empty for a foreign key that cannot be checked beforehand. The store's own trigger still holds rows to it. */
    private Optional<Mapping> reference(Section key, SqlName table, @Nullable OrgModel parent) {
        Position place = key.property("table").orElseThrow().position();
        Scalar to = key.property("target_column").orElseGet(() -> Nodes.text("id", place));
        boolean shared = model.switches.flag(key, "use_system_tenant");
        Nodes reference = new Nodes(place).put("shared", shared);
        if (parent != null && parent.tenant && !model.tenant && !shared) {
            return Optional.empty();
        }
        if (parent == null || !parent.has(to.text())) {
            return Optional.of(reference
                    .put("table", table.toString())
                    .put("to", to)
                    .put("open_end", model.openEnd())
                    .map());
        }
        return model.find(key.title().text())
                .filter(column -> column.canReferTo(parent.find(to.text()).orElseThrow()))
                .map(column ->
                        reference.put("entity", parent.id() + "." + to.text()).map());
    }
}
