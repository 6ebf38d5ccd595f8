package dev.stagecraft.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each type of rule on one entity, on PostgreSQL. */
@Tag("sql")
class RuleTypesTest {
    private static final TestDatabase DATABASE = TestDatabase.fresh();
    private static final AtomicInteger ENTITIES = new AtomicInteger();

    @TempDir
    Path folder;

    @AfterAll
    static void close() {
        DATABASE.close();
    }

    /** Stages rows of a new entity whose columns all take null. */
    private Staging staged(String columns, String rules, String... rows) {
        String name = "t" + ENTITIES.incrementAndGet();
        Project.of(folder, """
                entity: %s
                plural: %1$s
                component: shop
                key: pk
                columns: {pk: {type: integer, default: 0}, %s}
                artefact: {lenient: true}
                rules:
                %s""".formatted(name, columns, rules.indent(2))).apply(DATABASE);
        return Staging.of(DATABASE, name, name)
                .rows(columns.replaceAll(": *(\"[^\"]*\"|[^,]*)", "").replaceAll("\\w+", "\"$0\""), rows);
    }

    private List<String> validate(String columns, String rules, String... rows) {
        return Results.of(staged(columns, rules, rows)).lines();
    }

    @Test
    void listsThatHoldOneAnotherAreEachJudgedAlone() {
        assertThat(validate(
                        "a: text, b: integer, c: integer",
                        """
                one: {type: unique, column: a, when: c = 1}
                both: {type: unique, columns: [a, b]}
                turned: {type: unique, columns: [b, a]}
                wider: {type: unique, columns: [a, b, c]}
                """,
                        "'x', 1, 1",
                        "'x', 2, 1",
                        "'y', 1, 2",
                        "'y', 1, 2",
                        "'y', 1, 3"))
                .containsExactly(
                        "one failed 2/2 {1,2}",
                        "both failed 3/5 {3,4,5}",
                        "turned failed 3/5 {3,4,5}",
                        "wider failed 2/5 {3,4}");
    }

    @Test
    void nullsFailOnlyNotNull() {
        assertThat(validate(
                        "a: text, b: integer", """
                present: {type: not_null, column: a}
                single: {type: unique, column: a}
                pair: {type: unique, columns: [a, b]}
                listed: {type: in_set, column: a, values: [x]}
                unlisted: {type: not_in_set, column: a, values: [x, '']}
                shaped: {type: matches, column: a, pattern: y}
                unshaped: {type: not_matches, column: a, pattern: y}
                short: {type: length, column: a, min: 1}
                small: {type: between, column: b, max: 1}
                """, "null, 1", "null, 1", "'x', null", "'x', null", "'y', 2", "'', 1"))
                .containsExactly(
                        "present failed 2/6 {1,2}",
                        "single failed 2/4 {3,4}",
                        "pair passed 0/2",
                        "listed failed 2/4 {5,6}",
                        "unlisted failed 3/4 {3,4,6}",
                        "shaped failed 3/4 {3,4,6}",
                        "unshaped failed 1/4 {5}",
                        "short failed 1/4 {6}",
                        "small failed 1/4 {5}");
    }

    @Test
    void everyCopyOfARepeatedValueFails() {
        assertThat(validate(
                        "a: text, j: json",
                        """
                single: {type: unique, column: a}
                documents: {type: unique, column: j}
                """,
                        "'x', '1'",
                        "'x', '1'",
                        "'y', '2'",
                        "'y', '3'",
                        "'y', '4'",
                        "'z', '5'"))
                .containsExactly("single failed 5/6 {1,2,3,4,5}", "documents failed 2/6 {1,2}");
    }

    @Test
    void usersTextStaysText() {
        assertThat(validate(
                        "a: text",
                        """
                quoted: {type: matches, column: a, pattern: '^\\d+''[a-z]$'}
                listed: {type: in_set, column: a, values: [d'or, NO, 010, '{batch}', '{tenant}\\', '${x} $$ %s $1']}
                word: {type: matches, column: a, pattern: '\\bor\\b'}
                braces: {type: query, description: d, sql: "select * from {batch} where a in ('{batch}', $$x{tenant}$$)"}
                """,
                        "'12''a'",
                        "'d''or'",
                        "'NO'",
                        "'010'",
                        "'10'",
                        "'{batch}'",
                        "'{tenant}\\'",
                        "'${x} $$ %s $1'"))
                .containsExactly(
                        "quoted failed 7/8 {2,3,4,5,6,7,8}",
                        "listed failed 2/8 {1,5}",
                        "word failed 7/8 {1,3,4,5,6,7,8}",
                        "braces failed 1/8 {6}");
    }

