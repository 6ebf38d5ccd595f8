package dev.stagecraft.csv;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.model.Column;
import dev.stagecraft.sql.SqlType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The rows of an open file, one at a time. Bad cells are reported and the reading goes on, so one run lists them all. */
public final class Rows implements AutoCloseable {
    /**
     * One row that has no bad cell.
     *
     * @param line where it starts in the file
     * @param values by {@link #columns()}; null for an empty cell, which stands for the column's default if it has one
     */
    public record Row(int line, List<@Nullable String> values) {}

    private final CsvFile file;
    private final Heading heading;
    private final Faults faults;
    private final Cells cellReaders;
    private final RowParser parser;
    private final SecondHeaderDetector secondHeaders;
    private final StrayQuoteDetector strayQuotes;
    private final Records records;
    private @Nullable Row lastRow;

    Rows(CsvFile file, Heading heading, Diagnostics diagnostics) throws IOException {
        this.file = file;
        this.heading = heading;
        faults = new Faults(file, heading, diagnostics);
        cellReaders = new Cells(file, heading);
        parser = new RowParser(file, heading, cellReaders, faults);
        secondHeaders = new SecondHeaderDetector(file, heading);
        strayQuotes = new StrayQuoteDetector(file, heading);
        records = heading.below(file);
    }

    /** Whether a cell of this type may pass here and still be refused by PostgreSQL. */
    public static boolean isJudgedByServer(SqlType type) {
        return switch (type.family()) {
            case JSON, BYTES, ARRAY, OTHER -> true;
            default -> false;
        };
    }

    /** The columns that the file has, in the model's order. */
    public List<Column> columns() {
        return parser.getColumns();
    }

    /** The names of the staged columns that the file lacks, in the model's order. */
    public List<String> absentColumns() {
        return Column.names(heading.absent(file));
    }

    /** The smallest scale of a column in which this file's {@code 12.500} has decimals, and not grouped thousands. */
    public int getMinDecimalPointScale() {
        return cellReaders.getMinDecimalPointScale();
    }

    /** Reports a cell of a row that was good until PostgreSQL judged it. */
    public void refuse(int line, Column column, String cell, String reason) {
        faults.cell(
                line,
                heading.placeOf(column),
                column.name() + ": " + BadCell.quote(cell) + " is refused: " + StringUtils.abbreviate(reason, 200),
                "write it as PostgreSQL reads the column's type");
    }

    /** What the user should know although it is no fault: columns that are absent, and lines that were passed over. */
    public List<String> notes() {
        List<String> notes = new ArrayList<>(absences());
        if (heading.line() > 1) {
            notes.add("the header is on line " + heading.line() + ", and what is above it is not read");
        }
        return notes;
    }

    /** The notes on absent columns. */
    public List<String> absences() {
        return heading.absent(file).stream()
                .map(column -> "the file has no column '" + column.name() + "', so a new row gets "
                        + (column.defaultSql() == null ? "null" : "its default") + " and a live row keeps its value")
                .toList();
    }

    /** Whether nothing was wrong so far. */
    public boolean isSound() {
        return faults.total() == 0;
    }

    /** The next good row; null at the end of the file, or where it cannot be read any further. */
    public @Nullable Row next() {
        try {
            boolean followsBlankLine = false;
            while (records.advance()) {
                boolean isBlank = parser.isBlank(records.cells());
                Row row = isBlank ? null : parseRecord(followsBlankLine);
                if (row != null) {
                    lastRow = row;
                    return row;
                }
                followsBlankLine = isBlank;
            }
            rejectTotalRow();
        } catch (IOException e) {
            faults.unreadable(records.line(), e);
        }
        return null;
    }

    private @Nullable Row parseRecord(boolean followsBlankLine) {
        int line = records.line();
        @Nullable String[] cells = records.cells();
        if (secondHeaders.isHeader(cells, followsBlankLine)) {
            faults.row(
                    line,
                    "the row repeats the header of line " + heading.line() + ": the file has two headers",
                    secondHeaders.getHint());
            return null;
        }
        if (records.isMultiline() && strayQuotes.mergesRows(cells)) {
            faults.row(
                    line,
                    "a quoted cell spans lines " + line + " to " + records.getLastLine()
                            + ", which are whole rows if the quotes are text",
                    "set the dataset's `quote: none` if quotes are text in this file, or `quote: '\"'` if the cell has several lines");
            return null;
        }
        return parser.parseRow(line, cells);
    }

    private void rejectTotalRow() throws IOException {
        Row row = lastRow;
        lastRow = null;
        if (row != null) {
            new TotalRowDetector(file, heading)
                    .findSummedColumn(row)
                    .ifPresent(column -> faults.row(
                            row.line(),
                            "the last row is a total: its '" + column.name() + "' is the sum of the rows above",
                            "remove the line; if it is data, move it above the other rows"));
        }
    }

    /** Also reports how many faults were not listed. */
    @Override
    public void close() {
        faults.reportUnlisted();
        Uncheck.run(records::close);
    }
}
