package dev.stagecraft.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A row that needs an invalid one is rejected with it, whatever the tier and however long the chain. */
@Tag("sql")
class DependantsTest {
    private static final String SKIP = "{\"on_invalid\": \"skip\"}";
    private static final String ITEM = "entity: item\ncomponent: shop\nkey: code\n";
    private static final String STAGED = """
            artefact: {columns: {code: integer, up: {type: integer, nullable: true}, ok: boolean}}
            """;
    private static final String LINK = """
            ---
            entity: link
            component: shop
            key: code
            """;
    private static final String SELF_REFERENCE =
            "columns: {code: integer, up: {type: integer, nullable: true, references: item}}\n";
    private static final String SELF_LOOKUP = """
            columns: {id: {type: uuid, generated: true}, code: integer, up_id: {type: uuid, nullable: true}}
            publish: {values: {up_id: {lookup: item.id, match: {code: staged.up}}}}
            """;
    private static final String FURTHER_REFERENCE =
            """
            columns: {code: integer}
            publish: {also: [{entity: link}]}
            """ + LINK + "columns: {code: integer, up: {type: integer, nullable: true, references: item}}";
    private static final String FURTHER_LOOKUP =
            """
            columns: {id: {type: uuid, generated: true}, code: integer}
            publish: {also: [{entity: link, values: {up_id: {lookup: item.id, match: {code: staged.up}}}}]}
            """ + LINK + "columns: {code: integer, up_id: {type: uuid, nullable: true}}";
    private static final String LOOKUP_OF_FURTHER =
            """
            columns: {code: integer, up_id: {type: uuid, nullable: true}}
            publish:
              values: {up_id: {lookup: link.id, match: {code: staged.up}}}
              also: [{entity: link}]
            """ + LINK + "columns: {id: {type: uuid, generated: true}, code: integer}";

    @TempDir
    Path folder;

    private TestDatabase database;

    @AfterEach
    void close() {
        database.close();
    }

    private Staging start(String rules, String shape) {
        database = Project.of(folder, ITEM + STAGED + "rules: {" + rules + "}\n" + shape)
                .database();
        database.execute("set statement_timeout = '60s'");
        return Staging.of(database, "items", "items");
    }

    private static String sound(int tier) {
        return "sound: {type: check, expression: ok, tier: " + tier + "}";
    }

    /** Stages rows 1 to {@code count}, with SQL over {@code n} for {@code up} and {@code ok}. */
    private void stage(Staging items, int count, String upAndOk) {
        items.rows("code");
        database.execute("""
                insert into dq_items_artefact_tbl (dataset_id, dq_row_id, code, up, ok)
                select %s, n, n, %s from generate_series(1, %d) n""".formatted(items.id(), upAndOk, count));
    }

    private String published(Staging items, String mode) {
        items.publish(Project.TENANT, mode, "{\"on_invalid\": \"skip\", \"allow_empty\": true}");
        return database.value("select string_agg(code::text, ' ' order by code) from shop_items_vw");
    }

