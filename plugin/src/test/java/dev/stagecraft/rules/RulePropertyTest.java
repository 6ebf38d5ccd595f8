package dev.stagecraft.rules;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.sql.Sql;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random rules on random rows give the counts, statuses and failing rows of a plain evaluation in Java. */
@Tag("sql")
class RulePropertyTest {
    /** Any part but the id may be null. */
    private record Row(int id, Integer a, Integer b, String s) {
        String sql() {
            return id + ", " + a + ", " + b + ", " + Sql.literal(s);
        }
    }

    /** YAML keys, the rows that are evaluated, and which of those fail among them all. */
    private record Case(String keys, Predicate<Row> evaluates, BiPredicate<Row, List<Row>> fails) {}

    private record Limit(int amount, boolean percent) {
        boolean exceeded(int failed, int evaluated) {
            return percent ? failed * 100 > amount * evaluated : failed > amount;
        }

        @Override
        public String toString() {
            return amount + (percent ? "%" : "");
        }
    }

    private record Generated(Case test, Case when, Limit uncertain, Limit failed) {
        String yaml() {
            return "{%s%s, thresholds: {uncertain: %s, failed: %s}}".formatted(test.keys, when.keys, uncertain, failed);
        }

        String outcome(List<Row> rows) {
            List<Row> evaluated =
                    rows.stream().filter(when.evaluates.and(test.evaluates)).toList();
            List<String> ids = evaluated.stream()
                    .filter(row -> test.fails.test(row, evaluated))
                    .map(row -> String.valueOf(row.id))
                    .toList();
            String status = failed.exceeded(ids.size(), evaluated.size())
                    ? "failed"
                    : uncertain.exceeded(ids.size(), evaluated.size()) ? "uncertain" : "passed";
            return status + " " + ids.size() + "/" + evaluated.size()
                    + (ids.isEmpty() ? "" : " {" + String.join(",", ids) + "}");
        }
    }

    private final Random random = new Random(20_240_229);

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private Generated rule() {
        int n = random.nextInt(4);
        Predicate<Row> hasA = row -> row.a != null;
        Predicate<Row> hasS = row -> row.s != null;
        Case test = any(List.of(
                new Case("type: not_null, column: b", row -> true, (row, all) -> row.b == null),
                new Case(
                        "type: unique, column: s",
                        hasS,
                        (row, all) ->
                                all.stream().filter(r -> r.s.equals(row.s)).count() > 1),
                new Case(
                        "type: unique, columns: [a, s]",
                        hasA.and(hasS),
                        (row, all) -> all.stream()
                                        .filter(r -> r.s.equals(row.s) && r.a.equals(row.a))
                                        .count()
                                > 1),
                new Case(
                        "type: in_set, column: a, values: [-1, %s]".formatted(n),
                        hasA,
                        (row, all) -> row.a != -1 && row.a != n),
                new Case("type: not_in_set, column: s, values: ['', ab]", hasS, (row, all) -> row.s.matches("|ab")),
                new Case("type: matches, column: s, pattern: b", hasS, (row, all) -> !row.s.contains("b")),
                new Case("type: not_matches, column: s, pattern: ^a", hasS, (row, all) -> row.s.startsWith("a")),
                new Case(
                        "type: between, column: a, min: -1, max: %s, strict_max: true".formatted(n),
                        hasA,
                        (row, all) -> row.a < -1 || row.a >= n),
                new Case(
                        "type: length, column: s, min: " + n,
                        hasS,
                        (row, all) -> row.s.codePoints().count() < n),
                new Case(
                        "type: check, expression: a / b >= %s / 2".formatted(n),
                        row -> true,
                        (row, all) -> row.a != null && row.b != null && (row.b == 0 || 2.0 * row.a / row.b < n))));
        Case when = any(List.of(
                new Case("", row -> true, null),
                new Case(
                        ", when: a = 1 or b > " + n,
                        row -> Objects.equals(row.a, 1) || (row.b != null && row.b > n),
                        null),
                new Case(", when: not b = 0", row -> row.b != null && row.b != 0, null)));
        boolean percent = random.nextBoolean();
        int step = percent ? 25 : 2;
        int low = random.nextInt(3) * step;
        return new Generated(test, when, new Limit(low, percent), new Limit(low + random.nextInt(3) * step, percent));
    }

    private Row row(int id) {
        List<Integer> numbers = Arrays.asList(null, -2, -1, 0, 1, 2, 3);
        return new Row(id, any(numbers), any(numbers), any(Arrays.asList(null, "", "a", "ab", "B", "cab", "😀", "b'")));
    }

    @Test
    void agreesWithJava(@TempDir Path folder) {
        List<Generated> rules = Stream.generate(this::rule).limit(100).toList();
        String model = """
                entity: thing
                component: shop
                key: id
                columns: {id: integer, a: integer, b: integer, s: text}
                artefact: {lenient: true}
                rules:
                """
                + IntStream.range(0, rules.size())
                        .mapToObj(i -> "  r" + i + ": " + rules.get(i).yaml() + "\n")
                        .collect(joining());
        Set<String> statuses = new HashSet<>();
        try (TestDatabase database = Project.of(folder, model).database()) {
            for (int size = 0; size < 24; size += 2) {
                List<Row> rows =
                        IntStream.rangeClosed(1, size).mapToObj(this::row).toList();
                Staging staging = Staging.of(database, "d" + size, "things")
                        .rows("id, a, b, s", rows.stream().map(Row::sql).toArray(String[]::new));
                List<String> outcomes = Results.of(staging).outcomes();
                for (int i = 0; i < rules.size(); i++) {
                    assertThat(outcomes.get(i))
                            .as("%s on %s", rules.get(i).yaml(), rows)
                            .isEqualTo(rules.get(i).outcome(rows));
                    statuses.add(outcomes.get(i).replaceFirst(" .*", ""));
                }
            }
        }
        assertThat(statuses).containsExactlyInAnyOrder("passed", "uncertain", "failed");
    }
}
