package dev.stagecraft.output;

import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * One file that a run yields.
 *
 * @param path relative to its output folder, with forward slashes
 * @param archetype the name of the template or generator that yields it
 * @param component the component it belongs to; null if all share it
 * @param entity the name of the entity it belongs to; null if several share it
 */
public record GeneratedFile(
        String path,
        String archetype,
        @Nullable String component,
        @Nullable String entity,
        Content content) {

    public GeneratedFile(
            String path, String archetype, @Nullable String component, @Nullable String entity, String text) {
        this(path, archetype, component, entity, new Content(text));
    }

    /** The whole text, with LF line ends and its {@link Header} first. It is decoded on each call. */
    public String text() {
        return content.toString();
    }

    /** The checksum of all but the header's line, in constant memory. */
    public String computeBodyChecksum() {
        InputStream in = content.openStream();
        Uncheck.run(() -> in.skipNBytes(
                content.readHead().lines().findFirst().orElse("").getBytes(StandardCharsets.UTF_8).length));
        return Checksum.of(in);
    }

    public GeneratedFile withContent(Content otherContent) {
        return new GeneratedFile(path, archetype, component, entity, otherContent);
    }
}
