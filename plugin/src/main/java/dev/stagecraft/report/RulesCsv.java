package dev.stagecraft.report;

import dev.stagecraft.database.gate.Findings;
import dev.stagecraft.database.gate.Findings.Checked;
import dev.stagecraft.database.gate.Findings.Definition;
import dev.stagecraft.database.gate.Findings.Finding;
import java.io.IOException;
import java.nio.file.Path;

/** Every rule of every dataset with its result, for review in a spreadsheet. */
final class RulesCsv {
    private RulesCsv() {}

    static void write(Path file, Findings findings) throws IOException {
        try (Sheet sheet = new Sheet(file)) {
            sheet.row(
                    "dataset",
                    "rule",
                    "description",
                    "column",
                    "severity",
                    "status",
                    "stops_publish",
                    "evaluated",
                    "failed",
                    "observed",
                    "uncertain_above",
                    "failed_above",
                    "note",
                    "kind",
                    "sql",
                    "applies",
                    "passes");
            for (Checked dataset : findings.datasets()) {
                for (Finding rule : dataset.rules()) {
                    Definition how = rule.definition();
                    sheet.row(
                            dataset.code(),
                            rule.name(),
                            rule.description(),
                            rule.column(),
                            rule.severity(),
                            rule.status(),
                            rule.blocks() ? "yes" : "no",
                            rule.evaluated(),
                            rule.failed(),
                            rule.observed(),
                            how.uncertainAbove(),
                            how.failedAbove(),
                            rule.note(),
                            how.kind(),
                            how.sql(),
                            how.applies(),
                            how.passes());
                }
            }
        }
    }
}
