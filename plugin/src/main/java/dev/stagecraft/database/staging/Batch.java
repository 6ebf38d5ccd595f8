package dev.stagecraft.database.staging;

import dev.stagecraft.csv.Rows;
import dev.stagecraft.model.Column;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a file, as COPY reads them. They are in about the order of the staging key, so that the server visits
 * each page of its index once a batch, and not once a row.
 */
record Batch(List<Line> lines) {
    /** One batch is read while another is sent. */
    private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 5;

    /** What a line takes in memory, beside its text. */
    private static final int LINE_BYTES = 100;

    /** A row's text from its {@code dq_row_id} on, which is the number of its line in the file. */
    @SuppressWarnings("ArrayRecordComponent") // Lines are never compared.
    record Line(int number, String key, byte[] text) {}

    /** Reads up to so many rows. There are none at the end of the file, or once it has had a bad cell. */
    static Batch read(Rows rows, List<String> key, long most) {
        List<Column> columns = rows.columns();
        int[] keyPlaces = key.stream()
                .mapToInt(Column.names(columns)::indexOf)
                .filter(place -> place >= 0)
                .toArray();
        List<Line> lines = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        for (long bytes = 0; lines.size() < most && bytes < MOST_BYTES; ) {
            Rows.Row row = rows.next();
            if (!rows.isSound()) {
                return new Batch(List.of());
            } else if (row == null) {
                break;
            }
            text.setLength(0);
            text.append(row.line());
            for (int i = 0; i < columns.size(); i++) {
                String value = row.values().get(i);
                text.append('\t').append(escaped(value == null ? columns.get(i).defaultValue() : value));
            }
            Line line = new Line(
                    row.line(),
                    sortKey(row, columns, keyPlaces),
                    text.append('\n').toString().getBytes(StandardCharsets.UTF_8));
            lines.add(line);
            bytes += LINE_BYTES + line.key.length() + line.text.length;
        }
        lines.sort(Comparator.comparing(Line::key));
        return new Batch(lines);
    }

    /** A number starts with its length, so that 9 comes before 10. */
    private static String sortKey(Rows.Row row, List<Column> columns, int[] places) {
        StringBuilder key = new StringBuilder();
        for (int place : places) {
            String value = String.valueOf(row.values().get(place));
            if (columns.get(place).type().isNumber()) {
                key.append((char) value.length());
            }
            key.append(value).append('\0');
        }
        return key.toString();
    }

    private static String escaped(@Nullable String value) {
        if (value == null) {
            return "\\N";
        }
        for (int i = 0; i < value.length(); i++) {
            if (value.charAt(i) == '\\' || value.charAt(i) < ' ') {
                return value.replace("\\", "\\\\")
                        .replace("\t", "\\t")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r");
            }
        }
        return value;
    }
}
