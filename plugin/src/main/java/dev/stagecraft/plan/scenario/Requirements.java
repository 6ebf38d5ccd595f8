package dev.stagecraft.plan.scenario;

import dev.stagecraft.model.Artefact;
import dev.stagecraft.model.Check;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Reference;
import dev.stagecraft.model.Rule;
import dev.stagecraft.model.Value;
import dev.stagecraft.plan.publish.Feed;
import dev.stagecraft.sql.SqlType;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Tells the slots what the model asks of an entity's staged values, and notes what it asks of the rows together. */
final class Requirements {
    private final Subject subject;
    private final Entity entity;
    private final Feed own;
    private final Slots slots;

    /** The columns in which the two rows agree: those of a scope, and the parameters. */
    final Set<String> common = new HashSet<>();

    /** In a hierarchy, the column of the parent's row that each column names. */
    final Map<String, String> upward = new LinkedHashMap<>();

    /** The columns that the second row has to leave empty too, as it cannot be told what would name the first. */
    final Set<String> rootOnly = new HashSet<>();

    /** What each rule that can be worked out asks, by its name. The rules that matter most come first. */
    final Map<String, Wishes> rules = new LinkedHashMap<>();

    record Wishes(Rule rule, List<Demand> demands) {}

    Requirements(Subject subject, Slots slots) {
        this.subject = subject;
        entity = subject.entity();
        own = subject.own();
        this.slots = slots;
        entity.staging().columns().forEach(column -> slots.add(Inputs.staged(column.name()), column));
        for (Column param : subject.publish().params()) {
            slots.add(Inputs.param(param.name()), param);
            common.add(Inputs.param(param.name()));
        }
        entity.staging().checks().forEach(check -> slots.check(check, this::staged));
        entity.staging().indexes().stream()
                .filter(Artefact.Index::unique)
                .forEach(index -> slots.identify(
                        index.columns().stream().map(Inputs::staged).toList()));
        subject.feeds().forEach(this::learn);
        if (!subject.publish().scope().containsAll(entity.key())) {
            common.addAll(Inputs.of(own, subject.publish().scope()));
        }
        entity.rules().stream()
                .filter(Rule::enabled)
                .sorted(Comparator.comparing(rule -> rule.when() != null || rule.severity() != Rule.Severity.CRITICAL))
                .forEach(this::learn);
    }

    /** The name of a staged column's slot. */
    Optional<String> staged(String column) {
        return slots.find(Inputs.staged(column)).map(slot -> slot.name);
    }

    private void learn(Feed feed) {
        Entity target = feed.store().entity();
        Map<String, Value> values = feed.target().values();
        values.forEach((column, value) -> {
            if (value instanceof Value.Lookup lookup) {
                lookup.match().forEach((by, match) -> {
                    flow(match, subject.model().entity(lookup.entity()), by);
                    if (feed.own() && lookup.entity().equals(entity.id())) {
                        link(match, by);
                    }
                });
            } else {
                flow(value, target, column);
            }
            if (!target.column(column).nullable()) {
                Inputs.of(value).forEach(input -> slots.get(input).required = true);
            }
        });
        target.checks().forEach(check -> slots.check(check, column -> Inputs.copied(values.get(column))));
        Stream.concat(Stream.of(target.key()), target.unique().stream())
                .forEach(columns -> slots.identify(Inputs.of(feed, columns)));
        if (feed.target().where() != null) {
            slots.check(feed.target().where(), this::staged);
        }
        for (Reference reference : target.references()) {
            Value value = values.get(reference.columns().get(0));
            if (value == null || value instanceof Value.Lookup) {
                continue;
            }
            if (feed.own() && reference.entity().equals(Optional.of(entity.id()))) {
                link(value, reference.to().get(0));
            } else if (reference.entity().isEmpty()) {
                Inputs.of(value).stream()
                        .filter(input -> !slots.get(input).required)
                        .forEach(rootOnly::add);
            }
        }
    }

    private void flow(Value value, Entity target, String column) {
        List<String> inputs = Inputs.of(value);
        if (Inputs.copied(value).isPresent()) {
            slots.flow(inputs.get(0), target, column);
        } else if (inputs.size() == 1 && slots.get(inputs.get(0)).column.type().family() == SqlType.Family.TEXT) {
            // An expression of one text most often trims it, changes its case or casts it.
            SqlType type = target.column(column).type();
            if (type.family() != SqlType.Family.ARRAY && type.family() != SqlType.Family.BYTES) {
                slots.get(inputs.get(0)).types.add(type);
            }
        }
    }

    /** A value names the parent's row by one of the entity's own columns. */
    private void link(Value value, String column) {
        List<String> parents = Inputs.of(own, List.of(column));
        for (String input : Inputs.of(value)) {
            if (parents.contains(input)) {
                common.add(input);
            } else if (parents.size() == 1 && Inputs.of(value).size() == 1) {
                upward.put(input, parents.get(0));
                slots.get(parents.get(0)).types.add(slots.get(input).column.type());
            } else if (!slots.get(input).required) {
                rootOnly.add(input);
            }
        }
    }

    private void learn(Rule rule) {
        Check check = rule.check();
        if (check instanceof Check.Unique unique) {
            unique.columns().forEach(column -> slots.get(Inputs.staged(column.name())).identifies = true);
        }
        if (check instanceof Check.References references) {
            Reference reference = references.reference();
            reference.entity().filter(parent -> !subject.writes(parent)).ifPresent(parent -> {
                for (int i = 0; i < reference.to().size(); i++) {
                    slots.flow(
                            Inputs.staged(reference.columns().get(i)),
                            subject.model().entity(parent),
                            reference.to().get(i));
                }
                rules.put(rule.name(), new Wishes(rule, List.of()));
            });
        }
        new Demands(this::staged).of(check).ifPresent(wishes -> {
            rules.put(rule.name(), new Wishes(rule, wishes));
            wishes.forEach(slots::wish);
        });
    }
}
