package dev.stagecraft.expression;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionTest {
    private static final Scope SCOPE = new Scope(
            List.of(
                    "a", "b", "c", "user", "order", "value", "date", "year", "top", "Big", "größe", "update", "end",
                    "unknown"),
            "order");

    private static Expression parse(String text) {
        return Expression.parse(text, SCOPE, fault -> {
            throw fault;
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', commentCharacter = '\0', quoteCharacter = '`', textBlock = """
            a / b > 1                      # a * 1.0 / nullif(b, 0) > 1
            7 / 2 = 3.5                    # 7 * 1.0 / 2 = 3.5
            a / 0.0 > 1                    # a * 1.0 / nullif(0.0, 0) > 1
            a / (b / c) / 2 > 1            # a * 1.0 / nullif((b * 1.0 / nullif(c, 0)), 0) * 1.0 / 2 > 1
            a / -b::int ^ 2 * c > 1        # a * 1.0 / nullif(-b::int ^ 2, 0) * c > 1
            a % abs(b) = 0                 # a % nullif(abs(b), 0) = 0
            mod(f(a, b), c + 1) = 0        # mod(f(a, b), nullif(c + 1, 0)) = 0
            a<-1 and b = '1/0'             # a<-1 and b = '1/0'
            user <> order and Big > größe  # "user" <> "order" and "Big" > "größe"
            {column} > 0                   # "order" > 0
            case when end > 1 then a end   # case when "end" > 1 then a end
            """)
    void rewritesDivisionAndNames(String text, String sql) {
        assertThat(parse(text).sql()).isEqualTo(sql);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', commentCharacter = '\0', quoteCharacter = '`', textBlock = """
            value > top or update is null                              # value top update
            date > date '2020-01-01' and a::date = cast(b as date)     # date a b
            extract(year from date) = 2020                             # date
            a not between b and c                                      # a b c
            a in (1, b) and not c like 'x%' escape '!'                 # a b c
            a -|- b and c @> array[1] and a ->> 'k' ~* E'\\'x'         # a b c
            trim(both ' ' from a) = substring(b from 1 for c)          # a b c
            a at time zone 'UTC' < now() - interval '1 day'            # a
            a is distinct from b or c = any(a) or true                 # a b c
            a::double precision > 1e3 and b < localtimestamp           # a b
            position(a in b) > 0 and c[1] = $$x$$ collate "C"          # a b c
            a is json and b is not json object with unique keys        # a b
            a is not unknown or value is json value                    # a value
            a is not nfc normalized or normalize(b, nfkc) is document  # a b
            a is null = b is null and c * 2 > 1 is not false           # a b c
            a * 2 is null                                              # a
            @ a > |/ b and ~c = 1                                      # a b c
            a[2:] = b[:1] and num_nulls(variadic c) = 0                # a b c
            a <<= inet '10.0.0.0/8' or b <@ int4range '[1,3)'          # a b
            a::timestamp(3) without time zone > b at local             # a b
            a > make_interval(days := b)                               # a b
            substring(a for 2) = substring(b similar 'x' escape '!')   # a b
            a not similar to 'x' escape '!' and (b, b) overlaps (c, c) # a b c
            (a > 1) = (b is null) and coalesce(c > 1, false)           # a b c
            a like b = c or a not in (1, 2) is not true                # a b c
            a + 1 in (1, 2) = b and c not ilike any (array['x'])       # a b c
            a = mood 'happy' or b > money '1'                          # a b
            """)
    void findsTheColumnsThatItReads(String text, String columns) {
        assertThat(parse(text).columns()).containsExactly(columns.split(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', commentCharacter = '\0', quoteCharacter = '`', textBlock = """
            a > 1 and valeu < 2       # valeu   # unknown column 'valeu'
            lower(d) = 'x'            # d       # unknown column 'd'
            a = "shipped"             # "shipped" # unknown column
            t.a > 1                   # t       # no prefix
            a == 1                    # ==      # no operator
            a > 1 b                   # b       # cannot be read
            a > 1 and                 # and     # ends too early
            (a > 1                    # (       # not closed
            a is jsn                  # is      # cannot be read
            a = 1 and b like          # like    # ends too early
            a / @ b + 1 > 0           # /       # expected a divisor
            a + 1                     # a + 1   # not a condition
            sum(a) > 1                # sum     # sees one row
            a in (select 1)           # select  # sees one row
            pg_sleep(9) is null       # pg_sleep # privileged
            a > $1                    # $1      # no parameter
            a in {batch}              # {batch} # unknown placeholder
            """)
    void pointsAtTheFault(String text, String place, String message) {
        Fault fault = catchThrowableOfType(Fault.class, () -> parse(text));
        assertThat(fault).hasMessageContaining(message);
        assertThat(text.substring(fault.offset(), fault.offset() + fault.length()))
                .isEqualTo(place);
    }

    @Test
    @Timeout(20)
    void nestsFreelyUpToItsLimit() {
        for (String[] around :
                new String[][] {{"(", ")"}, {"abs(", ")"}, {"(b or not ", ")"}, {"case when ", " then 1 end"}}) {
            int depth = Scope.MAX_DEPTH;
            assertThat(parse(around[0].repeat(depth) + "a > 1" + around[1].repeat(depth))
                            .columns())
                    .contains("a");
            assertThatThrownBy(() -> parse(around[0].repeat(depth) + "a > > 1" + around[1].repeat(depth)))
                    .isInstanceOf(Fault.class);
            assertThatThrownBy(() -> parse(around[0].repeat(depth + 1) + "a" + around[1].repeat(depth + 1)))
                    .hasMessageContaining("nested more than 100");
        }
        assertThat(parse("a = 0" + " or a = 1".repeat(4000)).columns()).containsExactly("a");
        assertThatThrownBy(() -> parse("a = 0" + " or a = 1".repeat(6000))).hasMessageContaining("more than 20000");
    }

    @Test
    @Timeout(60)
    void anyTextGivesAnExpressionOrAFaultWithinIt() {
        String[] parts =
                ("a b user 1 0.5 'x' ( ) [ ] , / % ^ * - = < :: . ? : and or not is null in between like case when"
                                + " then else end mod( cast( array[ trim( interval as from int \" ' $$ {column} \\ é ||")
                        .split(" ", -1);
        Random random = new Random(1);
        int parsed = 0;
        for (int i = 0; i < 10_000; i++) {
            String text = random.ints(1 + random.nextInt(7), 0, parts.length)
                    .mapToObj(n -> parts[n])
                    .collect(joining(" "));
            try {
                assertThat(SqlText.problem(parse(text).sql())).as(text).isEmpty();
                parsed++;
            } catch (Fault fault) {
                assertThat(fault.offset() + fault.length()).as(text).isBetween(0, text.length());
            }
        }
        assertThat(parsed).isGreaterThan(50);
    }
}
