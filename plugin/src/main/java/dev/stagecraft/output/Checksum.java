package dev.stagecraft.output;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.apache.commons.io.function.Uncheck;

/** Tells texts apart that nobody has made to collide. The CRCs alone run at full speed in a JVM that has just started. */
public final class Checksum {
    private Checksum() {}

    /** Sixteen hexadecimal digits. */
    public static String of(String text) {
        return of(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)));
    }

    /** The same for the rest of a stream. */
    static String of(InputStream in) {
        CRC32 high = new CRC32();
        CRC32C low = new CRC32C();
        Uncheck.run(() -> in.transferTo(
                new CheckedOutputStream(new CheckedOutputStream(OutputStream.nullOutputStream(), high), low)));
        return HexFormat.of().toHexDigits((high.getValue() << 32) | low.getValue());
    }
}
