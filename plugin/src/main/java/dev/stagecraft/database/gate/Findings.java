package dev.stagecraft.database.gate;

import dev.stagecraft.database.staging.LoadInfo;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What the database has recorded of a call's runs, short of the failing rows.
 *
 * @param datasets in the order of publishing
 * @param dependencies what they depend on, at any distance
 */
public record Findings(List<Checked> datasets, List<Dependency> dependencies) {
    /**
     * One dataset's run.
     *
     * @param load the staged rows that it read
     * @param invalid how many rows broke a critical rule
     * @param unreported how many further rules ran, when only some were asked for
     * @param columns the staged columns
     * @param key those of them that identify a row
     * @param rules in the model's order
     */
    public record Checked(
            String code,
            Origin origin,
            LoadInfo load,
            long staged,
            long invalid,
            String ranAt,
            String ranBy,

            long unreported,
            List<String> columns,
            List<String> key,
            List<Finding> rules) {
        /** The file whose lines the rows are, if that is known. */
        public @Nullable String file() {
            return load.source();
        }

        /** The rules that ran. */
        public List<Finding> results() {
            return rules.stream().filter(Finding::ran).toList();
        }
    }

    /**
     * Where a run's rows are.
     *
     * @param tenant the system tenant for a dataset that is system_only or has no tenant, whichever was asked for
     * @param batch the {@code dataset_id} of the rows in {@code table}
     * @param revision that of the staged rows that it saw
     */
    public record Origin(long run, UUID dataset, String tenant, UUID batch, long revision, String table) {}

    /**
     * One rule with its result.
     *
     * @param status a result's status, or {@code off} for a rule that is switched off
     * @param blocks whether it stops a publish
     * @param trend its results in the dataset's recent runs for this tenant, ending with this one
     */
    public record Finding(
            String name,
            String description,
            @Nullable String column,
            @Nullable String note,
            String severity,
            String status,
            long evaluated,
            long failed,
            @Nullable String observed,
            boolean blocks,
            Definition definition,
            List<Point> trend) {
        public boolean ran() {
            return !status.equals("off");
        }

        /** Whether it found fault with the dataset as a whole, or could not run. Only such results observe something. */
        public boolean faultsTheDataset() {
            return status.equals("error") || (failed > 0 && (observed != null || definition.kind.equals("measure")));
        }
    }

    /** How a rule is run and judged, as in {@code dq_validation_rules_tbl}. Only {@code model.publishable} has no SQL. */
    public record Definition(
            String kind,
            @Nullable String sql,
            @Nullable String applies,
            @Nullable String passes,
            @Nullable String source,
            String uncertainAbove,
            String failedAbove) {}

    /** One run's result of a rule. */
    public record Point(String ranAt, String status, long evaluated, long failed) {}

    public record Dependency(String dataset, String needs) {}

    /**
     * A staged row that broke rules.
     *
     * @param values its staged values as text, in the order of {@link Checked#columns}
     */
    public record FailingRow(long id, List<Finding> broken, List<@Nullable String> values) {
        private static final long FIRST_SELF_NUMBERED = 1_000_000_000_000L;

        /** Its line in its file. A row that came from no file has none. */
        public @Nullable Long line() {
            return id > 0 && id < FIRST_SELF_NUMBERED ? id : null;
        }
    }
}
