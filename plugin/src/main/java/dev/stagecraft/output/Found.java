package dev.stagecraft.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;

/**
 * Something in an output folder that is no folder itself.
 *
 * @param path relative to that folder, with forward slashes
 */
record Found(String path, Path location, BasicFileAttributes attributes) {
    /** Whether it has this text, be it checked out with CRLF. */
    boolean holds(Content expected) {
        long size = attributes.size();
        if (!attributes.isRegularFile() || size < expected.length() || size > 2 * expected.length()) {
            return false;
        }
        try (InputStream in = Files.newInputStream(location)) {
            return expected.matchesStream(size == expected.length() ? in : ByteStreams.normalizeLineEnds(in));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean isGenerated() {
        return attributes.isRegularFile() && Files.isReadable(location) && Header.names(head(), path);
    }

    /** The model that it came from, if Stagecraft wrote it. What a killed run left belongs to all. */
    Optional<String> model() {
        if (path.endsWith(Writing.UNFINISHED)) {
            return Optional.of(Header.SHARED);
        }
        return isGenerated() ? Optional.of(Header.model(head(), path)) : Optional.empty();
    }

    String text() {
        return new String(read(attributes.size()), UTF_8);
    }

    private String head() {
        return new String(read(Header.REACH), UTF_8);
    }

    private byte[] read(long most) {
        try (InputStream in = Files.newInputStream(location)) {
            return in.readNBytes((int) Math.min(most, Integer.MAX_VALUE));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
