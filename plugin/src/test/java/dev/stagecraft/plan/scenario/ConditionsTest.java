package dev.stagecraft.plan.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.expression.Clause;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConditionsTest {
    private static Optional<List<Demand>> demands(String sql) {
        return new Conditions(name -> Optional.of(name).filter(List.of("a", "B c")::contains)).of(Clause.of(sql));
    }

    private static Map<String, Cell> row(String a) {
        return Map.of("a", new Cell(a, a), "B c", new Cell("5", "5"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            a>=-1.5; -1; -2
            ((A  BETWEEN 1 AND 3) and a <> 2); 3; 2
            a is null or staged.a < "B c"; 4; 5
            a /* or */ not in ('x', 'it''s'::text); y; it's
            a > date '2020-01-01'; 2020-01-02; 2020-01-01
            length(trim(a)) between 2 and 3; xx; x
            a not ilike 'x and%'; x; X and y
            a = upper(a); X; x
            not a; false; true
            a is true; true; false
            a = true; true; false
            """)
    void aSimpleConditionTellsValuesApart(String sql, String good, String bad) {
        List<Demand> demands = demands(sql).orElseThrow();

        assertThat(Demand.met(demands, row(good))).isTrue();
        assertThat(Demand.met(demands, row(bad))).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a - 1 > 0",
                "a > 1 + 1",
                "a = md5(a)",
                "not a > 1",
                "params.a = 1",
                "a in (select 1)",
                "a like 'x' escape '!'",
                "a > 1 and other > 1",
                "case when a > 1 or a = 0 or a < 0 then false end"
            })
    void anyOtherIsNotGuessedAt(String sql) {
        assertThat(demands(sql)).isEmpty();
    }
}
