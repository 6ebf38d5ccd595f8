package dev.stagecraft.expression;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.operators.arithmetic.Addition;
import net.sf.jsqlparser.expression.operators.arithmetic.Division;
import net.sf.jsqlparser.expression.operators.arithmetic.Modulo;
import net.sf.jsqlparser.expression.operators.arithmetic.Multiplication;
import net.sf.jsqlparser.expression.operators.arithmetic.Subtraction;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.CCJSqlParserTreeConstants;
import net.sf.jsqlparser.parser.Node;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.StringProvider;

/**
 * What JSqlParser makes of a list of tokens, by way of their {@link StandIns}.
 *
 * @param columns the index of each column's token; for a dotted name, that of its first part
 * @param operands for each token that starts an operand, the index of the token that ends it
 * @param valued whether the whole is arithmetic or a constant, and so is no condition
 */
record Parse(Set<Integer> columns, Map<Integer, Integer> operands, boolean valued) {
    private static final Set<Class<?>> VALUES = Set.of(
            Addition.class,
            Subtraction.class,
            Multiplication.class,
            Division.class,
            Modulo.class,
            LongValue.class,
            StringValue.class);

    private interface Production {
        Object apply(CCJSqlParser parser) throws ParseException;
    }

    static Parse expression(List<Token> tokens, Scope scope) {
        return of(tokens, scope, CCJSqlParser::Expression, "; SQL that the parser does not know can go under 'sql'");
    }

    static Parse select(List<Token> tokens, Scope scope) {
        return of(tokens, scope, CCJSqlParser::Select, "; a comparison inside another needs parentheses");
    }

    private static Parse of(List<Token> tokens, Scope scope, Production production, String advice) {
        CCJSqlParser parser = new CCJSqlParser(new StringProvider(StandIns.of(tokens, scope)));
        try {
            Object parsed = production.apply(parser);
            if (parser.getNextToken().kind == CCJSqlParserConstants.EOF) {
                return read(parser.getASTRoot(), VALUES.contains(parsed.getClass()));
            }
            throw unexpected(tokens, parser.token.beginLine, advice);
        } catch (Fault fault) {
            throw fault;
        } catch (ParseException | RuntimeException | StackOverflowError e) {
            // The parser also gives up with exceptions of the JDK's, and by recursing along a chain of prefixes.
            var next = parser.token.next;
            boolean ended = next != null && next.kind == CCJSqlParserConstants.EOF;
            throw unexpected(
                    tokens, ended ? tokens.size() + 1 : (next == null ? parser.token : next).beginLine, advice);
        }
    }

    private static Parse read(Node root, boolean valued) {
        Parse parse = new Parse(new TreeSet<>(), new HashMap<>(), valued);
        Deque<Node> nodes = new ArrayDeque<>(List.of(root));
        while (!nodes.isEmpty()) {
            Node node = nodes.pop();
            int first = node.jjtGetFirstToken().beginLine - 1;
            if (node.getId() == CCJSqlParserTreeConstants.JJTCOLUMN) {
                parse.columns.add(first);
            } else if (node.getId() == CCJSqlParserTreeConstants.JJTPRIMARYEXPRESSION) {
                parse.operands.merge(first, node.jjtGetLastToken().endLine - 1, Math::max);
            }
            IntStream.range(0, node.jjtGetNumChildren()).forEach(i -> nodes.push(node.jjtGetChild(i)));
        }
        return parse;
    }

    private static Fault unexpected(List<Token> tokens, int line, String advice) {
        if (line > tokens.size()) {
            Token last = tokens.get(tokens.size() - 1);
            return new Fault(last, "the SQL ends too early, after '" + last.text() + "'", "complete it");
        }
        Token token = tokens.get(Math.max(0, line - 1));
        return new Fault(token, "the SQL cannot be read from '" + token.text() + "' on", "check its syntax" + advice);
    }
}
