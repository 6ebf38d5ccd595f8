package dev.stagecraft.archetype;

import dev.stagecraft.model.Entity;
import dev.stagecraft.output.GeneratedFile;
import dev.stagecraft.output.Header;

/** What an archetype's template printed for a subject. It is not blank. */
record Draft(Archetype archetype, Subject subject, String path, String body) {
    Draft with(String other) {
        return new Draft(archetype, subject, path, other);
    }

    GeneratedFile file() {
        Entity entity = subject.entity();
        return new GeneratedFile(
                path,
                archetype.name(),
                subject.component(),
                entity == null ? null : entity.id().name(),
                Header.comment(subject.model(), path) + body + "\n");
    }
}
