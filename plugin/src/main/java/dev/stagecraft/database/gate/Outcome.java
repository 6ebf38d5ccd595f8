package dev.stagecraft.database.gate;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a validation or a publish came to. A report reads the failing rows of its runs from the same session.
 *
 * @param counts what was published, or would be in a dry run
 * @param changes samples of a dry run's changes
 * @param refusal why the publish was refused, if it was
 * @param isLoadRolledBack whether it worked on a file whose rows do not stay staged
 */
public record Outcome(
        Request request,
        Findings findings,
        boolean isPublish,
        boolean dryRun,
        List<Count> counts,
        List<Change> changes,
        @Nullable String refusal,
        boolean isLoadRolledBack) {
    public record Count(String dataset, String action, long rows) {}

    /** One column of an updated row, or a whole inserted or deleted one. */
    public record Change(
            String table,
            String action,
            String key,
            @Nullable String column,
            @Nullable String before,
            @Nullable String after) {}

    /** How many results stop a publish. */
    public long blocking() {
        return streamRules().filter(Findings.Finding::blocks).count();
    }

    /** The errors that a publish would raise, and that no rule explains. */
    public List<String> getPredictedRefusals() {
        return streamRules()
                .filter(rule -> rule.name().equals(Runs.PUBLISHABLE_RULE))
                .flatMap(rule -> Stream.ofNullable(rule.observed()))
                .toList();
    }

    private Stream<Findings.Finding> streamRules() {
        return findings.datasets().stream().flatMap(dataset -> dataset.rules().stream());
    }

    boolean isPublished() {
        return isPublish && !dryRun && refusal == null;
    }

    Outcome withLoadRolledBack() {
        return new Outcome(request, findings, isPublish, dryRun, counts, changes, refusal, true);
    }
}
