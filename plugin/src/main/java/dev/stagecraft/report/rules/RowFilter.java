package dev.stagecraft.report.rules;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A {@code when} as a {@code row_condition}, where it only compares columns with constants. */
final class RowFilter {
    private static final String VALUE = "(?:-?\\d++(?:\\.\\d++)?|'(?:[^']++|'')*+')";
    private static final Pattern VALUES = Pattern.compile(VALUE);
    private static final Pattern TEST = Pattern.compile(
            "\\G(?:^|\\s++(?<joint>and|or)\\s++)(?<column>[a-z_]\\w*+|\"[^\"]++\")\\s*+(?:collate \"C\" )?"
                    + "(?:is\\s++(?<not>not\\s++)?null"
                    + "|(?<operator><>|[!<>]?=|[<>])\\s*+(?<value>" + VALUE + ")"
                    + "|(?<among>(?:not\\s++)?in)\\s*+\\((?<values>(?:\\s*+" + VALUE + "\\s*+,?)++)\\))",
            Pattern.CASE_INSENSITIVE);

    private RowFilter() {}

    /** Text where that form can hold it, since every version reads text; else a tree. */
    static Optional<Object> of(String sql) {
        List<List<Object>> alternatives = new ArrayList<>();
        Matcher test = TEST.matcher(sql);
        int end = 0;
        while (test.find()) {
            if (test.group().equals(sql) && asText(test).isPresent()) {
                return asText(test).map(Object.class::cast);
            }
            if (!"and".equalsIgnoreCase(test.group("joint"))) {
                alternatives.add(new ArrayList<>());
            }
            alternatives.get(alternatives.size() - 1).add(asTree(test));
            end = test.end();
        }
        return end < sql.length()
                ? Optional.empty()
                : Optional.of(joined(
                        "or",
                        alternatives.stream().map(all -> joined("and", all)).toList()));
    }

    private static Optional<String> asText(Matcher test) {
        String column = "col(\"" + column(test) + "\")";
        if (!column(test).matches("[a-zA-Z][\\w.-]*")) {
            return Optional.empty();
        } else if (test.group("not") != null) {
            return Optional.of(column + ".notnull()");
        }
        return Optional.ofNullable(test.group("value"))
                .filter(value -> value.matches("[-\\d.]+|'[\\p{Graph}&&[^'\"]][\\p{Print}&&[^'\"]]*'"))
                .map(value -> column + " " + operator(test) + " " + value.replace('\'', '"'));
    }

    private static Object asTree(Matcher test) {
        boolean nullity = test.group("operator") == null && test.group("among") == null;
        Map<String, Object> tree = new LinkedHashMap<>();
        tree.put("type", nullity ? "nullity" : "comparison");
        tree.put("column", Map.of("name", column(test)));
        if (nullity) {
            tree.put("is_null", test.group("not") == null);
        } else if (test.group("among") == null) {
            tree.put("operator", operator(test));
            tree.put("parameter", value(test.group("value")));
        } else {
            tree.put("operator", test.group("among").length() == 2 ? "IN" : "NOT_IN");
            tree.put(
                    "parameter",
                    VALUES.matcher(test.group("values"))
                            .results()
                            .map(found -> value(found.group()))
                            .toList());
        }
        return tree;
    }

    private static Object joined(String type, List<Object> conditions) {
        return conditions.size() == 1
                ? conditions.get(0)
                : new TreeMap<>(Map.of("type", type, "conditions", conditions)).descendingMap();
    }

    private static String column(Matcher test) {
        return test.group("column").replace("\"", "");
    }

    private static String operator(Matcher test) {
        return Map.of("=", "==", "<>", "!=").getOrDefault(test.group("operator"), test.group("operator"));
    }

    private static Object value(String sql) {
        return sql.startsWith("'") ? sql.substring(1, sql.length() - 1).replace("''", "'") : new BigDecimal(sql);
    }
}