    @Test
    void aLineBreakInsideAStringIsKept() {
        assertThat(validate("a: text", """
                plain: {type: check, expression: "a <> 'x\\ny'\\nand a <> E'\\\\'\\nz' and a <> $$v\\nw$$"}
                flyway: {type: check, expression: "a <> '${x}'"}
                """, "E'x\\ny'", "E'\\'\\nz'", "E'v\\nw'", "'${x}'"))
                .containsExactly("plain failed 3/4 {1,2,3}", "flyway failed 1/4 {4}");
        assertThat(new Project(folder).generate().sql())
                .noneMatch(file -> file.text().contains("${"));
    }

    @Test
    void boundsSuitTheColumnsTypeInAnyZone() {
        Staging staging = staged(
                "n: integer, r: real, at: timestamptz, t: text, c: char(4)",
                """
                closed: {type: between, column: n, min: 1, max: 3}
                open: {type: between, column: n, min: 1, max: 3, strict_min: true, strict_max: true}
                fraction: {type: between, column: n, min: 1.5}
                single: {type: between, column: r, max: 1.1}
                moment: {type: between, column: at, min: 2025-01-01, max: "2025-01-01T07:00+05:30"}
                same_in_sql: {type: check, expression: "at >= '2025-01-01' and at::date = '2025-01-01'"}
                letters: {type: between, column: t, min: a, max: z}
                characters: {type: length, column: t, equals: 1}
                unpadded: {type: matches, column: c, pattern: '^ab$'}
                """,
                "1, 1.1, '2025-01-01 00:00Z', 'b', 'ab'",
                "2, 1.2, '2025-01-01 01:30Z', 'B', 'ab'",
                "3, 1, '2024-12-31 23:59Z', 'é', 'abc'");
        DATABASE.execute("set timezone = 'America/Los_Angeles'");
        assertThat(Results.of(staging).lines())
                .containsExactly(
                        "closed passed 0/3",
                        "open failed 2/3 {1,3}",
                        "fraction failed 1/3 {1}",
                        "single failed 1/3 {2}",
                        "moment failed 1/3 {3}",
                        "same_in_sql failed 1/3 {3}",
                        "letters failed 2/3 {2,3}",
                        "characters passed 0/3",
                        "unpadded failed 1/3 {3}");
    }

    @Test
    void anUnknownResultPassesOnlyForANull() {
        assertThat(validate(
                        "a: integer, user: integer, span: interval",
                        """
                half: {type: check, expression: a / user = 3.5}
                rest: {type: check, expression: a % user = 1}
                either: {type: check, expression: a is not null or user > 5}
                speed: {type: check, expression: "span / user < interval '1 hour'"}
                raw: {type: check, sql: 'a / nullif("user", 0) = 3'}
                """,
                        "7, 2, '1 hour'",
                        "7, 0, '1 hour'",
                        "null, 2, null",
                        "6, 2, '2 hours'"))
                .containsExactly(
                        "half failed 2/4 {2,4}",
                        "rest failed 2/4 {2,4}",
                        "either failed 1/4 {3}",
                        "speed failed 2/4 {2,4}",
                        "raw passed 0/4");
    }

    @Test
    void whenPicksRowsOfThisDatasetAlone() {
        Staging staging =
                staged("a: integer, b: integer, c: text", """
                picked: {type: not_null, column: c, when: a = 1 or b = 1}
                valued: {type: in_set, column: c, values: [y], when: a = 1 or b = 1}
                single: {type: unique, column: c, when: a = 1 or b = 1}
                counted: {type: row_count, equals: 3, when: a = 1 or b = 1}
                summed: {type: aggregate, column: a, function: sum, min: 2, max: 2, when: b = 1}
                queried: {type: query, description: d, sql: "select * from {batch} where c = 'x'", when: b = 1}
                nothing: {type: not_null, column: c, when: a = 9, thresholds: {uncertain: 5%, failed: 5%}}
                """, "1, 0, null", "0, 1, 'x'", "null, 0, 'x'", "2, 1, null");
        Staging.of(DATABASE, "other", staging.artefactType()).rows("a, b, c", "1, 1, null", "1, 1, 'x'");
        assertThat(Results.of(staging).lines())
                .containsExactly(
                        "picked failed 2/3 {1,4}",
                        "valued failed 1/1 {2}",
                        "single passed 0/1",
                        "counted passed 0/1",
                        "summed passed 0/1",
                        "queried failed 1/2 {2}",
                        "nothing passed 0/0");
    }

