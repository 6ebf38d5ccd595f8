package dev.stagecraft.plan.scenario;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.expression.Clause;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Model;
import dev.stagecraft.model.Reference;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** The columns of some sample rows. It hands each what the model says of it, and of wherever its values end up. */
final class Slots {
    private final Model model;
    private final Map<String, Slot> byName = new LinkedHashMap<>();
    private final Set<List<Object>> flows = new HashSet<>();

    Slots(Model model) {
        this.model = model;
    }

    Slot add(String name, Column column) {
        Slot slot = new Slot(name, column);
        byName.put(name, slot);
        return slot;
    }

    Collection<Slot> all() {
        return byName.values();
    }

    Optional<Slot> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    Slot get(String name) {
        return requireNonNull(byName.get(name));
    }

    /** These help to tell rows apart. Names that have no slot are passed over. */
    void identify(Collection<String> names) {
        names.forEach(name -> find(name).ifPresent(slot -> slot.identifies = true));
    }

    /** A slot's values end up in a stored column, and so in whatever that refers to. */
    void flow(String name, Entity entity, String column) {
        if (!flows.add(List.of(name, entity.id(), column))) {
            return;
        }
        get(name).types.add(entity.column(column).type());
        for (String check : entity.checks()) {
            Conditions conditions = new Conditions(read -> Optional.of(name).filter(same -> read.equals(column)));
            Clause.of(check).conjuncts().stream()
                    .flatMap(part -> conditions.of(part).orElse(List.of()).stream())
                    .filter(Demand.OfValue.class::isInstance)
                    .forEach(this::demand);
        }
        for (Reference reference : entity.references()) {
            int place = reference.columns().indexOf(column);
            if (place >= 0) {
                reference
                        .entity()
                        .ifPresent(parent ->
                                flow(name, model.entity(parent), reference.to().get(place)));
            }
        }
    }

    /** The rows have to meet a condition, in which each name stands for the slot that the function gives. */
    void check(String condition, Function<String, Optional<String>> slot) {
        for (Clause part : Clause.of(condition).conjuncts()) {
            new Conditions(slot)
                    .of(part)
                    .ifPresentOrElse(
                            found -> found.forEach(this::demand),
                            () -> part.names().stream()
                                    .flatMap(name -> slot.apply(name).stream())
                                    .forEach(name -> get(name).opaque = true));
        }
    }

    private void demand(Demand demand) {
        demand.columns().forEach(name -> get(name).demands.add(demand));
        if (demand instanceof Demand.Present present && !present.negated()) {
            get(present.column()).required = true;
        }
    }

    void wish(Demand wish) {
        wish.columns().forEach(name -> get(name).wishes.add(wish));
    }

    /** A row with one other value, which the tables take and which breaks a wish. */
    Optional<Map<String, Cell>> breaking(Demand wish, Map<String, Cell> row) {
        Slot slot = get(wish.columns().get(0));
        Predicate<Cell> breaks = cell -> {
            Map<String, Cell> changed = slot.in(row, cell);
            return !slot.opaque
                    && !wish.holds(changed)
                    && all().stream().allMatch(each -> Demand.met(each.demands, changed));
        };
        Optional<Cell> found = slot.column.nullable() && breaks.test(Cell.NULL)
                ? Optional.of(Cell.NULL)
                : slot.first(row, 1, List.of(wish), breaks.and(cell -> cell.text() != null));
        return found.map(cell -> slot.in(row, cell));
    }
}
