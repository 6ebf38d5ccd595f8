package dev.stagecraft.plan.scenario;

import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.EntityId;
import dev.stagecraft.model.Model;
import dev.stagecraft.model.Store;
import dev.stagecraft.plan.table.Stored;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Makes up the values of parent rows, beyond those by which their children name them. */
final class ParentValues {
    private final Model model;

    /** How many rows of each entity have values so far, so that the next ones differ from them. */
    private final Map<EntityId, Integer> made = new HashMap<>();

    ParentValues(Model model) {
        this.model = model;
    }

    /** SQL for the further columns that a row cannot do without: one value for all rows, or one for each. */
    Map<String, List<String>> others(Entity entity, Set<String> given, Set<String> read, int most) {
        Slots slots = slots(entity, given, read);
        Map<String, Cell> row = new HashMap<>();
        Map<String, List<String>> values = new LinkedHashMap<>();
        int start = made.merge(entity.id(), most, Integer::sum) - most + 1;
        for (Slot slot : slots.all()) {
            List<Cell> cells = new ArrayList<>();
            example(entity, slot).or(slot::absent).ifPresent(cells::add);
            int count = cells.isEmpty() && slot.identifies ? most : 1;
            while (cells.size() < count) {
                cells.add(slot.pick(row, slot.identifies ? start + cells.size() : 1, cells));
            }
            row.put(slot.name, cells.get(0));
            if (!cells.get(0).isNull()) {
                values.put(slot.name, cells.stream().map(Cell::sql).toList());
            }
        }
        entity.columns().stream()
                .filter(column -> column.generated()
                        && !column.numbered()
                        && !given.contains(column.name())
                        && !(entity.store() instanceof Store.Generated))
                .forEach(column -> values.put(column.name(), List.of("gen_random_uuid()")));
        return values;
    }

    private Slots slots(Entity entity, Set<String> given, Set<String> read) {
        Slots slots = new Slots(model);
        for (Column column : entity.columns()) {
            if (!given.contains(column.name()) && !column.generated()) {
                slots.add(column.name(), column).required |= read.contains(column.name());
                slots.flow(column.name(), entity, column.name());
            }
        }
        entity.checks()
                .forEach(check -> slots.check(check, name -> slots.find(name).map(slot -> slot.name)));
        Stream.concat(Stream.of(entity.key(), List.copyOf(read)), entity.unique().stream())
                .filter(columns -> !columns.containsAll(given))
                .forEach(slots::identify);
        return slots;
    }

    private static Optional<Cell> example(Entity entity, Slot slot) {
        return entity.examples().stream()
                .filter(example -> example.containsKey(slot.name) && slot.required && !slot.identifies)
                .map(example -> Cell.of(slot.column, example.get(slot.name)))
                .findFirst();
    }

    /** SQL for the columns that the store has beside the entity's. */
    static Map<String, String> bookkeeping(Stored store) {
        Map<String, String> values = new LinkedHashMap<>();
        if (store.tenant()) {
            values.put("tenant_id", "dq_tenant");
        }
        if (store.terminal()) {
            values.put("dataset_id", "gen_random_uuid()");
        }
        Store.Existing existing = store.existing();
        if (existing != null) {
            values.putAll(existing.audit());
            if (store.history() && existing.version()) {
                values.put("version", existing.triggers() ? "0" : "1");
            }
            if (store.history()) {
                values.put("valid_from", "now()");
                values.put("valid_to", store.openEnd());
            }
        }
        return values;
    }
}
