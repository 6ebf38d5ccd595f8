package dev.stagecraft.expression;

import dev.stagecraft.sql.SqlType.Family;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the divisions of an expression: {@code /} is decimal, a zero divisor gives null, and a quotient is truncated
 * where PostgreSQL takes only an integer.
 */
final class Divisions {
    /** For each built-in function, the positions of its integer parameters as digits, starting at 1. */
    private static final Map<String, String> INTEGER_PARAMETERS = Stream.of("""
            chr:1 left:2 right:2 lpad:2 rpad:2 repeat:2 split_part:3 substr:23 substring:23 overlay:34
            regexp_count:3 regexp_instr:3457 regexp_replace:45 regexp_substr:346
            get_bit:2 get_byte:2 set_bit:23 set_byte:23 to_bin:1 to_oct:1 to_hex:1
            round:2 trunc:2 factorial:1 width_bucket:4 int4range:12 int8range:12
            make_date:123 make_time:12 make_timestamp:12345 make_timestamptz:12345 make_interval:123456
            array_length:2 array_lower:2 array_upper:2 array_position:3 trim_array:2 array_sample:2
            jsonb_array_element:2 jsonb_array_element_text:2 json_array_element:2 json_array_element_text:2
            """.split("\\s+"))
            .map(entry -> entry.split(":", 2))
            .collect(Collectors.toMap(entry -> entry[0], entry -> entry[1]));

    private static final Set<String> BIGINT_FUNCTIONS = Set.of("to_bin", "to_oct", "to_hex", "int8range");
    private static final Set<Family> DAY_COUNT_FAMILIES =
            Set.of(Family.INTEGER, Family.DECIMAL, Family.FLOAT, Family.DATE);

    private final List<Token> tokens;
    private final Parse parse;
    private final Map<Integer, Family> columnFamilies;
    private final String[] output;

    /** The indexes of the {@code /} tokens whose quotient no cast has converted yet. */
    private final BitSet uncastDivisions = new BitSet();

    /** A range of tokens, with both ends included. */
    private record Span(int first, int last) {}

    /**
     * @param columnFamilies the type family of each column reference, by token index
     * @param output the SQL of each token, which {@link #rewrite} modifies
     */
    Divisions(List<Token> tokens, Parse parse, Map<Integer, Family> columnFamilies, String[] output) {
        this.tokens = tokens;
        this.parse = parse;
        this.columnFamilies = columnFamilies;
        this.output = output;
    }

