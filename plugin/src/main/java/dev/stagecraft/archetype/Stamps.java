package dev.stagecraft.archetype;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.model.Entity;
import dev.stagecraft.plan.Plan;
import dev.stagecraft.plan.Stamp;
import java.util.List;
import java.util.Map;

/**
 * The stamps of staged entities. A rules file holds a hash of its own text, so its template prints a blank, and the
 * text is hashed before that is filled in.
 */
final class Stamps {
    /** As wide as the hashes, so that lines wrap alike. No SQL holds a NUL. */
    private static final Stamp BLANK = new Stamp("\0-----shape-----", "\0------sql------");

    private Stamps() {}

    /** Whether a stamp stands for the SQL of this archetype. */
    static boolean cover(Archetype archetype) {
        return holds(archetype) || archetype.name().equals("publish");
    }

    /** What an archetype's template sees of the stamp. */
    static Map<String, Object> variables(Archetype archetype) {
        return holds(archetype) ? Map.of("stamp", BLANK) : Map.of();
    }

    /** The stamp of an entity, from drafts that are not filled yet. */
    static Stamp of(Plan plan, Entity entity, List<Draft> drafts) {
        return Stamp.of(
                plan,
                entity,
                drafts.stream().filter(draft -> cover(draft.archetype())).map(Draft::body));
    }

    /** One of a subject's drafts, with its blanks filled in. */
    static Draft fill(Plan plan, Draft draft, List<Draft> drafts) {
        if (!holds(draft.archetype())) {
            return draft;
        }
        Stamp stamp = of(plan, requireNonNull(draft.subject().entity()), drafts);
        return draft.with(draft.body().replace(BLANK.shape(), stamp.shape()).replace(BLANK.sql(), stamp.sql()));
    }

    private static boolean holds(Archetype archetype) {
        return archetype.name().equals("rules");
    }
}
