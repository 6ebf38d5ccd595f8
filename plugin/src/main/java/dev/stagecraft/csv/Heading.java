package dev.stagecraft.csv;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.diagnostic.Position;
import dev.stagecraft.diagnostic.Spelling;
import dev.stagecraft.model.Column;
import java.io.IOException;
import java.io.Reader;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;

/**
 * A file's header row, or a line that may be it.
 *
 * @param offset the number of characters before it
 * @param titles its cells as typed; empty text for an empty one
 * @param columns the model's column for each title, if there is one
 */
record Heading(int line, int offset, char separator, List<String> titles, List<Optional<Column>> columns) {
    static final int MOST_COLUMNS = 1600;

    /** Whether each title is that of another column, and no required one is absent. If not, that is reported. */
    boolean namesColumns(CsvFile file, Diagnostics diagnostics) {
        if (titles.size() > MOST_COLUMNS) {
            diagnostics.error(
                    file.at(line, MOST_COLUMNS + 1), "the file has more than 1,600 columns", "remove the spare ones");
            return false;
        }
        boolean sound = true;
        for (int i = 0; i < titles.size(); i++) {
            Optional<Column> column = columns.get(i);
            Position place = file.at(line, i + 1);
            if (column.isEmpty() && !Records.isBlank(titles.get(i))) {
                diagnostics.error(
                        place,
                        "unknown header " + BadCell.quote(titles.get(i)),
                        Spelling.hint(Records.trim(titles.get(i)), Column.names(file.columns())));
                sound = false;
            } else if (column.isPresent() && columns.indexOf(column) < i) {
                diagnostics.error(
                        place, "a second header for the column '" + column.get().name() + "'", "remove one of them");
                sound = false;
            }
        }
        for (Column column : absent(file)) {
            if (column.required()) {
                diagnostics.error(
                        file.at(line, 1),
                        "the header lacks the required column '" + column.name() + "'",
                        "add it to the file, or give it a default or `nullable: true` in the model");
                sound = false;
            }
        }
        return sound;
    }

    long known() {
        return columns.stream()
                .flatMap(Optional::stream)
                .map(Column::name)
                .distinct()
                .count();
    }

    long filled() {
        return titles.stream().filter(title -> !Records.isBlank(title)).count();
    }

    /** Where a column stands, from 0; -1 if it is absent. */
    int placeOf(Column column) {
        return columns.indexOf(Optional.of(column));
    }

    /** The model's columns that the file does not have. */
    List<Column> absent(CsvFile file) {
        return file.columns().stream().filter(column -> placeOf(column) < 0).toList();
    }

    /** The rows below this header. If it has a space beside each separator, so have they. */
    Records below(CsvFile file) throws IOException {
        boolean padded = titles.size() > 1
                && IntStream.range(1, titles.size())
                        .allMatch(i -> titles.get(i).startsWith(" ")
                                || titles.get(i - 1).endsWith(" "));
        Reader text = file.text();
        try {
            IOUtils.skipFully(text, offset);
            Records records = new Records(text, line, separator, file.format(), padded);
            records.advance();
            return records;
        } catch (IOException e) {
            text.close();
            throw e;
        }
    }
}
