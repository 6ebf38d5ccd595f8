package dev.stagecraft.model;

import dev.stagecraft.diagnostic.Position;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One named set of staged rows.
 *
 * @param seed the CSV file that seeds it, if any
 * @param format how its files are written: the seed file, and those given to {@code load}
 */
public record Dataset(
        String code,
        EntityId entity,
        @Nullable String catalogue,
        @Nullable String version,
        @Nullable String source,
        @Nullable String description,
        @Nullable String licence,
        @Nullable LocalDate asOf,
        @Nullable Seed seed,
        Format format,
        List<String> dependsOn,
        Position position) {

    /** A file, with its path from the models folder as its name. */
    public record Seed(Path path, String name) {}

    /**
     * What a CSV file cannot say about itself.
     *
     * @param dateFormat a {@link java.time.format.DateTimeFormatter} pattern
     * @param decimal the decimal mark, a point or a comma
     * @param quote the quote character, or {@link #NO_QUOTE}; null if the dataset does not set it
     */
    public record Format(
            Charset encoding,
            @Nullable String dateFormat,
            @Nullable Character decimal,
            @Nullable String quote) {
        /** The value of {@code quote} that disables quoting. */
        public static final String NO_QUOTE = "none";

        /** Extends {@code dateFormat}: {@code yy{1930}} is a two-digit year from 1930 to 2029. */
        public static final Pattern BASE_YEAR = Pattern.compile("(?<!y)yy\\{([1-9]\\d{3})}");

        /** The format of a dataset that has no settings. */
        public static final Format DEFAULT = new Format(StandardCharsets.UTF_8, null, null, null);

        public Format withEncoding(Charset otherEncoding) {
            return new Format(otherEncoding, dateFormat, decimal, quote);
        }
    }
}
