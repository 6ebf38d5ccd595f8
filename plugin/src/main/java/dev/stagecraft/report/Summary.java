package dev.stagecraft.report;

import dev.stagecraft.database.gate.Findings.Checked;
import dev.stagecraft.database.gate.Findings.Finding;
import dev.stagecraft.database.gate.Outcome;
import dev.stagecraft.database.gate.Outcome.Count;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An outcome as tables for the console: a line for each dataset, and one for each rule that found something. */
public record Summary(Outcome outcome) {
    private static final List<String> WORST_LAST = List.of("passed", "uncertain", "failed", "error");
    private static final List<String> ACTIONS = List.of("inserted", "updated", "skipped", "deleted", "rejected");
    private static final int PLACES_OF_A_RULE = 3;

    public List<String> lines() {
        return Stream.of(
                        formatLoads(),
                        datasets().lines(),
                        findings().lines(),
                        counts().lines(),
                        changes().lines())
                .filter(lines -> !lines.isEmpty())
                .flatMap(lines -> Stream.concat(lines.stream(), Stream.of("")))
                .toList();
    }

    /** Where each rule first failed. It holds no staged value, as logs are widely read. */
    List<String> places(Samples samples) {
        Table table = new Table("first failures", "rule", "asks");
        for (Checked dataset : outcome.findings().datasets()) {
            String start = dataset.file() == null ? dataset.code() + ", " : "";
            for (Finding rule : dataset.rules()) {
                samples.of(dataset, rule)
                        .limit(PLACES_OF_A_RULE)
                        .forEach(row -> table.row(start + row.place(dataset), rule.name(), rule.description()));
            }
        }
        return table.lines();
    }

    /** Which staged rows each dataset's run read. */
    private List<String> formatLoads() {
        return Stream.concat(
                        outcome.findings().datasets().stream()
                                .map(dataset ->
                                        dataset.code() + ": " + dataset.load().describe()),
                        outcome.isLoadRolledBack()
                                ? Stream.of("This load was rolled back, so the staged rows are as they were.")
                                : Stream.empty())
                .map(line -> "  " + line.replaceAll("\\p{Cc}", " "))
                .toList();
    }

    private Table datasets() {
        Table table = new Table("dataset", "rows", "rules", "passed", "status");
        for (Checked dataset : outcome.findings().datasets()) {
            List<String> statuses =
                    dataset.results().stream().map(Finding::status).toList();
            table.row(
                    dataset.code(),
                    dataset.staged(),
                    (long) statuses.size(),
                    (long) Collections.frequency(statuses, "passed"),
                    statuses.stream()
                            .max(Comparator.comparingInt(WORST_LAST::indexOf))
                            .orElse("passed"));
        }
        return table;
    }

    private Table findings() {
        Table table = new Table("dataset", "rule", "severity", "status", "failed", "of", "observed");
        for (Checked dataset : outcome.findings().datasets()) {
            for (Finding result : dataset.results()) {
                if (result.failed() > 0 || !result.status().equals("passed")) {
                    table.row(
                            dataset.code(),
                            result.name(),
                            result.severity(),
                            result.status(),
                            result.failed(),
                            result.evaluated(),
                            result.observed());
                }
            }
        }
        return table;
    }

    /** A hand-written body may count actions of its own. */
    private Table counts() {
        List<String> actions = Stream.concat(
                        ACTIONS.stream(), outcome.counts().stream().map(Count::action))
                .distinct()
                .toList();
        Map<String, Map<String, Long>> byDataset = outcome.counts().stream()
                .collect(Collectors.groupingBy(
                        Count::dataset, LinkedHashMap::new, Collectors.toMap(Count::action, Count::rows, Long::sum)));
        Table table =
                new Table(Stream.concat(Stream.of("dataset"), actions.stream()).toArray(String[]::new));
        byDataset.forEach((dataset, rows) -> table.row(Stream.concat(
                        Stream.of(dataset), actions.stream().map(action -> rows.getOrDefault(action, 0L)))
                .toArray()));
        return table;
    }

    private Table changes() {
        Table table = new Table("sample of", "action", "key", "column", "old", "new");
        outcome.changes()
                .forEach(change -> table.row(
                        change.table(),
                        change.action(),
                        change.key(),
                        change.column(),
                        change.before(),
                        change.after()));
        return table;
    }
}
