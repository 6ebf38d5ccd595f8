package dev.stagecraft.plan.scenario;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.expression.Clause;
import dev.stagecraft.model.Check;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Rule;
import dev.stagecraft.plan.publish.Feed;
import dev.stagecraft.sql.SqlType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes an entity's sample rows: from its examples as far as they go, and else from what the model says. */
final class Sampler {
    private final Subject subject;
    private final Entity entity;
    private final Feed own;
    private final Slots slots;

    private final Requirements requirements;

    /** The stored columns whose change makes a new version. */
    private final List<String> compared = new ArrayList<>();

    /** The inputs that reach one of those columns unchanged. */
    private final Set<String> copied = new HashSet<>();

    Sampler(Subject subject) {
        this.subject = subject;
        entity = subject.entity();
        own = subject.own();
        slots = new Slots(subject.model());
        requirements = new Requirements(subject, slots);
        own.target().values().forEach((column, value) -> {
            if (!entity.key().contains(column)
                    && !subject.publish().ignoreChanges().contains(column)) {
                compared.add(column);
                Inputs.copied(value).ifPresent(copied::add);
            }
        });
    }

    Samples samples() {
        List<Map<String, Cell>> examples = examples();
        Map<String, Cell> first = complete(examples.stream().findFirst(), 1, Map.of());
        Predicate<Map<String, Cell>> sameKey = row -> agree(entity.key(), first, row);
        Predicate<Map<String, Cell>> below = row -> requirements.upward.entrySet().stream()
                .allMatch(link -> Objects.equals(row.get(link.getKey()), first.get(link.getValue())));
        Map<String, Cell> second = complete(
                examples.stream()
                        .skip(1)
                        .filter(sameKey.negate())
                        .min(Comparator.comparing((Map<String, Cell> row) -> !below.test(row))
                                .thenComparing(row -> !sameScope(first, row))),
                2,
                first);
        Map<Integer, Map<String, Cell>> rows = new TreeMap<>(Map.of(1, first));
        // Where parameters or checks fix the key, a dataset holds one row.
        if (!sameKey.test(second)) {
            rows.put(2, second);
        }
        boolean sameScope = rows.containsKey(2) && sameScope(first, second);

        Optional<Map<String, Cell>> changed = examples.stream()
                .skip(1)
                .filter(sameKey)
                .findFirst()
                .map(example -> {
                    Map<String, Cell> row = new HashMap<>(first);
                    row.putAll(example);
                    return row;
                });
        changed = changed.or(() -> change(first, second)).filter(any -> !subject.byHand());
        changed.ifPresent(row -> rows.put(Samples.CHANGED, row));
        boolean sure = changed.filter(row -> copied.stream().anyMatch(name -> differs(name, first, row)))
                .isPresent();

        List<Rule> off = entity.rules().stream()
                .filter(rule -> rule.enabled() && !holds(rule, rows))
                .toList();
        for (Requirements.Wishes wishes : requirements.rules.values()) {
            Optional<Map<String, Cell>> broken =
                    holds(wishes.rule(), rows) ? broken(wishes.rule(), wishes.demands(), first) : Optional.empty();
            if (broken.isPresent()) {
                rows.put(Samples.BROKEN, broken.get());
                return new Samples(rows, sure, sameScope, off, wishes.rule());
            }
        }
        return new Samples(rows, sure, sameScope, off, null);
    }

    /** The examples that {@code where} lets through, the roots of a hierarchy first. */
    private List<Map<String, Cell>> examples() {
        String where = own.target().where();
        List<Demand> selects = where == null
                ? List.of()
                : new Conditions(requirements::staged).of(Clause.of(where)).orElse(List.of());
        List<Map<String, Cell>> examples = new ArrayList<>();
        for (Map<String, @Nullable String> example : entity.examples()) {
            Map<String, Cell> row = new HashMap<>();
            example.forEach((column, text) -> requirements
                    .staged(column)
                    .ifPresent(name -> row.put(name, Cell.of(slots.get(name).column, text))));
            if (Demand.met(selects, row)) {
                examples.add(row);
            }
        }
        examples.sort(Comparator.comparing(row -> requirements.upward.keySet().stream()
                .anyMatch(name -> !row.getOrDefault(name, Cell.NULL).isNull())));
        return examples;
    }

    private Map<String, Cell> complete(Optional<Map<String, Cell>> example, int n, Map<String, Cell> first) {
        Map<String, Cell> row = new HashMap<>(example.orElse(Map.of()));
        List<String> selecting = own.target().where() == null
                ? List.of()
                : Inputs.of(own.target().where());
        requirements.upward.forEach((name, parent) -> {
            boolean root = n == 1
                    || (example.isPresent() && row.getOrDefault(name, Cell.NULL).isNull());
            Cell named = first.getOrDefault(parent, Cell.NULL);
            row.put(
                    name,
                    root ? Cell.NULL : named.text() == null ? named : Cell.of(slots.get(name).column, named.text()));
        });
        for (Slot slot : slots.all()) {
            if (!row.containsKey(slot.name)) {
                boolean leftOut = slot.name.startsWith("staged.")
                        ? example.isPresent() && !selecting.contains(slot.name)
                        : slot.column.defaultSql() != null;
                row.put(slot.name, cell(slot, row, n, first.get(slot.name), leftOut));
            }
        }
        return row;
    }

