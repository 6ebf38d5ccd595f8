package dev.stagecraft.report;

import dev.stagecraft.database.gate.Findings;
import dev.stagecraft.database.gate.Findings.Checked;
import dev.stagecraft.database.gate.Findings.FailingRow;
import dev.stagecraft.database.gate.Findings.Finding;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every failure, one to a line, with its row's staged values. Datasets share the columns that have the same name. */
final class FailuresCsv implements Closeable {
    private static final List<String> HEADINGS =
            List.of("dataset", "file", "line", "row_id", "rule", "severity", "description", "column", "value");

    private final Sheet sheet;
    private final List<String> staged;

    FailuresCsv(Path file, Findings findings) throws IOException {
        staged = findings.datasets().stream()
                .filter(dataset -> dataset.rules().stream().anyMatch(rule -> rule.failed() > 0))
                .flatMap(dataset -> dataset.columns().stream())
                .distinct()
                .toList();
        sheet = new Sheet(file);
        sheet.row(Stream.concat(HEADINGS.stream(), staged.stream().map(column -> "staged." + column))
                .toArray());
    }

    /** Writes what is wrong with a dataset as a whole, and returns what takes its failing rows. */
    Consumer<FailingRow> start(Checked dataset) {
        for (Finding rule : dataset.rules()) {
            if (rule.faultsTheDataset()) {
                sheet.row(line(dataset, null, rule, rule.observed()));
            }
        }
        int[] places = dataset.columns().stream()
                .mapToInt(column -> HEADINGS.size() + staged.indexOf(column))
                .toArray();
        return row -> {
            for (Finding rule : row.broken()) {
                int column = rule.column() == null ? -1 : dataset.columns().indexOf(rule.column());
                @Nullable
                Object[] line = line(
                        dataset, row, rule, column < 0 ? null : row.values().get(column));
                for (int i = 0; i < places.length; i++) {
                    line[places[i]] = row.values().get(i);
                }
                sheet.row(line);
            }
        };
    }

    private @Nullable Object[] line(Checked dataset, @Nullable FailingRow row, Finding rule, @Nullable String value) {
        @Nullable
        Object[] cells = {
            dataset.code(),
            row == null || row.line() != null ? dataset.file() : null,
            row == null ? null : row.line(),
            row == null ? null : row.id(),
            rule.name(),
            rule.severity(),
            rule.description(),
            rule.column(),
            value
        };
        return Arrays.copyOf(cells, HEADINGS.size() + staged.size());
    }

    @Override
    public void close() throws IOException {
        sheet.close();
    }
}
