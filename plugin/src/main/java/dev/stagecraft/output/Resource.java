package dev.stagecraft.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.commons.io.IOUtils;

/** The text files that come with the plugin. */
public final class Resource {
    private Resource() {}

    /** One by its path under {@code dev/stagecraft}, with LF line ends however it was checked out. */
    public static String text(String path) {
        try {
            return IOUtils.resourceToString("dev/stagecraft/" + path, UTF_8, Resource.class.getClassLoader())
                    .replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
