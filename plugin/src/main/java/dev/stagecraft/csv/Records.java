package dev.stagecraft.csv;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.stagecraft.model.Dataset;
import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.io.input.ProxyReader;
import org.jspecify.annotations.Nullable;

/** Text split into rows of cells, in bounded memory. An empty cell is null, unless it is quoted. */
final class Records implements Closeable {
    static final int MOST_CHARACTERS = 4_000_000;

    /** The parser reads this far ahead at most. */
    private static final int BUFFER = 8192;

    /** Text that cannot be split into cells. */
    static final class Malformed extends IOException {
        private static final long serialVersionUID = 1L;

        Malformed(String message) {
            super(message);
        }
    }

    private final CsvReader<String[]> parser;
    private final Iterator<String[]> records;
    private final int firstLine;
    private final boolean padded;
    private @Nullable String[] cells = {};
    private int line;
    private int characters;
    private int lineBreakCount;

    /** Reads text whose first line has this number. When it is padded, spaces around cells are no part of them. */
    Records(Reader text, int firstLine, char separator, Dataset.Format format, boolean padded) {
        this.firstLine = firstLine;
        this.padded = padded;
        parser = CsvReader.builder()
                .fieldSeparator(separator)
                .quoteCharacter(getQuoteCharacter(format))
                .commentCharacter('\0') // Comments are disabled, but the default # could not be the quote.
                .trimWhitespacesAroundQuotes(true)
                .allowUnclosedQuote(false)
                .skipEmptyLines(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .build(new Collector(), new ProxyReader(text) {
                    @Override
                    protected void afterRead(int count) throws IOException {
                        characters += count;
                        if (characters > MOST_CHARACTERS + BUFFER) {
                            throw new Malformed("the row is longer than 4,000,000 characters, or a quote is left open");
                        }
                    }
                });
        records = parser.iterator();
    }

    /** The parser always has a quote character. No decoded cell starts with a low surrogate, so that disables quoting. */
    private static char getQuoteCharacter(Dataset.Format format) {
        return switch (format.quote()) {
            case null -> '"';
            case Dataset.Format.NO_QUOTE -> Character.MIN_LOW_SURROGATE;
            case String quote -> quote.charAt(0);
        };
    }

    /** Goes to the next row, and tells whether there is one. */
    boolean advance() throws IOException {
        characters = 0;
        try {
            boolean more = records.hasNext();
            cells = more ? records.next() : new String[0];
            return more;
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        } catch (CsvParseException e) {
            // With a cause, it is no fault of the text.
            if (e.getCause() != null) {
                throw e;
            }
            throw new Malformed("a quoted cell in this row is not closed where it ends");
        }
    }

    /** The parser's own records do not tell a quoted empty cell from a bare one. */
    private final class Collector extends AbstractBaseCsvCallbackHandler<String[]> {
        private final List<@Nullable String> found = new ArrayList<>();

        @Override
        protected void handleBegin(long number) {
            line = Math.toIntExact(firstLine + number - 1);
            found.clear();
            lineBreakCount = 0;
        }

        @Override
        protected void handleField(int place, char[] text, int offset, int length, boolean quoted) {
            String typed = new String(text, offset, length);
            if (quoted && (typed.indexOf('\n') >= 0 || typed.indexOf('\r') >= 0)) {
                lineBreakCount += (int) (typed + '"').lines().count() - 1;
            }
            String cell = padded && !quoted ? typed.strip() : typed;
            found.add(cell.isEmpty() && !quoted ? null : cell);
        }

        @Override
        protected void handleEmpty() {
            found.add(null);
        }

        @Override
        protected String[] buildRecord() {
            return found.toArray(new String[0]);
        }
    }

    /** The latest row. */
    @Nullable
    String[] cells() {
        return cells;
    }

    /** The line on which the latest row starts. */
    int line() {
        return line;
    }

    /** The line on which the latest row ends. */
    int getLastLine() {
        return line + lineBreakCount;
    }

    boolean isMultiline() {
        return lineBreakCount > 0;
    }

    static boolean isBlank(@Nullable String cell) {
        return cell == null || trim(cell).isEmpty();
    }

    /** Also removes the non-breaking spaces that come with text pasted from a page. */
    static String trim(String cell) {
        int start = 0;
        int end = cell.length();
        while (start < end && isSpace(cell.charAt(start))) {
            start++;
        }
        while (start < end && isSpace(cell.charAt(end - 1))) {
            end--;
        }
        return cell.substring(start, end);
    }

    private static boolean isSpace(char character) {
        return character <= ' '
                ? Character.isWhitespace(character)
                : character > '~' && Character.isSpaceChar(character);
    }

    @Override
    public void close() throws IOException {
        parser.close();
    }
}
