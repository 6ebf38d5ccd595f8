package dev.stagecraft.report;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.database.gate.Findings;
import dev.stagecraft.database.gate.Findings.Checked;
import dev.stagecraft.database.gate.Findings.FailingRow;
import dev.stagecraft.database.gate.Findings.Finding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The first failing rows of each rule. The rules share a budget, so that their size does not follow the data's. */
final class Samples {
    private static final int MOST_ROWS = 100;
    private static final int LONGEST_VALUE = 300;
    private static final int BUDGET_IN_CHARACTERS = 2_000_000;

    /**
     * A failing row, with long values cut short.
     *
     * @param id text, because JavaScript would round a large number
     * @param broken the names of all the rules that it broke
     */
    record Row(String id, @Nullable Long line, List<String> broken, List<@Nullable String> values) {
        String place(Checked dataset) {
            return line == null ? "row " + id : (dataset.file() == null ? "line " : dataset.file() + ":") + line;
        }

        /** Its key, and the value that a rule is about. */
        String cells(Checked dataset, Finding rule) {
            return IntStream.range(0, dataset.columns().size())
                    .filter(i -> dataset.key().contains(dataset.columns().get(i))
                            || dataset.columns().get(i).equals(rule.column()))
                    .mapToObj(i ->
                            dataset.columns().get(i) + (values.get(i) == null ? " is null" : " = " + values.get(i)))
                    .collect(joining(", "));
        }
    }

    /** What one rule has taken. */
    private static final class Share {
        int rows;
        long characters;
    }

    private final Map<String, List<Row>> byDataset = new LinkedHashMap<>();
    private final long budgetOfRule;

    Samples(Findings findings) {
        long failing = findings.datasets().stream()
                .flatMap(dataset -> dataset.rules().stream())
                .filter(rule -> rule.failed() > 0)
                .count();
        budgetOfRule = BUDGET_IN_CHARACTERS / Math.max(1, failing);
    }

    /** Returns what takes a dataset's failing rows. */
    Consumer<FailingRow> start(Checked dataset) {
        List<Row> rows = new ArrayList<>();
        byDataset.put(dataset.code(), rows);
        Map<String, Share> shares = new HashMap<>();
        return failing -> {
            Row row = null;
            for (Finding rule : failing.broken()) {
                Share share = shares.computeIfAbsent(rule.name(), name -> new Share());
                if (share.rows < MOST_ROWS && share.characters <= budgetOfRule) {
                    row = row == null ? sample(failing) : row;
                    share.rows++;
                    share.characters += row.toString().length();
                }
            }
            if (row != null) {
                rows.add(row);
            }
        };
    }

    /** Each dataset's rows by line. A row that is kept for one rule counts for all that it broke. */
    Map<String, List<Row>> byDataset() {
        return byDataset;
    }

    Stream<Row> of(Checked dataset, Finding rule) {
        return byDataset.getOrDefault(dataset.code(), List.of()).stream()
                .filter(row -> row.broken.contains(rule.name()));
    }

    private static Row sample(FailingRow row) {
        List<@Nullable String> values = new ArrayList<>();
        row.values().forEach(value -> values.add(value == null ? null : shortened(value)));
        return new Row(
                Long.toString(row.id()),
                row.line(),
                row.broken().stream().map(Finding::name).toList(),
                values);
    }

    private static String shortened(String value) {
        return value.codePointCount(0, value.length()) <= LONGEST_VALUE
                ? value
                : value.substring(0, value.offsetByCodePoints(0, LONGEST_VALUE)) + "…";
    }
}