    private Cell cell(Slot slot, Map<String, Cell> row, int n, @Nullable Cell inFirst, boolean leftOut) {
        if (inFirst != null && requirements.common.contains(slot.name)) {
            return inFirst;
        }
        if (requirements.rootOnly.contains(slot.name)) {
            return Cell.NULL;
        }
        Optional<Cell> absent = leftOut ? slot.absent() : Optional.empty();
        if (absent.isPresent()) {
            return absent.get();
        }
        if (inFirst == null) {
            return slot.pick(row, n, List.of());
        }
        // A single example is a safer guide than the types to whatever cannot be worked out.
        return slot.identifies || entity.examples().isEmpty() ? slot.pick(row, n, List.of(inFirst)) : inFirst;
    }

    private boolean sameScope(Map<String, Cell> first, Map<String, Cell> other) {
        return agree(subject.publish().scope(), first, other);
    }

    /** Whether some stored columns get the same from both rows. The other has the first's values where it has none. */
    private boolean agree(List<String> columns, Map<String, Cell> first, Map<String, Cell> other) {
        return Inputs.of(own, columns).stream()
                .allMatch(name -> !other.containsKey(name) || other.get(name).equals(first.get(name)));
    }

    private static boolean differs(String name, Map<String, Cell> one, Map<String, Cell> other) {
        Cell left = requireNonNull(one.get(name));
        Cell right = requireNonNull(other.get(name));
        return !left.isAmong(List.of(right))
                && Stream.of(left, right).allMatch(cell -> cell.isNull() || cell.text() != null);
    }

    /** The first row with one other value, at best in plain text that is stored as it is. */
    private Optional<Map<String, Cell>> change(Map<String, Cell> first, Map<String, Cell> second) {
        Set<String> fixed = new HashSet<>(Inputs.of(own, entity.key()));
        Stream.of(
                        requirements.common,
                        requirements.rootOnly,
                        requirements.upward.keySet(),
                        requirements.upward.values())
                .forEach(fixed::addAll);
        Set<String> referring = new HashSet<>();
        entity.references().forEach(reference -> referring.addAll(Inputs.of(own, reference.columns())));
        List<Slot> candidates = Inputs.of(own, compared).stream()
                .map(slots::get)
                .filter(slot -> !fixed.contains(slot.name) && !slot.opaque)
                .sorted(Comparator.comparing((Slot slot) -> !copied.contains(slot.name))
                        .thenComparing(slot -> referring.contains(slot.name))
                        .thenComparing(slot -> slot.identifies)
                        .thenComparing(slot -> slot.column.type().family() != SqlType.Family.TEXT))
                .toList();
        for (Slot slot : candidates) {
            Cell was = requireNonNull(first.get(slot.name));
            List<Cell> taken = slot.identifies ? List.of(was, requireNonNull(second.get(slot.name))) : List.of(was);
            Cell cell = slot.pick(first, was.text() == null ? 2 : Samples.CHANGED, taken);
            if (!cell.isAmong(taken)) {
                return Optional.of(slot.in(first, cell));
            }
        }
        return Optional.empty();
    }

    private boolean holds(Rule rule, Map<Integer, Map<String, Cell>> rows) {
        if (rule.check() instanceof Check.Unique unique) {
            Map<String, Cell> second = rows.get(2);
            return second == null
                    || rows.entrySet().stream()
                            .allMatch(row -> row.getKey() == 2
                                    || unique.columns().stream()
                                            .anyMatch(column ->
                                                    differs(Inputs.staged(column.name()), row.getValue(), second)));
        }
        Requirements.Wishes wishes = requirements.rules.get(rule.name());
        return wishes != null
                && rows.values().stream()
                        .allMatch(row -> wishes.demands().stream().allMatch(wish -> wish.holds(row)));
    }

    /** A row that surely breaks a rule which stops a publish. Of a free condition, only a part may have been read. */
    private Optional<Map<String, Cell>> broken(Rule rule, List<Demand> wishes, Map<String, Cell> first) {
        boolean stops = rule.severity() == Rule.Severity.CRITICAL
                && rule.when() == null
                && rule.failed().isZero();
        if (!stops || !(rule.check() instanceof Check.OfColumn check)) {
            return Optional.empty();
        }
        boolean collated =
                check instanceof Check.Between && check.column().type().family() == SqlType.Family.TEXT;
        return wishes.stream()
                .filter(wish -> !collated && check.column().type().family() != SqlType.Family.OTHER)
                .flatMap(wish -> slots.breaking(wish, first).stream())
                .findFirst();
    }
}
