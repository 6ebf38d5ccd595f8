package dev.stagecraft.expression;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A condition in any SQL, read as far as it is simple: tests of columns and constants, joined by "and" and "or". */
public final class Clause {
    private static final String[] KEYWORDS = {"is", "not", "null", "in", "between", "like", "ilike"};

    private final List<Token> tokens;

    /** A test such as {@code a not in (1, 2)}. The operator is in lower case, and empty for a lone boolean. */
    public record Test(Operand subject, String operator, List<Operand> others) {}

    /**
     * A column or a constant.
     *
     * @param functions those of one argument around it, outermost first
     * @param text the column's name, or the constant's value
     */
    public record Operand(List<String> functions, boolean constant, String alias, String text) {}

    private Clause(List<Token> all) {
        tokens = isEnclosed(all) ? new Clause(all.subList(1, all.size() - 1)).tokens : all;
    }

    public static Clause of(String sql) {
        return new Clause(SqlText.code(sql));
    }

    /** The operands of its outermost {@code or}; itself alone if it has none. */
    public List<Clause> alternatives() {
        return split(tokens, "or").stream().map(Clause::new).toList();
    }

    /** The conditions that must all hold. */
    public List<Clause> conjuncts() {
        List<List<Token>> parts = split(tokens, "and");
        return parts.size() == 1 || alternatives().size() > 1
                ? List.of(this)
                : parts.stream()
                        .flatMap(part -> new Clause(part).conjuncts().stream())
                        .toList();
    }

    /** Every identifier in it. */
    public List<String> names() {
        return tokens.stream().filter(Token::isName).map(Token::name).toList();
    }

    /** Empty unless it is one test, of plain operands. */
    public Optional<Test> test() {
        if (Token.at(tokens, 0).is("not")) {
            return operand(tokens.subList(1, tokens.size())).map(flag -> new Test(flag, "not", List.of()));
        }
        int start = 0;
        while (start < tokens.size() && !isOperator(start)) {
            start++;
        }
        int end = start;
        while (isOperator(end)) {
            end++;
        }
        String operator = String.join(
                " ", tokens.subList(start, end).stream().map(Token::name).toList());
        List<Token> rest = new Clause(tokens.subList(end, tokens.size())).tokens;
        List<List<Token>> parts = rest.isEmpty() ? List.of() : split(rest, operator.equals("between") ? "and" : ",");
        List<Operand> others =
                parts.stream().flatMap(part -> operand(part).stream()).toList();
        return operand(tokens.subList(0, start))
                .filter(subject -> others.size() == parts.size())
                .map(subject -> new Test(subject, operator, others));
    }

    private boolean isOperator(int index) {
        Token token = Token.at(tokens, index);
        return token.is(KEYWORDS) || (token.kind() == Token.Kind.OPERATOR && !token.is("-"));
    }

    private static Optional<Operand> operand(List<Token> all) {
        List<String> functions = new ArrayList<>();
        List<Token> rest = all;
        while (Token.at(rest, 0).isName() && isEnclosed(rest.subList(1, rest.size()))) {
            functions.add(rest.get(0).name());
            rest = rest.subList(2, rest.size() - 1);
        }
        Token last = Token.at(rest, rest.size() - 1);
        boolean qualified = rest.size() == 3 && rest.get(1).is(".");
        if (last.isName() && !last.is("true", "false") && (rest.size() == 1 || qualified)) {
            return Optional.of(
                    new Operand(functions, false, qualified ? rest.get(0).name() : "", last.name()));
        }
        return constant(rest).map(value -> new Operand(functions, true, "", value));
    }

    private static Optional<String> constant(List<Token> typed) {
        List<Token> value = Token.at(typed, typed.size() - 2).is("::") ? typed.subList(0, typed.size() - 2) : typed;
        Token first = Token.at(value, 0);
        Token last = Token.at(value, value.size() - 1);
        if (value.size() != (first.is("-", "date") ? 2 : 1)) {
            return Optional.empty();
        } else if (last.text().startsWith("'")) {
            return Optional.of(
                    last.text().substring(1, last.text().length() - 1).replace("''", "'"));
        }
        return Optional.of((first.is("-") ? "-" : "") + last.name())
                .filter(text -> last.kind() == Token.Kind.NUMBER || last.is("true", "false"));
    }

    private static boolean isEnclosed(List<Token> tokens) {
        int depth = 0;
        for (int i = 0; i < tokens.size(); i++) {
            depth += tokens.get(i).nesting();
            if (depth == 0) {
                return tokens.get(0).is("(") && i == tokens.size() - 1;
            }
        }
        return false;
    }

    /** The parts between a word or sign outside all brackets. The {@code and} of a {@code between} parts nothing. */
    private static List<List<Token>> split(List<Token> tokens, String separator) {
        List<List<Token>> parts = new ArrayList<>();
        int depth = 0;
        int start = 0;
        boolean inBetween = false;
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            depth += token.is("case") ? 1 : token.is("end") ? -1 : token.nesting();
            if (depth == 0 && (token.is("between") || (inBetween && token.is("and")))) {
                inBetween = token.is("between");
            } else if (depth == 0 && token.is(separator)) {
                parts.add(tokens.subList(start, i));
                start = i + 1;
            }
        }
        parts.add(tokens.subList(start, tokens.size()));
        return parts;
    }
}
