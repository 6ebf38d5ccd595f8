package dev.stagecraft.output;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.SequenceInputStream;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/** Input streams that hold one chunk of bytes in memory at a time. */
public final class ByteStreams {
    private static final int CHUNK_BYTES = 16 << 10;

    private ByteStreams() {}

    /** The bytes of {@code in}, with CRLF read as LF. A lone CR stays. The caller closes {@code in}. */
    public static InputStream normalizeLineEnds(InputStream in) {
        PushbackInputStream pushback = new PushbackInputStream(in);
        return concatChunks(Stream.generate(() -> Uncheck.get(() -> readNormalizedChunk(pushback)))
                .takeWhile(chunk -> chunk.length > 0));
    }

    private static byte[] readNormalizedChunk(PushbackInputStream in) throws IOException {
        // ISO 8859-1 keeps every byte as it is.
        String chunk = new String(in.readNBytes(CHUNK_BYTES), ISO_8859_1);
        // The next chunk may start with the LF of this one's last CR.
        if (chunk.length() == CHUNK_BYTES && chunk.endsWith("\r")) {
            in.unread('\r');
            chunk = chunk.substring(0, CHUNK_BYTES - 1);
        }
        return chunk.replace("\r\n", "\n").getBytes(ISO_8859_1);
    }

    @SuppressWarnings("JdkObsolete") // SequenceInputStream takes only an Enumeration.
    static InputStream concatChunks(Stream<byte[]> chunks) {
        Iterator<byte[]> iterator = chunks.iterator();
        return new SequenceInputStream(new Enumeration<InputStream>() {
            @Override
            public boolean hasMoreElements() {
                return iterator.hasNext();
            }

            @Override
            public InputStream nextElement() {
                return new ByteArrayInputStream(iterator.next());
            }
        });
    }
}