    @ParameterizedTest
    @ValueSource(strings = {SELF_REFERENCE, SELF_LOOKUP, FURTHER_REFERENCE, FURTHER_LOOKUP, LOOKUP_OF_FURTHER})
    void aLongChainFallsWithARowOfALateTier(String shape) {
        Staging items = start(sound(7), shape);
        stage(items, 10_000, "nullif(n - 1, 0), n <> 3");
        assertThat(published(items, "upsert")).isEqualTo("1 2");
        assertThat(items.failures("{}")).hasSize(9_998);

        items.rows("code, up, ok", "2, 1, false", "3, 2, true");
        assertThat(published(items, "upsert")).as("a live row stands in").isEqualTo("1 2 3");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 7})
    void aUniqueValueStaysWithARejectedRow(int tier) {
        Staging items =
                start(sound(tier), "columns: {code: integer, up: {type: integer, nullable: true, unique: true}}");
        stage(items, 5_000, "n, true");
        items.publish("upsert");
        stage(items, 5_000, "n + 1, n <> 4998");
        assertThat(items.publish(Project.TENANT, "upsert", SKIP)).isEqualTo("rejected 4998, updated 2");
    }

    @Test
    void aValueIsNotFreeWhenARowWithNoKeyStopsItsHolderFromClosing() {
        database = Project.of(
                        folder,
                        ITEM + "columns: {code: integer, up: {type: integer, unique: true}}\nartefact: {lenient: true}")
                .database();
        Staging items = Staging.of(database, "items", "items");
        items.rows("code, up", "1, 1").publish("upsert");
        assertThat(published(items.rows("code, up", "null, 5", "2, 1", "3, 3"), "replace_all"))
                .isEqualTo("1 3");
        assertThat(published(items.rows("code, up", "2, 1"), "replace_all")).isEqualTo("2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                """
            publish: {also: [{entity: link, where: staged.up is not null}]}
            """ + LINK + "columns: {code: integer, up: {type: integer, unique: true}}",
                """
            publish:
              also:
                - {entity: part, where: staged.up is not null, values: {number: {sql: staged.code}}}
                - {entity: link, where: staged.up is not null, values: {code: {lookup: part.id, match: {number: staged.code}}}}
            ---
            {entity: part, component: shop, key: number, columns: {id: {type: uuid, generated: true}, number: {type: integer, references: item}}}
            """ + LINK + "columns: {code: uuid, up: {type: integer, unique: true}}"
            })
    void aFurtherTargetsValueIsFreeOnlyIfItsHolderIsClosed(String shape) {
        Staging items = start(sound(7), "columns: {code: integer}\n" + shape);
        items.rows("code, up, ok", "1, 9, true").publish("upsert");
        assertThat(published(items.rows("code, up, ok", "2, 9, true"), "upsert"))
                .isEqualTo("1");
        assertThat(published(items.rows("code, up, ok", "1, null, false", "2, 9, true"), "replace_all"))
                .isEqualTo("1");
        assertThat(published(items.rows("code, up, ok", "1, null, true", "2, 9, true"), "upsert"))
                .isEqualTo("1 2");
        assertThat(published(items.rows("code, up, ok", "3, 9, true"), "replace_all"))
                .isEqualTo("3");
        assertThat(database.rows("select up from shop_links_vw")).containsExactly("9");
    }

    @Test
    void aRejectedRowsOldParentCanCloseACycle() {
        Staging items = start(sound(7), SELF_REFERENCE);
        items.rows("code, up, ok", "1, null, true", "2, 1, true").publish("upsert");
        assertThat(items.rows("code, up, ok", "1, 2, true", "2, null, false").failures("{}"))
                .containsExactly("1|model.ancestors_valid.up", "2|sound");
    }

    @ParameterizedTest
    @ValueSource(strings = {SELF_REFERENCE, SELF_LOOKUP})
    void reversedChainIsRejectedUpToItsInvalidRowInLinearTime(String shape) {
        Staging items = start(sound(0), shape);
        stage(items, 10_000, "nullif(n - 1, 0), true");
        items.publish("upsert");
        stage(items, 10_000, "nullif(n + 1, 10001), n <> 9000");
        assertThat(countFailuresByRule(items)).containsExactly("model.ancestors_valid|8999", "sound|1");
        assertThat(items.publish(Project.TENANT, "upsert", SKIP)).isEqualTo("rejected 9000, updated 1000");
    }

    /** Each rejected row lengthens the next cycle by one. */
    @Test
    void movesUnderAnInvalidDescendantAreRejectedInLinearTime() {
        Staging items = start(sound(0), SELF_REFERENCE);
        stage(items, 30_000, "nullif(n - 1, 0), true");
        items.publish("upsert");
        stage(items, 30_000, "nullif(30000, n), n <> 30000");
        assertThat(countFailuresByRule(items)).containsExactly("model.ancestors_valid|29999", "sound|1");
    }

    @Test
    void stagedCycleIsReportedApartFromBlockedMove() {
        Staging items = start(sound(0), SELF_REFERENCE);
        items.rows("code, up, ok", "1, null, true", "2, 1, true", "3, 2, true", "4, 3, true")
                .publish("upsert");
        items.rows("code, up, ok", "1, 4, true", "2, 1, true", "4, null, false", "5, 6, true", "6, 5, true");
        assertThat(items.failures("{}"))
                .as("row 2 does not move, and code 3 is not staged")
                .containsExactly(
                        "1|model.ancestors_valid.up",
                        "3|sound",
                        "4|model.acyclic.up",
                        "4|model.parent_valid.up",
                        "5|model.acyclic.up",
                        "5|model.parent_valid.up");
        assertThat(items.rows("code, up, ok", "1, 2, true", "2, 1, false").failures("{}"))
                .as("the invalid row is on the cycle with its staged parent too")
                .containsExactly("1|model.acyclic.up", "2|sound");
    }

    private List<String> countFailuresByRule(Staging items) {
        database.execute("select dq_validate_dataset_fn(%s, '%s')".formatted(items.id(), Project.TENANT));
        return database.rows(
                "select regexp_replace(rule, '[.]up.*', ''), count(*) from dq_validation_failures_vw group by 1 order by 1");
    }

    @Test
    void aSharedRowStaysWhileOneValidRowFeedsIt() {
        database = Project.of(folder, ITEM + """
                columns: {code: integer, up: {type: integer, nullable: true, references: link}}
                artefact: {columns: {code: integer, gives: integer, up: {type: integer, nullable: true}, ok: boolean}}
                rules: {%s}
                publish: {also: [{entity: link, distinct: true, values: {code: {sql: staged.gives}}}]}
                """.formatted(sound(7)) + LINK + "columns: {code: integer}")
                .database();
        Staging items = Staging.of(database, "items", "items")
                .rows(
                        "code, gives, up, ok",
                        "1, 10, null, false",
                        "2, 20, 10, true",
                        "3, 20, null, true",
                        "4, 40, 20, true");
        assertThat(published(items, "upsert")).isEqualTo("3 4");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type: parent_valid, entity: item, match: {code: up}                       | 9997
            type: parent_valid, entity: item, match: {code: up}, when: code <> 100    | 96
            type: parent_valid, entity: item, match: {code: up}, severity: warning    | 1
            type: references, entity: item, column: up                                | 9997
            type: references, entity: item, column: up, severity: warning             | 1
            """)
    void anAuthorsRuleFollowsAChainDownWhileItIsCritical(String rule, int failed) {
        Staging items = start(sound(0) + ", follows: {" + rule + "}", "columns: {code: integer}");
        stage(items, 10_000, "nullif(n - 1, 0), n <> 3");
        assertThat(Results.of(items).results("x.rule, failed")).containsExactly("sound|1", "follows|" + failed);
    }

    @Test
    void aLongChainThatKeepsChangingRuleFallsInAFewPasses() {
        Staging items = start(
                sound(0) + ", odd: {type: references, entity: item, column: up, when: code % 2 = 1}"
                        + ", even: {type: references, entity: item, column: up, when: code % 2 = 0}",
                "columns: {code: integer}");
        stage(items, 10_000, "nullif(n - 1, 0), n <> 3");
        database.execute("set statement_timeout = '20s'");
        assertThat(Results.of(items).results("x.rule, failed")).containsExactly("sound|1", "odd|4998", "even|4999");
    }

    @Test
    void childrenValidFollowsAChainUpUntilItIsOverridden() {
        Staging items = start(
                sound(0) + ", follows: {type: children_valid, entity: item, match: {up: code}}",
                "columns: {code: integer}");
        stage(items, 10_000, "nullif(n - 1, 0), n <> 9000");
        assertThat(Results.of(items).results("failed")).containsExactly("1", "8999");
        database.execute("select dq_rule_override_fn('items', 'follows', p_severity => 'info')");
        assertThat(Results.of(items).results("failed")).containsExactly("1", "1");
    }

    @Test
    void aFamilyThatManyRowsShareIsNotPairedOff() {
        Staging items = start(
                sound(0) + ", follows: {type: parent_valid, entity: item, match: {up: up}}",
                "columns: {code: integer}");
        stage(items, 60_000, "n % 2, n <> 3");
        assertThat(Results.of(items).results("failed")).containsExactly("1", "30000");
    }

    /** With so little memory, PostgreSQL hashes no subquery, as it would not at many millions of rows. */
    @Test
    void halfOfManyRowsAreRejectedWithoutAHashedSubquery() {
        Staging items = start(sound(7), SELF_REFERENCE);
        database.execute("alter function dq_validate_fn set work_mem = '64kB'");
        stage(items, 100_000, "case when n % 4 <> 1 then n - 1 end, n % 4 <> 3");
        assertThat(items.publish(Project.TENANT, "replace_all", SKIP)).isEqualTo("inserted 50000, rejected 50000");
    }

    /** From its sixth call on, PostgreSQL may keep a generic plan, which searches the invalid rows one by one. */
    @Test
    void aHandWrittenBodyLeavesManyRowsOutUnderAGenericPlan() {
        new Project(folder).file("write.sql", "return query select 'inserted', count(*) from {batch} b;");
        Staging items = start(sound(0), "columns: {code: integer}\npublish: {body: write.sql}");
        stage(items, 200_000, "null, n % 2 = 0");
        database.execute("set plan_cache_mode = force_generic_plan; set statement_timeout = '30s'");
        assertThat(items.publish(Project.TENANT, "upsert", SKIP)).isEqualTo("inserted 100000, rejected 100000");
    }

    @Test
    void aValidationForeseesWhatABundlesPublishRejects() {
        String model = """
                {entity: %s, plural: %1$s, component: shop, key: code, artefact: true,
                 columns: {code: %s, ok: boolean}, rules: {%s}}
                ---
                {dataset: %1$s, entity: %1$s, depends_on: [%s]}
                ---
                """;
        database = Project.of(
                        folder,
                        model.formatted("a", "integer", sound(2), "")
                                + model.formatted("b", "{type: integer, references: a}", "", "a")
                                + model.formatted("c", "{type: integer, references: b}", "", "b")
                                + "{bundle: all, datasets: [c]}")
                .database();
        new Staging(database, "a", "a").rows("code, ok", "1, true", "2, false");
        new Staging(database, "b", "b").rows("code, ok", "1, true", "2, true");
        Staging last = new Staging(database, "c", "c").rows("code, ok", "1, true", "2, true");
        database.execute("select dq_validate_bundle_fn('all', '" + Project.TENANT + "')");
        assertThat(database.rows(
                        "select dq_row_id, rule from dq_validation_failures_vw where dataset_id = " + last.id()))
                .containsExactly("2|model.references.code");
    }
}
