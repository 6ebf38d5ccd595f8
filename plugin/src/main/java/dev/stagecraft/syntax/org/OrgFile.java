package dev.stagecraft.syntax.org;

import dev.stagecraft.diagnostic.Source;
import dev.stagecraft.syntax.Node.Scalar;
import java.util.Map;
import java.util.Optional;

/** A parsed org file: the {@code #+key: value} lines above its first heading, and its outline. */
record OrgFile(Source source, Map<String, Scalar> keywords, Section root) {
    /** The file's name without its folders. */
    String name() {
        return source.name().substring(source.name().lastIndexOf('/') + 1);
    }

    Optional<Scalar> keyword(String key) {
        return Optional.ofNullable(keywords.get(key));
    }
}