    void rewrite() {
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (token.is("/", "%")) {
                guardDivisor(new Span(i + 1, findFactorEnd(i + 1)));
            } else if (token.is("mod", "div") && getToken(i + 1).is("(")) {
                splitArguments(i + 1).stream().skip(1).forEach(this::guardDivisor);
            }
            if (token.is("/")) {
                // Unlike a cast to numeric, a product suits intervals and floats too, and needs no parentheses.
                output[i] = "* 1.0 /";
                uncastDivisions.set(i);
            }
        }
        // Right to left, so that an inner quotient is converted before the expression that contains it.
        for (int i = tokens.size() - 1; i >= 0 && !uncastDivisions.isEmpty(); i--) {
            Token previous = getToken(i - 1);
            if (tokens.get(i).is("(")) {
                convertArguments(i);
            } else if (tokens.get(i).is("[")
                    && (previous.isName() || previous.is(")", "]", Scope.SUBJECT))
                    && !previous.is("array")) {
                splitArguments(i).forEach(subscript -> truncateQuotient(subscript, "integer"));
            } else if (tokens.get(i).is("+", "-")
                    && isDate(i - 1)
                    && !getToken(i - 2).is("-")) {
                convertDayCount(i + 1);
            }
        }
    }

    private void guardDivisor(Span divisor) {
        Token first = tokens.get(divisor.first());
        if (divisor.first() != divisor.last()
                || first.kind() != Token.Kind.NUMBER
                || first.text().matches("[0.]+([eE].*)?")) {
            wrapSpan(divisor, "nullif(", ", 0)");
        }
    }

    private void convertArguments(int openIndex) {
        String function = getToken(openIndex - 1).name();
        String positions = INTEGER_PARAMETERS.getOrDefault(function, "");
        String type = BIGINT_FUNCTIONS.contains(function) ? "bigint" : "integer";
        List<Span> arguments = splitArguments(openIndex);
        for (int i = 0; i < arguments.size() && !positions.isEmpty(); i++) {
            Span argument = arguments.get(i);
            Span namedValue = findNamedValue(argument);
            if (namedValue == null
                    ? positions.contains(String.valueOf(i + 1))
                    : !tokens.get(argument.first()).is("sec", "secs")) {
                truncateQuotient(namedValue == null ? argument : namedValue, type);
            }
        }
        int closeIndex = arguments.getLast().last() + 1;
        if (function.equals("cast") || getToken(closeIndex + 1).is("::")) {
            uncastDivisions.clear(openIndex, closeIndex);
        }
    }

    /** The value of {@code name => value} or {@code name := value}; null for a positional argument. */
    private @Nullable Span findNamedValue(Span argument) {
        Token second = getToken(argument.first() + 1);
        return second.is("=>", ":") ? new Span(argument.first() + (second.is(":") ? 3 : 2), argument.last()) : null;
    }

    /** Converts the term that is added to a date, if it reads only numbers and dates and so cannot be an interval. */
    private void convertDayCount(int first) {
        int last = first - 2;
        do {
            last = parse.operands().getOrDefault(last + 2, tokens.size());
        } while (getToken(last + 1).is("*", "/", "%", "^"));
        for (int i = first; i <= last; i++) {
            boolean isNumberOrDate = isDate(i)
                    || DAY_COUNT_FAMILIES.contains(columnFamilies.getOrDefault(i, Family.OTHER))
                    || getToken(i).is("abs", "ceil", "floor", "round", "trunc", "greatest", "least", "coalesce");
            if (i == tokens.size() || (getToken(i).isName() && !isNumberOrDate)) {
                return;
            }
        }
        truncateQuotient(new Span(first, last), "integer");
    }

    private boolean isDate(int index) {
        return columnFamilies.get(index) == Family.DATE || getToken(index).is("current_date");
    }

    private void truncateQuotient(Span span, String type) {
        if (!uncastDivisions.get(span.first(), span.last() + 1).isEmpty()) {
            wrapSpan(span, "trunc(", ")::" + type);
            uncastDivisions.clear(span.first(), span.last() + 1);
        }
    }

    private void wrapSpan(Span span, String prefix, String suffix) {
        output[span.first()] = prefix + output[span.first()];
        output[span.last()] += suffix;
    }

    /** The last token of an operand with its exponents, which bind more tightly than division does. */
    private int findFactorEnd(int first) {
        int last = first - 2;
        do {
            Integer end = parse.operands().get(last + 2);
            if (end == null) {
                throw new Fault(tokens.get(first - 1), "expected a divisor after this", "put it in parentheses");
            }
            last = end;
        } while (getToken(last + 1).is("^"));
        return last;
    }

    /** The arguments of a call, or the bounds of a subscript, from the index of the opening bracket. */
    private List<Span> splitArguments(int openIndex) {
        boolean hasKeywordSyntax = getToken(openIndex - 1).is("substring", "overlay");
        boolean isSubscript = tokens.get(openIndex).is("[");
        List<Span> arguments = new ArrayList<>();
        int first = openIndex + 1;
        for (int i = first, depth = 0; depth >= 0; i++) {
            Token token = tokens.get(i);
            depth += token.nesting();
            boolean isSeparator = token.is(isSubscript ? ":" : ",")
                    || (hasKeywordSyntax
                            && token.is("placing", "from", "for")
                            && !getToken(i - 1).is("distinct"));
            if (depth < 0 || (depth == 0 && isSeparator)) {
                arguments.add(new Span(first, i - 1));
                first = i + 1;
            }
        }
        return arguments;
    }

    private Token getToken(int index) {
        return Token.at(tokens, index);
    }
}
