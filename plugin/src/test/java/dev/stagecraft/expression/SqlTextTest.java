package dev.stagecraft.expression;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlTextTest {
    @Test
    void namesAreThoseThatStandAlone() {
        assertThat(SqlText.names(
                        "Lower(A) <> 'b''c' || E'\\'d' || $q$ e $q$ /* f /* g */ h */ and \"Big\"::date > s.t"))
                .containsExactly("a", "and", "Big");
    }

    @Test
    void qualifiedNamesKnowTheirPlace() {
        assertThat(SqlText.qualified("public.f(Staged.\"A b\", 'x.y', 1.5)::s.t"))
                .containsExactly(new SqlText.Qualified("staged", "A b", 9, 12));
    }

    @ParameterizedTest
    @ValueSource(strings = {"'a", "\"a", "E'a\\'", "$$a", "(a", "a)", "(a]", "a; b", "a -- b", "a /* b", "a <-- b"})
    void findsWhatWouldBreakAStatement(String sql) {
        assertThat(SqlText.problem(sql)).isPresent();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a = ';(--'", "\"a;\" > 1", "$x$'$x$ = a", "a /* ; */ > - -1", "a[1] = 'it''s\\'"})
    void stringsAndCommentsHideSigns(String sql) {
        assertThat(SqlText.problem(sql)).isEmpty();
    }

    @Test
    void onlyAnOuterOrNeedsParentheses() {
        assertThat(SqlText.conjunct("a OR b")).isEqualTo("(a OR b)");
        assertThat(SqlText.conjunct("(a or b) and c = 'or'")).isEqualTo("(a or b) and c = 'or'");
    }

    @Test
    void readsLongStrings() {
        assertThat(SqlText.problem("a = '" + "x''".repeat(500_000) + "'")).isEmpty();
    }
}
