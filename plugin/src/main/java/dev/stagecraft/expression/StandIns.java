package dev.stagecraft.expression;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * What JSqlParser is shown of PostgreSQL's SQL. It knows other dialects' keywords, quotes and operators, so it gets a
 * plain word for each column, a plain string for each string, and {@code ||} for PostgreSQL's further operators, which
 * all bind as that one does. Each token gets a line of its own, so that a line number leads back to the token.
 */
final class StandIns {
    private static final Set<String> OPERATORS = Set.of("+ - * / % ^ < > = <= >= <> != =>".split(" "));
    private static final String[] BEFORE_OPERAND =
            "( [ , and or not case when then else between like ilike from for in to select where on by having distinct"
                    .split(" ");
    private static final String[] NEVER_COLUMN =
            "null true false not case when select distinct from in like between".split(" ");

    /** Forms that the parser lacks, or takes in fewer places than PostgreSQL does, each with one that it knows. */
    private static final List<Form> FORMS = List.of(
            new Form("is( not)? (null|true|false|unknown|document|(nfk?[cd] )?normalized)|at local", "|| 1"),
            new Form("is( not)? json( (value|scalar|array|object))?( with(out)? unique( keys)?)?", "|| 1"),
            new Form("with(out)? time zone|variadic|:(?= \\])", ""),
            new Form("(not )?(i?like|similar to|in(?= \\( [^)]))", "||"),
            new Form("select(?= from)", "select 1"),
            new Form("for|(similar|escape)(?= '1')", "||"),
            new Form(": =", "=>"));

    /** Tokens, and what takes their place. In the pattern, a space stands between two tokens. */
    private record Form(Pattern tokens, String standIn) {
        Form(String tokens, String standIn) {
            this(Pattern.compile("(?im)^(?:" + tokens.replace(' ', '\n') + ")$"), standIn);
        }

        String replaced(String lines) {
            return tokens.matcher(lines)
                    .replaceAll(found -> standIn + found.group().replaceAll("[^\\r\\n]", ""));
        }
    }

    private StandIns() {}

    static String of(List<Token> tokens, Scope scope) {
        String lines = IntStream.range(0, tokens.size())
                .mapToObj(i -> standIn(tokens, i, scope))
                .collect(joining("\n"));
        for (Form form : FORMS) {
            lines = form.replaced(lines);
        }
        // To the parser, an empty line ends a statement.
        return lines.replace("\n", " \n ");
    }

    private static String standIn(List<Token> tokens, int i, Scope scope) {
        Token token = tokens.get(i);

        return switch (token.kind()) {
            case STRING -> "'1'";
            case NUMBER -> "1";
            case QUOTED, PLACEHOLDER -> "\"c\"";
            case OPERATOR ->
                token.is("@", "~", "|/", "||/", "!!") && startsOperand(tokens, i)
                        ? ""
                        : OPERATORS.contains(token.text()) ? token.text() : "||";
            case WORD ->
                isTypeOfConstant(tokens, i, scope)
                        ? "date"
                        : isColumn(tokens, i, scope) || !token.text().matches("\\w+") ? "c" : token.text();
            default -> token.text();
        };
    }

    /** The parser knows few types in {@code inet '10.0.0.0/8'}. A column before a string is more likely a slip. */
    private static boolean isTypeOfConstant(List<Token> tokens, int i, Scope scope) {
        Token word = tokens.get(i);
        return Token.at(tokens, i + 1).kind() == Token.Kind.STRING
                && startsOperand(tokens, i)
                && scope.column(word).isEmpty()
                && !word.is(BEFORE_OPERAND)
                && !word.is("interval", "both", "leading", "trailing", "symmetric", "asymmetric");
    }

    /** Whether a word names a column and stands where one can: {@code date} does in {@code date > x} alone. */
    private static boolean isColumn(List<Token> tokens, int i, Scope scope) {
        Token after = Token.at(tokens, i + 1);
        return Token.at(tokens, i - 1).is(".")
                || (startsOperand(tokens, i)
                        && scope.column(tokens.get(i)).isPresent()
                        && !tokens.get(i).is(NEVER_COLUMN)
                        && !after.is("(", "by")
                        && after.kind() != Token.Kind.STRING);
    }

    private static boolean startsOperand(List<Token> tokens, int i) {
        Token before = Token.at(tokens, i - 1);
        Token earlier = Token.at(tokens, i - 2);
        if (before.kind() == Token.Kind.OPERATOR) {
            return !(before.is("*") && earlier.is("select", ".", ","));
        }
        return i == 0 || (before.is(BEFORE_OPERAND) && !(before.is("not") && earlier.is("is")));
    }
}
