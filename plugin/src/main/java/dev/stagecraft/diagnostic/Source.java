package dev.stagecraft.diagnostic;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/**
 * The text of a user's file.
 *
 * @param name the path that messages and headers show: relative to the models folder, with forward slashes
 */
public record Source(String name, String text) {
    /** The largest model, suite or SQL body that is read. */
    public static final int MAX_BYTES = 8 << 20;

    /** Reads a UTF-8 file, without its byte order mark and with LF line ends. */
    public static Optional<Source> read(Path file, String name, Diagnostics diagnostics) {
        Position start = new Source(name, "").at(1, 1, 0);
        try {
            if (Files.size(file) > MAX_BYTES) {
                diagnostics.stop(start, "the file is larger than 8 MiB", "split it into several files");
                return Optional.empty();
            }
            String text = Files.readString(file).replace("\r\n", "\n");
            return Optional.of(new Source(name, text.startsWith("\uFEFF") ? text.substring(1) : text));
        } catch (CharacterCodingException e) {
            diagnostics.stop(start, "the file is not UTF-8", "save it as UTF-8");
        } catch (IOException e) {
            diagnostics.stop(start, "the file cannot be read: " + e, "check its path and permissions");
        }
        return Optional.empty();
    }

    public static boolean isModel(String name) {
        return name.matches("(?is).*\\.(yaml|yml|org)");
    }

    public boolean isOrg() {
        return name.toLowerCase(Locale.ROOT).endsWith(".org");
    }

    public Position at(int line, int column, int length) {
        return new Position(this, line, column, length);
    }

    @Override
    public String toString() {
        return name;
    }
}
