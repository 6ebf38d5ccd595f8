package dev.stagecraft.resolve;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.EntityId;
import dev.stagecraft.model.Publish;
import dev.stagecraft.model.Store;
import dev.stagecraft.model.Value;
import dev.stagecraft.resolve.entity.ColumnBinder;
import dev.stagecraft.resolve.entity.Draft;
import dev.stagecraft.resolve.entity.Entities;
import dev.stagecraft.resolve.entity.ReferenceBinder;
import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.resolve.field.Fields;
import dev.stagecraft.resolve.field.ModelsFolder;
import dev.stagecraft.resolve.field.Vocabulary;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Binds an entity's {@code publish}, and puts its targets in the order that their lookups need. */
record PublishBinder(Entities entities, ReferenceBinder references, ModelsFolder folder) {
    /** Empty for an entity that is not staged, is terminal, or is an org model whose mapping is incomplete. */
    Optional<Publish> bind(Draft draft) {
        Entity entity = draft.entity();
        Fields fields = draft.publish();
        if (entity.artefact() == null || entity.store() instanceof Store.Terminal) {
            return Optional.empty();
        }
        List<Column> params = fields.get("params")
                .map(map -> ColumnBinder.columns(map, Vocabulary.PARAMETER, Publish.OPTIONS))
                .orElse(List.of());
        Optional<Field> body = fields.get("body");
        List<Publish.Target> targets = new ArrayList<>();
        if (body.isPresent()) {
            fields.forbid(
                    List.of("values", "also", "where", "ignore_changes"),
                    "has no effect beside 'body'",
                    "remove it: the body does the writing");
        } else {
            ValueBinder values = new ValueBinder(entities, references, entity, params, Set.of());
            new TargetBinder(values, entity, fields).bind().ifPresent(targets::add);
            if (targets.isEmpty()) {
                return Optional.empty();
            }
            for (Field also : fields.items("also")) {
                also(values, also, targets).ifPresent(targets::add);
            }
        }
        checkNumbers(targets, fields);
        List<Column> columns = entity.columns();
        return Optional.of(new Publish(
                params,
                fields.get("scope").map(list -> list.columns(columns)).orElse(List.of()),
                inWriteOrder(targets, fields),
                fields.get("ignore_changes").map(list -> list.columns(columns)).orElse(List.of()),
                fields.chooses("replace_scope", "dataset", "tenant"),
                entities.isSystemOnly(entity),
                fields.chooses("on_invalid", "fail", "skip"),
                body.flatMap(folder::source)
                        .map(source -> source.text().strip())
                        .orElse(null),
                fields.get("function").flatMap(Field::identifier).orElse(null)));
    }

    private Optional<Publish.Target> also(ValueBinder values, Field field, List<Publish.Target> others) {
        Fields fields = Fields.of(field, Vocabulary.ALSO);
        Entity entity = values.source();
        return fields.required("entity", "book_tag")
                .flatMap(name -> entities.find(name, entity.id().component())
                        .flatMap(target -> writable(name, entity, target, others)))
                .flatMap(target -> new TargetBinder(values, target, fields).bind());
    }

    private Optional<Entity> writable(Field place, Entity entity, Entity target, List<Publish.Target> others) {
        String name = "'" + target.id().name() + "'";
        if (others.stream().anyMatch(other -> other.entity().equals(target.id()))) {
            return place.refuse(
                    "this publish writes " + name + " already",
                    "list each entity once; 'rows' and 'each' give it several rows");
        }
        if (target.store() instanceof Store.Terminal) {
            return place.refuse(name + " is terminal, so it has no store to write", "name another entity");
        }
        if ((target.tenant() && !entity.tenant())
                || (entities.isSystemOnly(target) && !entities.isSystemOnly(entity))) {
            return place.refuse(
                    name + " differs from '" + entity.id().name() + "' in which tenants it takes",
                    "give both the same 'tenant' and 'system_only'");
        }
        return Optional.of(target);
    }

    /** A table numbers a row as it is written, which is too late for the other rows of the same publish. */
    private void checkNumbers(List<Publish.Target> targets, Fields fields) {
        targets.stream()
                .flatMap(target -> target.lookups().stream())
                .filter(lookup -> entities.found(lookup).numbered()
                        && targets.stream().anyMatch(target -> target.entity().equals(lookup.entity())))
                .forEach(lookup -> fields.map()
                        .error(
                                "'" + lookup.entity().name() + "." + lookup.column()
                                        + "' cannot be looked up by the publish that writes those rows",
                                "publish the parents as an entity and a dataset of their own, or write a 'body'"));
    }

    private List<Publish.Target> inWriteOrder(List<Publish.Target> targets, Fields fields) {
        Map<EntityId, Publish.Target> byEntity = new LinkedHashMap<>();
        targets.forEach(target -> byEntity.put(target.entity(), target));
        Order<EntityId> order = Order.of(
                byEntity.keySet(),
                id -> Stream.concat(
                                requireNonNull(byEntity.get(id)).lookups().stream()
                                        .map(Value.Lookup::entity),
                                references.declared(id).stream().flatMap(reference -> reference.entity().stream()))
                        .filter(other -> !other.equals(id))
                        .toList());
        if (!order.cycle().isEmpty()) {
            fields.get("also")
                    .ifPresent(also -> also.error(
                            "the targets need each other: "
                                    + order.cycle().stream().map(EntityId::name).collect(joining(" -> ")),
                            "remove one of the lookups or references between them"));
            return targets;
        }
        return order.sorted().stream()
                .map(id -> requireNonNull(byEntity.get(id)))
                .toList();
    }
}
