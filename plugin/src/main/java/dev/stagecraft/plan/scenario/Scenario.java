package dev.stagecraft.plan.scenario;

import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Model;
import dev.stagecraft.sql.Sql;
import java.util.List;
import java.util.StringJoiner;

/**
 * The test of one publish function, to run in a transaction that is rolled back.
 *
 * @param fixture SQL that makes the sample rows, their parents, and the temporary functions that the steps call
 */
public record Scenario(String fixture, List<Step> steps) {
    static Scenario of(Model model, Entity entity) {
        Subject subject = Subject.of(model, entity);
        Samples samples = Samples.of(subject);
        Parents parents = new Parents(subject, samples);
        Obstacles obstacles = new Obstacles(subject, samples, parents);
        return new Scenario(
                new Fixture(subject, samples, parents, obstacles).sql(), Steps.of(subject, samples, obstacles));
    }

    /** Whether the database may keep a step from running. */
    public boolean skips() {
        return steps.stream().anyMatch(step -> !step.needs().isEmpty());
    }

    /** One assertion. */
    public sealed interface Step {
        String description();

        /** It is skipped if {@code pg_temp.obstacle} gives a reason for any of these. */
        List<String> needs();

        /** The call of pgTAP that makes it. */
        String tap();
    }

    private static String tap(String function, String actual, String expected, String description) {
        return function + "(" + Sql.wrapped(List.of(actual, expected, Sql.literal(description)), 10) + ")";
    }

    /**
     * Stages sample rows and publishes them.
     *
     * @param rows the numbers of the sample rows
     * @param tenant 1 or 2, for {@code pg_temp.tenant}
     * @param dataset 1 or 2, for {@code pg_temp.dataset}
     * @param options a JSON object to add to the parameters
     */
    public record Call(String mode, List<Integer> rows, int tenant, int dataset, String options) {
        Call(String mode, Integer... rows) {
            this(mode, List.of(rows));
        }

        Call(String mode, List<Integer> rows) {
            this(mode, rows, 1, 1, "{}");
        }

        Call with(String json) {
            return new Call(mode, rows, tenant, dataset, json);
        }

        Call forOtherTenant() {
            return new Call(mode, rows, 2, dataset, options);
        }

        Call fromOtherDataset() {
            return new Call(mode, rows, tenant, 2, options);
        }

        /** SQL that makes the call and gives its counts, as in {@code inserted 2, skipped 1}. */
        String sql() {
            return "pg_temp.publish(" + Sql.literal(mode) + ", " + array(rows)
                    + (tenant == 1 ? "" : ", p_tenant => " + tenant)
                    + (dataset == 1 ? "" : ", p_dataset => " + dataset)
                    + (options.equals("{}") ? "" : ", p_options => " + Sql.literal(options)) + ")";
        }

        static String array(List<Integer> rows) {
            StringJoiner array = new StringJoiner(",", "'{", "}'");
            rows.forEach(row -> array.add(row.toString()));
            return array.toString();
        }
    }

    /** A call gives these counts or, unless {@code exact}, counts in which this regular expression is found. */
    public record Counts(String description, List<String> needs, Call call, String counts, boolean exact)
            implements Step {
        @Override
        public String tap() {
            return Scenario.tap(exact ? "is" : "matches", call.sql(), Sql.literal(counts), description);
        }
    }

    /** A call raises an error that holds this text. */
    public record Refused(String description, List<String> needs, Call call, String message) implements Step {
        @Override
        public String tap() {
            String pattern = "%" + message.replace("\\", "\\\\") + "%";
            return Scenario.tap(
                    "throws_like", Sql.dollarQuoted(" select " + call.sql() + " "), Sql.literal(pattern), description);
        }
    }

    /** Two SQL expressions of one type are equal. */
    public record Equal(String description, List<String> needs, String actual, String expected) implements Step {
        @Override
        public String tap() {
            return Scenario.tap("is", actual, expected, description);
        }
    }
}
