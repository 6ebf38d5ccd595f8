package dev.stagecraft.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.publish.RandomShop.Call;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import net.jqwik.api.AfterFailureMode;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.GenerationMode;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;
import org.apache.commons.io.FileUtils;

/**
 * For random models and data, a validation, a dry run and the publish agree on the verdict, and the last two on the
 * counts. {@code -Dverdicts.seeds} makes it longer, and {@code -Dverdicts.first} sets the first seed.
 */
@Tag("sql")
class VerdictPropertyTest {
    private static final int CALLS_PER_MODEL = 15;

    private static final String STORED_ROWS = """
            select md5(string_agg(r, ',' order by r)) from (
                select r::text from t_groups_tbl r union all select r::text from t_items_tbl r
                union all select r::text from t_offers_tbl r union all select r::text from t_tags_tbl r
                union all select r::text from dq_publications_tbl r) s (r)""";

    /** What a dry run or a publish gave: its counts, or the SQLSTATE and the message of its refusal. */
    private record Outcome(List<String> counts, String sqlState, String message) {
        boolean isRefused() {
            return !sqlState.isEmpty();
        }
    }

    @Provide
    Arbitrary<Integer> seeds() {
        int first = Integer.getInteger("verdicts.first", 1);
        return Arbitraries.integers().between(first, first + Integer.getInteger("verdicts.seeds", 4) - 1);
    }

    @Property(
            generation = GenerationMode.EXHAUSTIVE,
            shrinking = ShrinkingMode.OFF,
            afterFailure = AfterFailureMode.PREVIOUS_SEED)
    @StatisticsReport(onFailureOnly = true)
    void aValidationADryRunAndThePublishAgree(@ForAll("seeds") int seed) throws IOException {
        Random random = new Random(seed * 7919L);
        RandomShop shop = new RandomShop(random);
        String model = shop.buildModel();
        Path models = Files.createTempDirectory("stagecraft-verdicts");
        try (TestDatabase database = Project.of(models, model).database()) {
            String setup = shop.buildUserConstraintsSql() + ";\n" + shop.buildInitialStagingSql();
            database.execute(setup);
            StringBuilder history = new StringBuilder("seed " + seed + "\n" + model + "\n" + setup + ";\n");
            for (int i = 0; i < CALLS_PER_MODEL; i++) {
                String staging = shop.buildStagingSql();
                database.execute(staging);
                history.append(staging).append(";\n");
                if (random.nextInt(3) == 0) {
                    tryDirectWrite(database, shop.buildDirectWriteSql(), history);
                }
                assertAgreement(database, shop.pickCall(), history);
            }
        } finally {
            FileUtils.deleteQuietly(models.toFile());
        }
        if (System.getProperty("verdicts.first") == null) {
            requireCoverage();
        }
    }

    /** Over all seeds, every count, both verdicts and several causes must occur. */
    private static void requireCoverage() {
        Statistics.coverage(coverage -> List.of(
                        "inserted",
                        "updated",
                        "skipped",
                        "deleted",
                        "rejected",
                        "bundle published",
                        "bundle refused",
                        "dataset published",
                        "dataset refused",
                        "model.key_unique",
                        "model.references",
                        "model.lookup",
                        "model.publishable 23503",
                        "model.publishable P0001")
                .forEach(event -> coverage.check(event).count(count -> count > 0)));
    }

    private static void tryDirectWrite(TestDatabase database, String sql, StringBuilder history) {
        try {
            database.execute(sql);
            history.append(sql).append(";\n");
        } catch (TestDatabase.Failure e) {
            assertThat(e.sqlState()).as(e.getMessage()).startsWith("23");
        }
    }

    private static void assertAgreement(TestDatabase database, Call call, StringBuilder history) {
        history.append(buildPublishSql(call, false)).append(";\n");
        String before = database.value(STORED_ROWS);
        List<String> blockingRules = findBlockingRules(database, call);
        Outcome dryRun = runPublish(database, call, true);
        assertThat(database.value(STORED_ROWS))
                .as("%sthe stores after a validation and a dry run", history)
                .isEqualTo(before);
        Outcome publish = runPublish(database, call, false);

        String description =
                "%svalidation: %s%ndry run: %s%npublish: %s".formatted(history, blockingRules, dryRun, publish);
        assertThat(List.of(!blockingRules.isEmpty(), dryRun.isRefused()))
                .as(description)
                .containsOnly(publish.isRefused());
        assertThat(dryRun.counts()).as(description).isEqualTo(publish.counts());
        // An internal error would agree with itself too.
        assertThat(publish.sqlState()).as(description).matches("|SC001|P0001|22023|23503|23514");

        Statistics.collect(call.kind() + (publish.isRefused() ? " refused" : " published"));
        publish.counts().forEach(count -> Statistics.collect(count.replaceAll(".*?(\\w+)\\|\\d+", "$1")));
        blockingRules.forEach(rule -> Statistics.collect(
                rule.equals("model.publishable")
                        ? rule + " " + publish.sqlState()
                        : rule.replaceAll("^(model\\.\\w+).*", "$1")));
    }

    /** The runs of the call's own datasets count, and not those that a family rule validated alongside. */
    private static List<String> findBlockingRules(TestDatabase database, Call call) {
        UUID callId = UUID.randomUUID();
        database.execute("select dq_validate_%s_fn(%s, '%s', '%s'::jsonb || '{\"mode\": \"%s\", \"dq_call\": \"%s\"}')"
                .formatted(call.kind(), call.subject(), call.tenant(), call.options(), call.mode(), callId));
        return database.rows("""
                select x.rule from dq_validation_runs_tbl r join dq_validation_results_tbl x on x.run_id = r.id
                where r.params ->> 'dq_call' = '%s' and r.id = r.validation_id and x.blocks""".formatted(callId));
    }

    private static Outcome runPublish(TestDatabase database, Call call, boolean isDryRun) {
        try {
            return new Outcome(database.rows(buildPublishSql(call, isDryRun)), "", "");
        } catch (TestDatabase.Failure e) {
            return new Outcome(List.of(), e.sqlState(), String.valueOf(e.getMessage()));
        }
    }

    private static String buildPublishSql(Call call, boolean isDryRun) {
        return "select * from dq_publish_%s_fn(%s, '%s', '%s', '%s'::jsonb || '{\"dry_run\": %s}')"
                .formatted(call.kind(), call.subject(), call.tenant(), call.mode(), call.options(), isDryRun);
    }
}
