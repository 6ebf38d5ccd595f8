package dev.stagecraft.report;

import static java.util.stream.Collectors.joining;

import com.google.gson.Gson;
import dev.stagecraft.database.gate.Findings;
import dev.stagecraft.database.gate.Outcome;
import dev.stagecraft.database.gate.Request;
import dev.stagecraft.output.Resource;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.text.StringEscapeUtils;
import org.apache.commons.text.StringSubstitutor;
import org.jspecify.annotations.Nullable;

/**
 * The page: one file that holds its style, its script and the findings as JSON. The script builds all that is seen from
 * text nodes, and the page's policy lets nothing else run or load.
 *
 * @param superseded the datasets whose failing rows were gone when the report was written
 */
record Page(Outcome outcome, Samples samples, List<String> superseded) {
    private static final List<String> SCRIPTS =
            List.of("elements.js", "graph.js", "details.js", "rules.js", "overview.js");

    /** What the script reads. The parameters stay out, as the page is passed around. */
    private record Data(
            boolean isBundle,
            String code,
            String tenant,
            String mode,
            boolean published,
            boolean dryRun,
            @Nullable String refusal,
            boolean isLoadRolledBack,
            List<Outcome.Count> counts,
            List<Outcome.Change> changes,
            Findings findings,
            List<String> superseded,
            Map<String, List<Samples.Row>> samples) {}

    String text() {
        Request request = outcome.request();
        Data data = new Data(
                request.isBundle(),
                request.code(),
                request.tenant().toString(),
                request.mode(),
                outcome.isPublish(),
                outcome.dryRun(),
                outcome.refusal(),
                outcome.isLoadRolledBack(),
                outcome.counts(),
                outcome.changes(),
                outcome.findings(),
                superseded,
                samples.byDataset());
        String style = resource("page.css");
        String script = SCRIPTS.stream().map(Page::resource).collect(joining("", "'use strict';\n", ""));
        String summary = Stream.concat(
                        Stream.ofNullable(outcome.refusal()).map(refusal -> "Nothing was published: " + refusal),
                        new Summary(outcome).lines().stream())
                .collect(joining("\n"));
        Map<String, String> parts = Map.of(
                "title", StringEscapeUtils.escapeXml10(request.code()),
                "summary", StringEscapeUtils.escapeXml10(summary),
                // Gson writes < as an escape, so no text can end the element that holds it.
                "data", new Gson().toJson(data),
                "style", style,
                "styleHash", hash(style),
                "script", script,
                "scriptHash", hash(script));
        return new StringSubstitutor(parts).setDisableSubstitutionInValues(true).replace(resource("page.html"));
    }

    private static String resource(String name) {
        return Resource.text("report/" + name);
    }

    private static String hash(String text) {
        return "sha256-" + Base64.getEncoder().encodeToString(DigestUtils.sha256(text));
    }
}
