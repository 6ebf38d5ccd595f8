package dev.stagecraft.migration;

import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.EntityId;
import dev.stagecraft.naming.EntityNames;
import dev.stagecraft.plan.EntityPlan;
import dev.stagecraft.plan.table.TablePlan;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * An entity as far as its rows are concerned.
 *
 * @param store the table that holds its published rows, whoever creates it
 * @param exposed the views and functions that users call and grant, by what they are for
 * @param references those that its generated store keeps true, in words
 * @param tables those that Stagecraft creates for it
 */
record EntityShape(
        EntityId id,
        String plural,
        List<String> key,
        boolean tenant,
        boolean history,
        String store,
        Map<String, String> exposed,
        List<String> references,
        Map<Role, TableShape> tables) {

    /** What a table is for. */
    enum Role {
        ARTEFACT,
        STORE,
        LEDGER;

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }

        /** The model's columns from which the table's are made. */
        List<Column> columns(Entity entity) {
            return this == ARTEFACT ? entity.staging().columns() : entity.columns();
        }
    }

    static EntityShape of(EntityPlan plan) {
        Entity entity = plan.entity();
        Map<Role, TableShape> tables = new TreeMap<>();
        for (Role role : Role.values()) {
            TablePlan table = switch (role) {
                case ARTEFACT -> plan.artefact();
                case STORE -> plan.table();
                case LEDGER -> plan.ledger();
            };
            if (table != null) {
                tables.put(role, TableShape.of(table, role.columns(entity)));
            }
        }
        return new EntityShape(
                entity.id(),
                entity.plural(),
                entity.key(),
                entity.tenant(),
                entity.history(),
                plan.names().store().toString(),
                exposed(plan),
                plan.guards().stream()
                        .filter(EntityPlan.Guard::triggered)
                        .map(guard -> guard.column() + " to " + guard.parent().table() + "."
                                + guard.to().name() + (guard.shared() ? " shared" : ""))
                        .toList(),
                tables);
    }

    private static Map<String, String> exposed(EntityPlan plan) {
        EntityNames names = plan.names();
        Map<String, String> exposed = new TreeMap<>();
        if (plan.table() != null) {
            exposed.put("live_view", names.liveView().toString());
        }
        if (plan.artefact() != null) {
            exposed.put("artefact_view", names.artefactView().toString());
            exposed.put("validate", names.validateFunction().toString());
        }
        if (plan.entity().publish() != null) {
            exposed.put("publish", names.publishFunction().toString());
        }
        return exposed;
    }

    /** Whether its artefact table is its only store. */
    boolean isTerminal() {
        TableShape artefact = tables.get(Role.ARTEFACT);
        return artefact != null && artefact.name().toString().equals(store);
    }
}