    @Test
    void figuresJudgeTheDataset() {
        Staging staging = staged(
                "a: numeric, d: date", """
                mean: {type: aggregate, column: a, function: mean, min: 0.2, max: 0.2}
                sum: {type: aggregate, column: a, function: sum, max: 0.8, strict_max: true}
                min: {type: aggregate, column: a, function: min, min: 0.1}
                max: {type: aggregate, column: d, function: max, max: 2025-01-01}
                median: {type: aggregate, column: a, function: median, max: 0.15}
                stdev: {type: aggregate, column: a, function: stdev, min: 0.14, max: 0.15}
                kinds: {type: aggregate, column: a, function: distinct_count, max: 3}
                some: {type: row_count, min: 1}
                wide: {type: column_count, equals: 3}
                """, "0.1, '2025-01-02'", "0.1, null", "0.2, null", "0.4, null", "null, null");
        assertThat(Results.of(staging).results("status, left(observed, 10)"))
                .containsExactly(
                        "passed|0.2",
                        "failed|0.8",
                        "passed|0.1",
                        "failed|2025-01-02",
                        "passed|0.15",
                        "passed|0.14142135",
                        "passed|3",
                        "passed|5",
                        "passed|3");
        assertThat(Results.of(staging.rows("a")).results("status"))
                .containsExactly(
                        "failed", "failed", "failed", "failed", "failed", "failed", "failed", "failed", "passed");
    }

    @Test
    void aQueryMarksRowsOnlyByTheirIds() {
        Results results = Results.of(staged("a: integer", """
                marks: {type: query, description: d, sql: "select x.dq_row_id from {batch} x join {batch} y on x.a < y.a"}
                groups: {type: query, description: d, sql: "select a from {batch} group by a having count(*) > 1"}
                own: {type: query, description: d, sql: "with b as (select * from {batch}) select 1 from b where {tenant} <> '%s'"}
                """.formatted(Project.TENANT), "1", "2", "2"));
        assertThat(results.lines()).containsExactly("marks failed 1/3 {1}", "groups failed 1/3", "own passed 0/3");
        assertThat(results.results("observed").get(1)).contains("{\"a\": 2}");
    }

    @Test
    void thresholdsAreExceededNotReached() {
        assertThat(validate("a: integer", """
                count_passes: {type: not_null, column: a, thresholds: {uncertain: 1, failed: 1}}
                count_doubts: {type: not_null, column: a, thresholds: {failed: 1}}
                share_passes: {type: not_null, column: a, thresholds: 25%}
                share_doubts: {type: not_null, column: a, thresholds: {uncertain: 24.9%, failed: 25%}}
                share_fails: {type: not_null, column: a, thresholds: {uncertain: 1%, failed: 24.9%}}
                mixed: {type: not_null, column: a, thresholds: {uncertain: 10%, failed: 2}}
                off: {type: not_null, column: a, enabled: false}
                """, "1", "2", "3", "null"))
                .containsExactly(
                        "count_passes passed 1/4 {4}",
                        "count_doubts uncertain 1/4 {4}",
                        "share_passes passed 1/4 {4}",
                        "share_doubts uncertain 1/4 {4}",
                        "share_fails failed 1/4 {4}",
                        "mixed uncertain 1/4 {4}");
    }

    @Test
    void templatesAndEnumerationsStandForRules() {
        new Project(folder).file("shared.yaml", """
                template: positive
                rule: {type: check, expression: "{column} > 0", description: "{column} is positive", severity: info}
                ---
                template: tidy
                rules: {present: {type: not_null}, known: {type: in_set, column: {column}, enumeration: countries}}
                ---
                template: whole
                rules: {some: {type: row_count, min: 3}}
                ---
                enumeration: countries
                values: [SE, NO]
                """);
        Results results = Results.of(staged("order: integer, b: integer, c: text", """
                positive: {template: positive, columns: [order, b], severity: warning}
                just_one: {template: positive, column: b}
                tidy: {template: tidy, column: c}
                whole: {template: whole}
                """, "1, 0, 'NO'", "0, 1, 'false'"));
        assertThat(results.lines())
                .containsExactly(
                        "positive_order failed 1/2 {2}",
                        "positive_b failed 1/2 {1}",
                        "just_one failed 1/2 {1}",
                        "tidy_present passed 0/2",
                        "tidy_known failed 1/2 {2}",
                        "whole_some failed 1/1");
        assertThat(results.results("r.severity, description"))
                .containsExactly(
                        "warning|order is positive",
                        "warning|b is positive",
                        "info|b is positive",
                        "critical|c has a value",
                        "critical|c is one of the countries",
                        "critical|the number of rows is at least 3");
    }
}
