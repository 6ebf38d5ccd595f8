package dev.stagecraft.expression;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table or view in a {@code from} clause of any SQL. The analysis is lexical, since pass-through SQL is not parsed.
 *
 * @param schema null for an unqualified name
 * @param filterColumns the columns of this reference that its query compares by {@code =}, {@code in} or {@code using}
 */
public record TableReference(@Nullable String schema, String name, Set<String> filterColumns) {
    private static final String[] SET_OPERATORS = {"union", "except", "intersect"};
    private static final String[] AFTER_FROM_CLAUSE =
            "where group having window order limit offset fetch union except intersect".split(" ");

    /** The scanner's state within one pair of parentheses. */
    private static final class Level {
        boolean hasSelect;
        boolean isInFromClause;

        @Nullable
        String cteName;
    }

    /** Every reference in the SQL, except those to its own common table expressions. */
    public static List<TableReference> findAll(String sql) {
        List<Token> tokens = SqlText.code(sql);
        List<TableReference> references = new ArrayList<>();
        Set<String> cteNames = new HashSet<>();
        Deque<Level> levels = new ArrayDeque<>(List.of(new Level()));
        boolean expectsTable = false;
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            Token previous = Token.at(tokens, i - 1);
            Level level = levels.getFirst();
            boolean isTablePosition = expectsTable;
            expectsTable = false;
            if (previous.is(".")) {
                continue;
            }
            if (token.nesting() > 0) {
                Level inner = new Level();
                inner.isInFromClause = expectsTable = isTablePosition;
                inner.cteName = findCteName(tokens, i);
                levels.push(inner);
            } else if (token.nesting() < 0 && levels.size() > 1) {
                Optional.ofNullable(levels.pop().cteName).ifPresent(cteNames::add);
            } else if (token.is("select", "with", "values") || token.is(AFTER_FROM_CLAUSE)) {
                level.hasSelect |= token.is("select");
                level.isInFromClause &= Token.at(tokens, i + 1).is("ordinality");
            } else if (token.is("from") && level.hasSelect && !previous.is("distinct")) {
                level.isInFromClause = expectsTable = true;
            } else if (token.is("join", "table", "only", "lateral", ",")) {
                expectsTable = token.is("table") || level.isInFromClause;
            } else if (isTablePosition && token.isName()) {
                TableReference reference = read(tokens, i);
                if (reference.schema() != null || !cteNames.contains(reference.name())) {
                    references.add(reference);
                }
            }
        }
        return references;
    }

    /** The name in {@code name as [not] [materialized] (}; null if the parenthesis opens anything else. */
    private static @Nullable String findCteName(List<Token> tokens, int openIndex) {
        int index = openIndex - 1;
        while (Token.at(tokens, index).is("not", "materialized")) {
            index--;
        }
        return Token.at(tokens, index).is("as") ? Token.at(tokens, index - 1).name() : null;
    }

    private static TableReference read(List<Token> tokens, int first) {
        int last = first;
        while (Token.at(tokens, last + 1).is(".")) {
            last += 2;
        }
        String name = Token.at(tokens, last).name();
        Token alias = Token.at(tokens, Token.at(tokens, last + 1).is("as") ? last + 2 : last + 1);
        return new TableReference(
                last == first ? null : tokens.get(last - 2).name(),
                name,
                findFilterColumns(tokens, last + 1, alias.name(), name));
    }

    /** Scans to the end of the enclosing query. In a subquery, only a column with one of the qualifiers counts. */
    private static Set<String> findFilterColumns(List<Token> tokens, int first, String... qualifiers) {
        Set<String> columns = new HashSet<>();
        int depth = 0;
        int subqueryDepth = Integer.MAX_VALUE;
        boolean isInUsingList = false;
        for (int i = first; i < tokens.size() && depth >= 0; i++) {
            Token token = tokens.get(i);
            depth += token.nesting();
            if (depth == 0 && token.is(SET_OPERATORS)) {
                break;
            }
            if (depth < subqueryDepth) {
                subqueryDepth = token.is("select") ? depth : Integer.MAX_VALUE;
            }
            isInUsingList = token.is("using") || (isInUsingList && !token.is(")"));
            boolean isQualified = Token.at(tokens, i - 1).is(".");
            boolean isOwnColumn = isQualified
                    ? List.of(qualifiers).contains(Token.at(tokens, i - 2).name())
                    : depth < subqueryDepth;
            boolean isCompared = isInUsingList
                    || Token.at(tokens, i + 1).is("=", "in")
                    || Token.at(tokens, isQualified ? i - 3 : i - 1).is("=");
            if (token.isName() && isOwnColumn && isCompared) {
                columns.add(token.name());
            }
        }
        return columns;
    }
}
