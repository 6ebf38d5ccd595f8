package dev.stagecraft.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.diagnostic.Refusal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A text in UTF-8, held as chunks that may be deflated, so that a large one can be streamed in a small heap. */
public final class Content {
    /** The heap that a caller of {@link #toString} may need for each byte, in UTF-16 and with its own copies. */
    private static final int HEAP_BYTES_PER_BYTE = 12;

    private final List<Supplier<byte[]>> chunks;
    private final long length;
    private final boolean isDeflatable;

    public Content(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        this(List.of(() -> bytes), bytes.length, true);
    }

    private Content(List<Supplier<byte[]>> chunks, long length, boolean isDeflatable) {
        this.chunks = chunks;
        this.length = length;
        this.isDeflatable = isDeflatable;
    }

    /** The concatenation of {@code parts}, which shares their memory. */
    public static Content of(List<Content> parts) {
        return new Content(
                parts.stream().flatMap(part -> part.chunks.stream()).toList(),
                parts.stream().mapToLong(Content::length).sum(),
                false);
    }

    /** An equal text in less memory. One that is deflated already, or derived from others, is returned as it is. */
    public Content deflate() {
        if (!isDeflatable) {
            return this;
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (Deflater deflater = new Deflater(Deflater.BEST_SPEED);
                OutputStream out = new DeflaterOutputStream(bytes, deflater, 4096)) {
            writeTo(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        byte[] deflated = bytes.toByteArray();
        int inflatedLength = Math.toIntExact(length);
        return new Content(List.of(() -> inflateChunk(deflated, inflatedLength)), length, false);
    }

    private static byte[] inflateChunk(byte[] deflated, int length) {
        try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(deflated))) {
            return in.readNBytes(length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** This text with {@code separator} in place of each of its {@code lineFeedCount} line feeds, computed on each read. */
    public Content replaceLineFeeds(String separator, int lineFeedCount) {
        return new Content(
                chunks.stream()
                        .<Supplier<byte[]>>map(chunk -> () -> new String(chunk.get(), UTF_8)
                                .replace("\n", separator)
                                .getBytes(UTF_8))
                        .toList(),
                length + (long) lineFeedCount * (separator.getBytes(UTF_8).length - 1),
                false);
    }

    /** The number of bytes. */
    public long length() {
        return length;
    }

    public InputStream openStream() {
        return ByteStreams.concatChunks(chunks.stream().map(Supplier::get));
    }

    void writeTo(OutputStream out) throws IOException {
        for (Supplier<byte[]> chunk : chunks) {
            out.write(chunk.get());
        }
    }

    /** Whether the rest of {@code in} is this text. */
    boolean matchesStream(InputStream in) throws IOException {
        for (Supplier<byte[]> chunk : chunks) {
            byte[] expected = chunk.get();
            if (!Arrays.equals(expected, in.readNBytes(expected.length))) {
                return false;
            }
        }
        return in.read() < 0;
    }

    /** As much of the beginning as may hold the {@link Header}. */
    String readHead() {
        return new String(Uncheck.get(() -> openStream().readNBytes(Header.REACH)), UTF_8);
    }

    /**
     * The whole text.
     *
     * @throws Refusal if it is a seed script, or another concatenation, that is too large for the heap
     */
    @Override
    public String toString() {
        if (chunks.size() == 1) {
            return new String(chunks.getFirst().get(), UTF_8);
        }
        long requiredHeap = length * HEAP_BYTES_PER_BYTE;
        if (requiredHeap > Runtime.getRuntime().maxMemory()) {
            throw new Refusal(
                    "This goal must hold a script of %s MiB in memory, which the heap of %s MiB does not allow:\n%s\n    hint: set MAVEN_OPTS=-Xmx%sm, or remove 'file' from the dataset and stage it with stagecraft:load"
                            .formatted(
                                    length >> 20,
                                    Runtime.getRuntime().maxMemory() >> 20,
                                    StringUtils.substringBefore(readHead(), '\n'),
                                    (requiredHeap >> 20) * 5 / 4));
        }
        return new String(Uncheck.get(() -> openStream().readAllBytes()), UTF_8);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other == this
                || (other instanceof Content content
                        && Uncheck.getAsBoolean(() -> matchesStream(content.openStream())));
    }

    @Override
    public int hashCode() {
        return Long.hashCode(length);
    }
}
