package dev.stagecraft.archetype;

import java.util.List;
import java.util.Locale;

/** What an archetype yields one file for. */
enum Scope {
    PROJECT,
    COMPONENT,
    ENTITY,
    /** Each entity that opted in. */
    ARTEFACT,
    /** Each entity with a generated store, a ledger or a terminal table. */
    STORE,
    /** Each entity with a publish function. */
    PUBLISH,
    DATASET;

    /** What may stand for a subject's names in a path. */
    List<String> placeholders() {
        return switch (this) {
            case PROJECT -> List.of();
            case COMPONENT -> List.of("{component}");
            case ENTITY, ARTEFACT, STORE, PUBLISH -> List.of("{component}", "{entity}", "{artefact}");
            case DATASET -> List.of("{component}", "{entity}", "{artefact}", "{dataset}");
        };
    }

    /** A path with names for its placeholders, in their order. */
    String fill(String path, List<String> names) {
        String filled = path;
        for (int i = 0; i < names.size(); i++) {
            filled = filled.replace(placeholders().get(i), names.get(i));
        }
        return filled;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
