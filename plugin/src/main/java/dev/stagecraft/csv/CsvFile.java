package dev.stagecraft.csv;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.diagnostic.Position;
import dev.stagecraft.diagnostic.Source;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Dataset;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A CSV file, and what it should hold.
 *
 * @param name the file's name in messages
 * @param columns the staged columns
 * @param moneyLocale how the server reads {@code money}; null for a seed, which is read with no server
 */
public record CsvFile(
        Path path,
        String name,
        List<Column> columns,
        Dataset.Format format,
        @Nullable MoneyLocale moneyLocale) {
    /** The number of decimals and the decimal mark that the server's {@code lc_monetary} gives. */
    public record MoneyLocale(int scale, char decimalMark) {}

    public CsvFile(Path path, String name, List<Column> columns, Dataset.Format format) {
        this(path, name, columns, format, null);
    }

    /** Starts to read. Empty, with the reasons reported, if the file has no usable header. */
    public Optional<Rows> open(Diagnostics diagnostics) {
        try {
            Optional<Heading> heading = new HeadingSearch(this, diagnostics).find();
            return heading.isEmpty() ? Optional.empty() : Optional.of(new Rows(this, heading.get(), diagnostics));
        } catch (IOException e) {
            report(e, 1, diagnostics);
            return Optional.empty();
        }
    }

    /** The same, with the reasons thrown. */
    public Rows require(Diagnostics diagnostics) {
        Optional<Rows> rows = open(diagnostics);
        diagnostics.refuseOnErrors();
        return rows.orElseThrow();
    }

    /** The place of a cell. Its column counts cells, as a spreadsheet does. */
    public Position at(int line, int cell) {
        return new Source(name, "").at(line, cell, 0);
    }

    Reader text() throws IOException {
        return Files.newBufferedReader(path, format.encoding());
    }

    /** Explains a failure to read the row that starts on this line. */
    void report(IOException failure, int line, Diagnostics diagnostics) {
        if (failure instanceof CharacterCodingException) {
            diagnostics.error(
                    at(undecodableLine().orElse(line), 1),
                    "the file is not " + format.encoding(),
                    "set the dataset's `encoding` to the one that it was saved in, such as windows-1252, UTF-16 or UTF-8;"
                            + " load also takes -Dstagecraft.encoding");
        } else if (failure instanceof Records.Malformed) {
            diagnostics.error(
                    at(line, 1),
                    String.valueOf(failure.getMessage()),
                    "a cell that starts with a quote must end with one, and a quote inside it is written twice;"
                            + " if quotes are text in this file, set the dataset's `quote: none`");
        } else {
            diagnostics.error(at(line, 1), "the file cannot be read: " + failure, "check its path and permissions");
        }
    }

    /** The decoder works ahead of the parser, so its failure does not tell the line. */
    private Optional<Integer> undecodableLine() {
        try (var reader = new LineNumberReader(new InputStreamReader(Files.newInputStream(path), format.encoding()))) {
            int next = reader.read();
            while (next >= 0 && next != '\uFFFD') {
                next = reader.read();
            }
            return Optional.of(reader.getLineNumber() + 1);
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
