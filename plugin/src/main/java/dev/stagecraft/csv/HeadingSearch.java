package dev.stagecraft.csv;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.model.Column;
import dev.stagecraft.sql.SqlType;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.StringUtils;

/** Finds a file's header: the line, and the separator, that yield the most of the model's columns. */
record HeadingSearch(CsvFile file, Diagnostics diagnostics) {
    private static final int MOST_LINES = 100;
    private static final int MOST_CHARACTERS = 256 << 10;
    private static final Pattern LINE_END = Pattern.compile("\r\n?|\n");
    private static final Pattern PREAMBLE = Pattern.compile("# .*|.*:");

    /** Empty, with the reasons reported, if the file has no usable header. */
    Optional<Heading> find() throws IOException {
        List<Heading> candidates = candidates();
        Optional<Heading> best = candidates.stream()
                .filter(heading -> heading.known() > 0)
                .min(Comparator.comparingLong((Heading heading) -> -heading.known())
                        .thenComparingLong(Heading::filled));
        if (best.isEmpty()) {
            reportMissing(candidates);
        }
        return best.filter(heading -> heading.namesColumns(file, diagnostics) && isAboveAllRows(heading, candidates));
    }

    /** Each of the first lines, split by each separator. */
    private List<Heading> candidates() throws IOException {
        char[] buffer = new char[(int) Math.min(MOST_CHARACTERS, Files.size(file.path()) + 1)];
        String text;
        try (Reader reader = file.text()) {
            text = new String(buffer, 0, IOUtils.read(reader, buffer));
        }
        ColumnMatcher matcher = new ColumnMatcher(file.columns());
        // The order decides for a file of one column only.
        List<Character> separators = Objects.equals(file.format().decimal(), ',')
                ? List.of(';', ',', '\t', '|')
                : List.of(',', ';', '\t', '|');
        List<Heading> candidates = new ArrayList<>();
        Matcher lineEnd = LINE_END.matcher(text);
        int offset = text.startsWith("\uFEFF") ? 1 : 0;
        for (int line = 1; line <= MOST_LINES; line++) {
            for (char separator : separators) {
                List<String> titles = firstRow(text, offset, separator);
                // Punctuation does not count in a title, but the ; of "code;" is the separator of an empty column.
                if (titles.size() == 1 && hasOuterSeparator(titles.getFirst())) {
                    continue;
                }
                List<Optional<Column>> columns = titles.stream()
                        .limit(Heading.MOST_COLUMNS)
                        .map(matcher::findColumn)
                        .toList();
                Heading heading = new Heading(line, offset, separator, titles, columns);
                candidates.add(heading);
                if (heading.known() == file.columns().size() && heading.known() == heading.filled()) {
                    return candidates;
                }
            }
            if (!lineEnd.find()) {
                break;
            }
            offset = lineEnd.end();
        }
        return candidates;
    }

    private boolean hasOuterSeparator(String title) {
        return !StringUtils.strip(title, ",;\t|").equals(title)
                && Column.find(file.columns(), title).isEmpty();
    }

    private List<String> firstRow(String text, int offset, char separator) throws IOException {
        Reader rest = new StringReader(text);
        IOUtils.skipFully(rest, offset);
        try (Records records = new Records(rest, 1, separator, file.format(), false)) {
            records.advance();
            return Arrays.stream(records.cells())
                    .map(cell -> cell == null ? "" : cell)
                    .toList();
        } catch (Records.Malformed e) {
            return List.of();
        }
    }

    private void reportMissing(List<Heading> candidates) {
        Optional<Heading> first =
                candidates.stream().filter(heading -> heading.filled() > 0).findFirst();
        String text = first.map(heading -> String.join(",", heading.titles())).orElse("");
        diagnostics.error(
                file.at(first.map(Heading::line).orElse(1), 1),
                first.isEmpty()
                        ? "the file has no header"
                        : "no header names a column; the file starts with " + BadCell.quote(text),
                text.contains("\0")
                        ? "save the file as CSV in UTF-8, or set the dataset's encoding, such as `encoding: UTF-16LE`"
                        : "start it with a line such as " + String.join(",", Column.names(file.columns())));
    }

    /** The lines above the header are skipped, so none of them may be a row or another header. */
    private boolean isAboveAllRows(Heading heading, List<Heading> candidates) {
        List<Heading> linesAbove = candidates.stream()
                .filter(line -> line.line() < heading.line() && line.filled() > 0)
                .toList();
        for (Heading line : linesAbove) {
            if (isHeaderWithRows(line, linesAbove)) {
                diagnostics.error(
                        file.at(line.line(), 1),
                        "the file has two headers, on lines " + line.line() + " and " + heading.line(),
                        "keep one header, with all rows below it in its columns");
                return false;
            }
        }
        Predicate<List<String>> isValidRow = RowParser.createRowPredicate(file, heading);
        for (Heading line : linesAbove) {
            if (isDataRow(line, heading, isValidRow)) {
                diagnostics.error(
                        file.at(line.line(), 1),
                        "this line looks like a row, but it is above the header on line " + heading.line(),
                        "move the header to the top; if this is a title, start it with '# ' or remove it");
                return false;
            }
        }
        return true;
    }

    /** Whether most of a line's cells name columns, and a later line has as many cells. */
    private static boolean isHeaderWithRows(Heading line, List<Heading> linesAbove) {
        return line.known() > line.filled() / 2
                && linesAbove.stream().anyMatch(later -> later.line() > line.line() && hasSameCellCount(later, line));
    }

    /**
     * Whether a line has the header's cell count with most cells filled, and is either adjacent to the header or valid
     * as a row. A comment or a label such as {@code Date:} is no row. A single cell is a title unless its type tells.
     */
    private static boolean isDataRow(Heading line, Heading heading, Predicate<List<String>> isValidRow) {
        if (!hasSameCellCount(line, heading)
                || line.filled() <= heading.filled() / 2
                || PREAMBLE.matcher(Records.trim(line.titles().getFirst())).matches()) {
            return false;
        }
        if (line.filled() == 1) {
            return heading.columns().stream()
                            .flatMap(Optional::stream)
                            .noneMatch(column -> column.type().family() == SqlType.Family.TEXT
                                    || Rows.isJudgedByServer(column.type()))
                    && isValidRow.test(line.titles());
        }
        return line.line() == heading.line() - 1 || isValidRow.test(line.titles());
    }

    private static boolean hasSameCellCount(Heading first, Heading second) {
        return first.separator() == second.separator()
                && first.titles().size() == second.titles().size();
    }
}
