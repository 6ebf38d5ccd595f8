package dev.stagecraft.plan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.model.Dataset;
import dev.stagecraft.output.ByteStreams;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.UUID;
import org.apache.commons.codec.digest.DigestUtils;

/** Digests of a seed file, in constant memory. CRLF is read as LF, so that they are the same in every checkout. */
final class SeedDigest {
    private SeedDigest() {}

    static String computeSha256(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return DigestUtils.sha256Hex(ByteStreams.normalizeLineEnds(in));
        }
    }

    /** A version 3 UUID of the format and the file. Databases store it, and reseed if its definition changes. */
    static UUID computeUuid(Path file, Dataset.Format format) throws IOException {
        MessageDigest md5 = DigestUtils.getMd5Digest();
        try (InputStream in = Files.newInputStream(file);
                Writer out =
                        new OutputStreamWriter(new DigestOutputStream(OutputStream.nullOutputStream(), md5), UTF_8)) {
            out.write(format.encoding().name() + "\n" + format.dateFormat() + "\n" + format.decimal()
                    + (format.quote() == null ? "" : " " + format.quote()) + "\n");
            new InputStreamReader(ByteStreams.normalizeLineEnds(in), ISO_8859_1).transferTo(out);
        }
        ByteBuffer digest = ByteBuffer.wrap(md5.digest());
        return new UUID((digest.getLong() & ~0xF000L) | 0x3000L, (digest.getLong() & (-1L >>> 2)) | Long.MIN_VALUE);
    }
}
