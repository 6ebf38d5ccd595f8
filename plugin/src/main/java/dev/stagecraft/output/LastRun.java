package dev.stagecraft.output;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * What a run leaves for the next, which has nothing to do if it finds the same inputs and outputs.
 *
 * @param fingerprint of the inputs before the run, and of the outputs after it
 * @param hasJava whether it yielded Java
 * @param warnings the warnings that it logged; empty for none
 */
public record LastRun(String fingerprint, boolean hasJava, String warnings) {
    /** Empty if the file is absent or damaged. The fingerprint comes last, so a file that was cut short matches no run. */
    public static Optional<LastRun> read(Path file) {
        try {
            String[] parts = Files.readString(file).split("\0", -1);
            return parts.length == 3
                    ? Optional.of(new LastRun(parts[2], Boolean.parseBoolean(parts[0]), parts[1]))
                    : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    public void write(Path file) throws IOException {
        Files.write(file, (hasJava + "\0" + warnings + "\0" + fingerprint).getBytes(StandardCharsets.UTF_8));
    }
}
