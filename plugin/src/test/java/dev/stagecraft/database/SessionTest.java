package dev.stagecraft.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.testing.TestDatabase;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Tag("sql")
class SessionTest {
    @AutoClose
    private final TestDatabase database = TestDatabase.fresh();

    @Test
    void streamsTheTextThatAQueryGives() throws SQLException {
        String query = "select null, '', '\\N', '\\\\n\\v', string_agg(chr(n), '') from generate_series(1, 300) n";
        List<String> cells = new ArrayList<>();
        try (Session session = Session.open(database.address())) {
            session.stream(query, cells::addAll);
            String everyCharacter =
                    session.query(query, row -> row.getString(5)).get(0);
            assertThat(cells).containsExactly(null, "", "\\N", "\\\\n\\v", everyCharacter);
        }
    }

    @Test
    @Timeout(60)
    void staysUsableAfterAStreamsSinkHasFailed() throws SQLException {
        try (Session session = Session.open(database.address())) {
            assertThatThrownBy(() -> session.transaction(() -> {
                        session.stream("select generate_series(1, 50000)", row -> {
                            throw new IllegalStateException("the disk is full");
                        });
                        return 0;
                    }))
                    .hasMessage("the disk is full");
            assertThat(session.execute("select 1")).containsExactly("1");
        }
    }

    @Test
    void rollsBackANestedTransactionAloneAndReportsWarnings() throws SQLException {
        List<String> warnings = new ArrayList<>();
        try (Session session = Session.open(database.address())) {
            session.setWarningListener(warnings::add);
            session.transaction(() -> {
                session.execute("create table t as select 1 as n");
                assertThatThrownBy(() ->
                                session.transaction(() -> session.execute("insert into t values (2); select 1 / 0")))
                        .hasMessageContaining("division by zero");
                session.transaction(() -> session.execute("insert into t values (3)"), _ -> false);
                session.transaction(() -> session.execute("insert into t values (4)"));
                return session.execute("do $$ begin raise notice 'minor'; raise warning 'major'; end $$");
            });
        }
        assertThat(database.rows("select n from t order by 1")).containsExactly("1", "4");
        assertThat(warnings).containsExactly("major");
    }

    @Test
    void oneThatOpensInTheBackgroundFailsOnlyWhenItIsAskedFor() throws SQLException {
        try (Connecting connecting = new Connecting(database.address().sibling("absent"))) {
            assertThatThrownBy(connecting::session).isInstanceOf(Refusal.class).hasMessageContaining("Cannot connect");
        }
    }
}
