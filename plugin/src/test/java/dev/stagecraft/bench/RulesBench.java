package dev.stagecraft.bench;

import static dev.stagecraft.testing.Project.TENANT;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.bench.Bench.Side;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Validation, with every failure recorded, beside dbt-style tests that record none. */
class RulesBench {
    private static final int ROWS = 500_000;

    @TempDir
    Path folder;

    private Customers customers(String model, int rows) {
        Customers customers = Customers.create(folder, model, rows, true);
        customers.stage("source");
        return customers;
    }

    private static Side validating(Customers customers, long rules) {
        return Side.of(() -> assertThat(customers
                        .database()
                        .value(
                                "select count(*) filter (where rule not like 'model.%%' and status <> 'error'), sum(failed) > 0 from dq_validate_dataset_fn(%s, '%s')"
                                        .formatted(customers.staging().id(), TENANT)))
                .isEqualTo(rules + "|t"));
    }

    @ParameterizedTest
    @EnumSource(names = {"PLAIN", "WIDE", "COMPOSITE_KEY", "UUID_KEY"})
    void twentyRules(Shape shape) {
        try (Customers customers =
                Customers.create(folder, shape.model(), ROWS, true).staged(shape)) {
            // A key other than code is one more list to check for duplicates, on both sides.
            String key = String.join(", ", shape.key());
            String baseline = Bench.resource("baseline_rules.sql")
                    + (key.equals("code")
                            ? ""
                            : "select count(*) from (select from source group by " + key
                                    + " having count(*) > 1) repeated;");
            customers.timesFaster(
                    "20 rules on 500,000 rows, " + shape + ", beside one query a rule",
                    validating(customers, 20),
                    Side.of(() -> customers.database().execute(baseline)));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void tenTimesTheRows(boolean halfFail) {
        String model = halfFail
                ? Customers.withRules().replace("min: 0, max: 10000", "min: 0, max: 5000")
                : Customers.withRules();
        try (Customers large = customers(model, 10 * ROWS);
                Customers small = customers(model, ROWS)) {
            Bench.timesAsLong(
                    "20 rules on 5,000,000 rows, beside 500,000" + (halfFail ? ", half of them failing" : ""),
                    validating(large, 20),
                    validating(small, 20));
        }
    }

    @Test
    void tenTimesTheRules() {
        String rules = Customers.withRules().substring(Customers.withoutRules().length() + "rules:\n".length());
        // Each copy has a condition of its own, so that no two rules are the same.
        String more = IntStream.range(1, 10)
                .mapToObj(copy -> rules.replace(": {type", copy + ": {when: age <> " + (20 + copy) + ", type"))
                .collect(joining());
        try (Customers many = customers(Customers.withRules() + more, ROWS);
                Customers few = customers(Customers.withRules(), ROWS)) {
            Bench.timesAsLong("200 rules on 500,000 rows, beside 20", validating(many, 200), validating(few, 20));
        }
    }
}
