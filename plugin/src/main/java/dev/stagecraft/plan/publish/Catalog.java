package dev.stagecraft.plan.publish;

import dev.stagecraft.model.Entity;
import dev.stagecraft.model.EntityId;
import dev.stagecraft.model.Model;
import dev.stagecraft.model.Reference;
import dev.stagecraft.model.Settings;
import dev.stagecraft.model.Store;
import dev.stagecraft.naming.Names;
import dev.stagecraft.plan.table.Stored;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What the plan of one entity needs to know of all the others. */
public final class Catalog {
    private final Model model;
    private final Names names;
    private final Map<EntityId, List<Feed>> feeds = new HashMap<>();
    private final Map<EntityId, Set<List<String>>> referenced = new HashMap<>();
    private final Map<EntityId, Set<String>> unguarded = new HashMap<>();

    public Catalog(Model model) {
        this.model = model;
        names = new Names(model.settings());
        for (Entity entity : model.entities().values()) {
            if (entity.publish() != null) {
                feedsOf(entity)
                        .forEach(feed -> feeds.computeIfAbsent(
                                        feed.store().entity().id(), id -> new ArrayList<>())
                                .add(feed));
            }
            for (Reference reference : entity.references()) {
                reference.entity().ifPresent(parent -> {
                    referenced
                            .computeIfAbsent(parent, id -> new LinkedHashSet<>())
                            .add(reference.to());
                    if (Stream.of(entity, model.entities().get(parent))
                            .anyMatch(side -> side != null && side.store() instanceof Store.Existing)) {
                        unguarded.computeIfAbsent(parent, id -> new HashSet<>()).addAll(reference.to());
                    }
                });
            }
        }
    }

    Settings settings() {
        return model.settings();
    }

    public Names names() {
        return names;
    }

    public Stored stored(EntityId id) {
        return new Stored(names.of(model.entity(id)));
    }

    /** The ways in which staged rows reach an entity's store. */
    List<Feed> feeds(EntityId store) {
        return feeds.getOrDefault(store, List.of());
    }

    /** The stores that an entity's staged rows reach. */
    List<Feed> feedsOf(Entity entity) {
        return Feed.of(entity, model);
    }

    /** Whether the store exists already, and some publish writes it by declaration. */
    public boolean needsLedger(Stored store) {
        return store.existing() != null && feeds(store.entity().id()).stream().anyMatch(Feed::declared);
    }

    /** The columns of an entity that are referred to with no trigger to see to it, since one of the tables is the user's. */
    Set<String> unguarded(EntityId id) {
        return unguarded.getOrDefault(id, Set.of());
    }

    /** The lists of an entity's columns that other entities refer to. */
    public Set<List<String>> referenced(EntityId id) {
        return referenced.getOrDefault(id, Set.of());
    }
}
