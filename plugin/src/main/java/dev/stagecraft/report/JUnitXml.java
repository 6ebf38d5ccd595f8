package dev.stagecraft.report;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.database.gate.Findings.Checked;
import dev.stagecraft.database.gate.Findings.Finding;
import dev.stagecraft.database.gate.Outcome;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;

/** A suite for each dataset and a case for each rule. A case fails exactly when its result fails the build. */
record JUnitXml(Outcome outcome, Samples samples) {
    private static final int ROWS_SHOWN = 10;

    /** XML 1.0 cannot hold most of these, not even as references, and its parsers change the others. */
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\x{FFFE}\\x{FFFF}]");

    /** One test case. Its verdict is the name of the element inside it, and empty if it has none. */
    private record Case(String name, String verdict, String message, List<String> details) {}

    String text() {
        StringBuilder suites = new StringBuilder();
        List<Case> all = new ArrayList<>();
        for (Checked dataset : outcome.findings().datasets()) {
            List<Case> cases =
                    dataset.rules().stream().map(rule -> of(dataset, rule)).toList();
            suites.append(suite(dataset.code(), cases));
            all.addAll(cases);
        }
        if (outcome.refusal() != null) {
            List<Case> refused = List.of(new Case(
                    "publish",
                    "failure",
                    "The publish was refused",
                    outcome.refusal().lines().toList()));
            suites.append(suite("publish " + outcome.request().code(), refused));
            all.addAll(refused);
        }
        return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites"
                + totals(outcome.request().code(), all) + ">\n" + suites + "</testsuites>\n";
    }

    private Case of(Checked dataset, Finding rule) {
        if (!rule.ran()) {
            return new Case(rule.name(), "skipped", "switched off", List.of());
        } else if (rule.status().equals("error")) {
            return new Case(
                    rule.name(), "error", rule.description() + ": could not run: " + rule.observed(), List.of());
        } else if (rule.failed() == 0) {
            return new Case(rule.name(), "", "", List.of());
        }
        String found = rule.faultsTheDataset()
                ? "observed " + Objects.toString(rule.observed(), "no value")
                : "broken by " + rule.failed() + " of " + rule.evaluated() + " rows";
        return new Case(
                rule.name(),
                rule.blocks() ? "failure" : "system-out",
                rule.description() + ": " + found + " (" + rule.severity() + ", " + rule.status() + ")",
                samples.of(dataset, rule)
                        .limit(ROWS_SHOWN)
                        .map(row -> row.place(dataset) + ": " + row.cells(dataset, rule))
                        .toList());
    }

    private static String suite(String name, List<Case> cases) {
        return cases.stream()
                .map(test -> "    <testcase classname=\"" + escaped(name) + "\" name=\"" + escaped(test.name) + "\""
                        + (test.verdict.isEmpty() ? "/>" : ">\n      " + verdict(test) + "\n    </testcase>") + "\n")
                .collect(joining("", "  <testsuite" + totals(name, cases) + ">\n", "  </testsuite>\n"));
    }

    private static String verdict(Case test) {
        String message = test.verdict.equals("system-out") ? "" : " message=\"" + escaped(test.message) + "\"";
        return Stream.concat(Stream.of(test.message), test.details.stream())
                .map(JUnitXml::escaped)
                .collect(joining("\n", "<" + test.verdict + message + ">", "</" + test.verdict + ">"));
    }

    private static String totals(String name, List<Case> cases) {
        List<String> verdicts = cases.stream().map(Case::verdict).toList();
        return " name=\"" + escaped(name) + "\" tests=\"" + cases.size() + "\" failures=\""
                + Collections.frequency(verdicts, "failure") + "\" errors=\"" + Collections.frequency(verdicts, "error")
                + "\" skipped=\"" + Collections.frequency(verdicts, "skipped") + "\"";
    }

    private static String escaped(String text) {
        return StringEscapeUtils.escapeXml10(UNPRINTABLE
                .matcher(text)
                .replaceAll(found -> "[U+"
                        + HexFormat.of()
                                .withUpperCase()
                                .toHexDigits(found.group().charAt(0)) + "]"));
    }
}
