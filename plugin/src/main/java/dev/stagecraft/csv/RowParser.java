package dev.stagecraft.csv;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.model.Column;
import dev.stagecraft.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Converts the cells of one record to the values of the header's columns. */
final class RowParser {
    private record Field(int place, Column column, boolean isText, UnaryOperator<String> reader) {}

    private final Heading heading;
    private final Faults faults;
    private final List<Field> fields = new ArrayList<>();

    RowParser(CsvFile file, Heading heading, Cells cells, Faults faults) {
        this.heading = heading;
        this.faults = faults;
        for (Column column : file.columns()) {
            int place = heading.placeOf(column);
            if (place >= 0) {
                fields.add(
                        new Field(place, column, column.type().family() == SqlType.Family.TEXT, cells.reader(column)));
            }
        }
    }

    /** A parser that reports nothing, and has no effect on the parsing of the file. */
    static RowParser createSilentParser(CsvFile file, Heading heading) {
        return new RowParser(file, heading, new Cells(file, heading), new Faults(file, heading, new Diagnostics()));
    }

    /** Tests whether cells would be a valid row under {@code heading}. */
    static Predicate<List<String>> createRowPredicate(CsvFile file, Heading heading) {
        RowParser parser = createSilentParser(file, heading);
        return cells -> parser.parseRow(
                        heading.line(),
                        cells.stream()
                                .map(cell -> cell.isBlank() ? null : cell.strip())
                                .toArray(String[]::new))
                != null;
    }

    /** The columns that the file has, in the model's order. */
    List<Column> getColumns() {
        return fields.stream().map(Field::column).toList();
    }

    /** The row that starts on {@code line}; null, with the errors reported, if it is invalid. */
    Rows.@Nullable Row parseRow(int line, @Nullable String[] cells) {
        long errorCount = faults.total();
        Rows.Row row = hasShape(line, cells) ? read(line, cells) : null;
        return faults.total() == errorCount ? row : null;
    }

    boolean isBlank(@Nullable String[] cells) {
        for (String cell : cells) {
            if (!Records.isBlank(cell)) {
                return false;
            }
        }
        // In a file of one text column, "" is a row.
        return !(heading.columns().size() == 1 && fields.get(0).isText && "".equals(cells[0]));
    }

    /** Whether the row fits the header. If not, that is reported. */
    private boolean hasShape(int line, @Nullable String[] cells) {
        int width = heading.columns().size();
        if (cells.length != width || fields.size() != width) {
            for (int i = 0; i < Math.max(cells.length, width); i++) {
                boolean named = i < width && heading.columns().get(i).isPresent();
                if (named && i >= cells.length) {
                    faults.row(
                            line,
                            "the row has " + cells.length + " of the header's " + width + " cells",
                            "add the missing separators, or remove the line if it is no row");
                    return false;
                }
                if (!named && i < cells.length && !Records.isBlank(cells[i])) {
                    stray(line, i, requireNonNull(cells[i]));
                    return false;
                }
            }
        }
        return true;
    }

    private void stray(int line, int place, String cell) {
        String message = BadCell.quote(cell) + " is under no header";
        String hint = "put quotes around a cell that holds the separator, or remove the spare cell";
        if (place < heading.columns().size()) {
            faults.cell(line, place, message, hint);
        } else {
            faults.row(line, message, hint);
        }
    }

    private Rows.Row read(int line, @Nullable String[] cells) {
        List<@Nullable String> values = new ArrayList<>(fields.size());
        for (Field field : fields) {
            String cell = cells[field.place];
            try {
                values.add(value(field, cell));
            } catch (BadCell bad) {
                faults.cell(
                        line,
                        field.place,
                        field.column.name() + ": " + (cell == null ? "the cell" : BadCell.quote(cell)) + " "
                                + bad.getMessage(),
                        bad.hint);
            }
        }
        return new Rows.Row(line, values);
    }

    private @Nullable String value(Field field, @Nullable String cell) {
        String text = cell == null || field.isText ? cell : Records.trim(cell);
        if (text != null && (field.isText || !text.isEmpty())) {
            return field.reader.apply(text);
        }
        if (field.column.required()) {
            throw new BadCell(
                    "is empty, but the column is required",
                    "fill it in; or, in the model, make the column nullable or the artefact lenient");
        }
        return null;
    }
}
