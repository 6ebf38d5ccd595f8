package dev.stagecraft.model;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.diagnostic.Position;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One kind of thing that is stored, and perhaps staged and published.
 *
 * @param key the columns that rows are matched by, those of the publish scope among them
 * @param examples sample rows, by staged column; a column that is left out is absent from the map
 * @param artefact the staging shape; null unless the entity opted in
 * @param publish null unless the entity has a publish function
 */
public record Entity(
        EntityId id,
        String plural,
        @Nullable String description,
        List<Column> columns,
        List<String> key,
        boolean tenant,
        boolean history,
        List<String> checks,
        List<List<String>> indexes,
        List<List<String>> unique,
        List<Reference> references,
        List<Map<String, @Nullable String>> examples,
        Store store,
        @Nullable Artefact artefact,
        @Nullable Publish publish,
        List<Rule> rules,
        Position position) {

    public Column column(String name) {
        return Column.find(columns, name).orElseThrow();
    }

    /** The staging shape of an entity that is known to have opted in. */
    public Artefact staging() {
        return requireNonNull(artefact);
    }

    /** What its publish writes by declaration: nothing if it has no publish, or a hand-written one. */
    public List<Publish.Target> targets() {
        return publish == null ? List.of() : publish.targets();
    }

    /** Itself, and the further targets of its publish. */
    public Set<EntityId> written() {
        Set<EntityId> written = new HashSet<>(Set.of(id));
        targets().forEach(target -> written.add(target.entity()));
        return written;
    }

    /** This entity with the parts that depend on other entities. */
    public Entity linked(
            List<Reference> allReferences,
            @Nullable Artefact staging,
            @Nullable Publish publishing,
            List<Rule> allRules) {
        return new Entity(
                id,
                plural,
                description,
                columns,
                key,
                tenant,
                history,
                checks,
                indexes,
                unique,
                allReferences,
                examples,
                store,
                staging,
                publishing,
                allRules,
                position);
    }
}
