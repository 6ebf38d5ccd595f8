package dev.stagecraft.expression;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.sql.Sql;
import dev.stagecraft.testing.TestDatabase;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("sql")
class RegexTest {
    private static final TestDatabase DATABASE = TestDatabase.fresh();

    @AfterAll
    static void close() {
        DATABASE.close();
    }

    private static boolean accepted(String pattern) {
        try {
            Regex.check(pattern);
            return true;
        } catch (Fault fault) {
            assertThat(fault.offset() + fault.length()).as(pattern).isBetween(0, pattern.length());
            return false;
        }
    }

    @Test
    void agreesWithPostgresOnWhatCompiles() {
        String[] parts =
                ("a z 1 é - , . ^ $ | * + ? ( ) ( ) [ ] [ ] [^ { } {2} {1,3} {3,1} {256} {2,} (?: (?= (?<! (?i) (?P<n>"
                                + " (?#x) \\ \\d \\W \\y \\A \\1 \\2 \\12 \\0 \\p \\. \\n \\x41 \\x \\u0041 \\u1 [:alpha:] [:nope:]")
                        .split(" ", -1);
        Random random = new Random(7);
        List<String> patterns = Stream.generate(() -> random.ints(1 + random.nextInt(6), 0, parts.length)
                        .mapToObj(n -> parts[n])
                        .collect(joining()))
                .limit(20_000)
                .toList();
        DATABASE.execute("""
                create function compiles(pattern text) returns boolean language plpgsql as $$
                begin
                    return '' ~ pattern is not null;
                exception when invalid_regular_expression then
                    return false;
                end $$""");
        List<String> verdicts = DATABASE.rows(
                patterns.stream().map(Sql::literal).collect(joining(",", "select compiles(unnest(array[", "]))")));

        assertThat(IntStream.range(0, patterns.size())
                        .filter(i ->
                                accepted(patterns.get(i)) != verdicts.get(i).equals("t"))
                        .mapToObj(i -> patterns.get(i) + " " + verdicts.get(i))
                        .limit(40))
                .isEmpty();
        assertThat(Collections.frequency(verdicts, "t")).isBetween(2000, 18_000);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', commentCharacter = '\0', textBlock = """
            \\bcat\\b              # a cat.  # concat
            a\\Bb                  # ab      # a b
            \\\\b                  # \\b     # b
            ^(?P<x>a|b)(?P=x)1$    # bb1     # ab1
            ^a{,2}$                # aa      # aaa
            ^\\x41b$               # Ab      # b
            (?i)^abc\\Z            # ABC     # abcd
            (?u)(?i)^[[.]+$        # [.      # a
            ^a{x}{1,b}$            # a{x}{1,b} # ax
            ^[ab]{2,300}$          # abab    # a
            """)
    void readsPythonsPatterns(String python, String match, String other) {
        String pattern = Dialects.fromPython(python);
        Regex.check(pattern);
        assertThat(DATABASE.rows("select unnest(array[%s, %s]) ~ %s"
                        .formatted(Sql.literal(match), Sql.literal(other), Sql.literal(pattern))))
                .containsExactly("t", "f");
    }

    @Test
    void aLongCountKeepsItsBounds() {
        assertThat(DATABASE.rows("select repeat('x', unnest(array[299, 300, 600, 601])) ~ "
                        + Sql.literal(Dialects.fromPython("^.{300,600}$"))))
                .containsExactly("f", "t", "t", "f");
    }
}
