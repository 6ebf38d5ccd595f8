package dev.stagecraft.report;

import dev.stagecraft.database.Session;
import dev.stagecraft.database.gate.FailingRows;
import dev.stagecraft.database.gate.Findings;
import dev.stagecraft.database.gate.Findings.Checked;
import dev.stagecraft.database.gate.Outcome;
import dev.stagecraft.model.Model;
import dev.stagecraft.naming.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;

/** Writes the report of one validation or publish: a page, two spreadsheets and JUnit XML. */
public final class Report {
    private static final String PAGE = "index.html";
    private static final String FAILURES = "failures.csv";
    private static final String RULES = "rules.csv";
    private static final String JUNIT = "junit.xml";
    private static final List<String> FILES = List.of(FAILURES, RULES, JUNIT, PAGE);

    /**
     * A report on disk.
     *
     * @param places a table for the console of where each rule first failed
     */
    public record Written(Path page, List<String> places) {}

    private Report() {}

    /** Replaces the report in a folder. Files of two runs never lie side by side. */
    public static Written write(Session session, Model model, Outcome outcome, Path folder)
            throws SQLException, IOException {
        Files.createDirectories(folder);
        try {
            discard(folder);
            Samples samples = writeDrafts(new FailingRows(session, new Names(model.settings())), outcome, folder);
            for (String file : FILES) {
                Files.move(draft(folder, file), folder.resolve(file));
            }
            return new Written(folder.resolve(PAGE), new Summary(outcome).places(samples));
        } finally {
            FILES.forEach(file -> FileUtils.deleteQuietly(draft(folder, file).toFile()));
        }
    }

    public static void discard(Path folder) {
        FILES.forEach(file -> FileUtils.deleteQuietly(folder.resolve(file).toFile()));
    }

    /** The failing rows pass by once: all go into the spreadsheet, and the first of each rule into the page. */
    private static Samples writeDrafts(FailingRows rows, Outcome outcome, Path folder)
            throws SQLException, IOException {
        Findings findings = outcome.findings();
        Samples samples = new Samples(findings);
        List<String> superseded = new ArrayList<>();
        try (FailuresCsv failures = new FailuresCsv(draft(folder, FAILURES), findings)) {
            for (Checked dataset : findings.datasets()) {
                if (!rows.stream(dataset, failures.start(dataset).andThen(samples.start(dataset)))) {
                    superseded.add(dataset.code());
                }
            }
        }
        RulesCsv.write(draft(folder, RULES), findings);
        Files.writeString(draft(folder, JUNIT), new JUnitXml(outcome, samples).text());
        Files.writeString(draft(folder, PAGE), new Page(outcome, samples, superseded).text());
        return samples;
    }

    private static Path draft(Path folder, String file) {
        return folder.resolve(file + ".part");
    }
}
