package dev.stagecraft.report;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A CSV file that is safe to open in a spreadsheet. Null is an empty cell, and empty text is {@code ""}. */
final class Sheet implements Closeable {
    private static final QuoteStrategy ALL_BUT_NULL = new QuoteStrategy() {
        @Override
        public boolean quoteEmpty(int line, int cell) {
            return true;
        }

        @Override
        public boolean quoteValue(int line, int cell, String value) {
            return true;
        }
    };

    /** What starts a formula, with the full-width forms, and the apostrophe that marks text, so that it can be undone. */
    private static final String GUARDED = "=+-@＝＋－＠'";

    private static final Pattern NEGATIVE_NUMBER = Pattern.compile("-\\d++(?:\\.\\d++)?(?:[eE][+-]?\\d++)?");

    private final CsvWriter file;

    Sheet(Path path) throws IOException {
        Writer text = Files.newBufferedWriter(path);
        // Without a byte order mark, Excel does not read UTF-8.
        text.write('\uFEFF');
        file = CsvWriter.builder().quoteStrategy(ALL_BUT_NULL).build(text);
    }

    void row(@Nullable Object... cells) {
        CsvWriter.CsvWriterRecord line = file.writeRecord();
        for (Object cell : cells) {
            line.writeField(cell == null ? null : asText(cell.toString()));
        }
        line.endRecord();
    }

    private static String asText(String text) {
        String start = text.trim();
        boolean guarded = !start.isEmpty()
                && GUARDED.indexOf(start.charAt(0)) >= 0
                && !NEGATIVE_NUMBER.matcher(text).matches();
        return guarded ? "'" + text : text;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
