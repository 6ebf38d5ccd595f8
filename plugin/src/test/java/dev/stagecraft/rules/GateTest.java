package dev.stagecraft.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What results do to a publish, how they are overridden, and where they are kept. */
@Tag("sql")
class GateTest {
    private static final String MODEL = """
            entity: item
            component: shop
            key: code
            columns: {code: text, price: integer, size: {type: text, default: '1'}}
            artefact: {lenient: true}
            rules:
              positive: {type: between, column: price, min: 1}
              cheap: {type: between, column: price, max: 100, severity: warning}
              short: {type: length, column: code, max: 3, thresholds: {failed: 1}}
              few: {type: row_count, max: 3}
              sized: {type: check, expression: "size::integer > 0", severity: info}
              later: {type: not_in_set, column: code, values: [z], enabled: false}
            """;
    private static final String SKIP = "{\"on_invalid\": \"skip\"}";

    @TempDir
    Path folder;

    private Project project;
    private TestDatabase database;
    private Staging items;

    @BeforeEach
    void create() {
        project = Project.of(folder, MODEL);
        database = project.database();
        items = Staging.of(database, "items", "items");
    }

    @AfterEach
    void close() {
        database.close();
    }

    private List<String> live() {
        return database.rows("select code, price from shop_items_vw order by 1");
    }

    private void assertRefused(String params, String... words) {
        assertThatThrownBy(() -> items.publish(Project.TENANT, "upsert", params))
                .hasMessageContainingAll(words)
                .isInstanceOfSatisfying(
                        TestDatabase.Failure.class,
                        failure -> assertThat(failure.sqlState()).isEqualTo("SC001"));
        assertThat(live()).isEmpty();
    }

    @Test
    void aCriticalFailureStopsThePublishUnlessRowsAreSkipped() {
        items.rows("code, price", "'ok', 500", "'bad', 0");
        assertRefused("{}", "positive", "bad");
        assertThat(items.publish(Project.TENANT, "upsert", SKIP)).isEqualTo("inserted 1, rejected 1");
        assertThat(live()).containsExactly("ok|500");
    }

    @Test
    void aToleratedRowIsStillNotWritten() {
        assertThat(items.rows("code, price", "'a', 1", "'long', 1").publish("upsert"))
                .isEqualTo("inserted 1, rejected 1");
        assertThat(live()).containsExactly("a|1");
    }

    @Test
    void aFailureOfTheDatasetCannotBeSkipped() {
        items.rows("code, price", "'a', 1", "'b', 1", "'c', 1", "'d', 1");
        assertRefused(SKIP, "few");
    }

    @Test
    void aRuleInErrorStopsThePublishWhileTheOthersReport() {
        items.rows("code, price, size", "'a', 0, 'XL'", "'b', 101, '1'");
        Results results = Results.of(items);
        assertThat(results.lines())
                .containsExactly(
                        "positive failed 1/2 {1}",
                        "cheap failed 1/2 {2}", "short passed 0/2", "few passed 0/1", "sized error 0/0");
        assertThat(results.results("observed").get(4)).contains("XL");
        assertRefused(SKIP, "sized");
    }

    @Test
    void replaceAllLeavesTheLiveRowOfARejectedOne() {
        items.rows("code, price", "'a', 1", "'b', 2", "'c', 3").publish("upsert");
        assertThat(items.rows("code, price", "'a', 5", "'b', 0").publish(Project.TENANT, "replace_all", SKIP))
                .isEqualTo("deleted 1, rejected 1, updated 1");
        assertThat(live()).containsExactly("a|5", "b|2");

        items.rows("code, price", "'a', 5", "null, 2").publish(Project.TENANT, "replace_all", SKIP);
        assertThat(live()).containsExactly("a|5", "b|2");
    }

    @Test
    void overridesTakeEffectAndSurviveARedeployment() {
        items.rows("code, price", "'z', 1", "'b', 0");
        database.execute("""
                select dq_rule_override_fn('items', 'positive', p_severity => 'info'),
                       dq_rule_override_fn('items', 'later', true), dq_rule_override_fn('items', 'cheap', false)""");
        project.file("model.yaml", MODEL.replace("min: 1}", "min: 2}")).apply(database);

        assertThat(Results.of(items).results("x.rule, x.severity, failed"))
                .containsExactly(
                        "positive|info|2", "short|critical|0", "few|critical|0", "sized|info|0", "later|critical|1");
        assertThat(items.publish(Project.TENANT, "upsert", SKIP)).isEqualTo("inserted 1, rejected 1");
        assertThat(live()).containsExactly("b|0");
        assertThatThrownBy(() -> database.execute("""
                select dq_rule_override_fn('items', min(rule), false) from dq_validation_rules_tbl where rule like 'model.%'""")).hasMessageContaining("built in");
        assertThatThrownBy(() -> database.execute("select dq_rule_override_fn('items', 'nope', false)"))
                .hasMessageContaining("nope");
    }

    @Test
    void askingForAnUnknownRuleListsTheKnownOnes() {
        assertThatThrownBy(() -> items.failures("{\"rule\": \"cheep\"}"))
                .hasMessageContaining("has no rule \"cheep\"")
                .hasMessageContaining("positive, cheap, short, few, sized, later");
    }

    @Test
    void viewsShowTheLatestRunWithEveryRuleThatARowBroke() {
        String verdicts = "select code, dq_is_valid, cardinality(dq_broken_rules) from dq_items_artefact_vw order by 1";
        items.rows("code, price", "'a', 1", "'b', 101", "'long', 0");
        assertThat(database.rows(verdicts)).containsExactly("a|null|null", "b|null|null", "long|null|null");

        assertThat(items.failures("{}")).containsExactly("2|cheap", "3|positive", "3|short");
        assertThat(database.rows(verdicts)).containsExactly("a|t|0", "b|t|1", "long|f|2");

        items.rows("code, price", "'a', 0");
        assertThat(database.rows(verdicts)).containsExactly("a|null|null");
        assertThat(items.failures("{}")).containsExactly("1|positive");
        assertThat(database.rows("select status from dq_validation_results_tbl where rule = 'cheap' order by run_id"))
                .containsExactly("failed", "passed");
    }
}
