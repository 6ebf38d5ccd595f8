package dev.stagecraft.database.pgtap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.testing.TestDatabase;
import dev.stagecraft.testing.TestPgTap;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("sql")
class PgTapTest {
    @Test
    void passesOnlyAFileThatKeepsToItsPlanAndFailsNothing() throws SQLException {
        try (TestDatabase database = TestDatabase.fresh();
                TestPgTap pgTap = new TestPgTap(database)) {
            assertThat(
                            pgTap.run(
                                    "begin; select plan(2); create table t (); select has_table('t'); select ok(true); select * from finish(); rollback;"))
                    .isEqualTo(new PgTap.Result("test", 2, List.of()));
            assertThat(pgTap.run("select plan(1); create table t (); select is(1, 2, 'sum')")
                            .failures())
                    .contains("not ok 1 - sum", "#         have: 1");
            assertThat(pgTap.run("select plan(2); select hasnt_table('t')").failures())
                    .containsExactly("it planned 2 assertions, but made 1");
            assertThat(pgTap.run("select 1").failures()).containsExactly("it made no assertion");
            assertThat(pgTap.run("select plan(1); select ok(1 / 0 = 1)").failures())
                    .containsExactly("division by zero");
            assertThat(pgTap.run("select no_plan(); select ok(true); select * from finish()")
                            .passed())
                    .isTrue();
        }
    }
}
