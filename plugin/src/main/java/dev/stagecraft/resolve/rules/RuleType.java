package dev.stagecraft.resolve.rules;

import dev.stagecraft.resolve.field.Vocabulary;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The types of rule, each with its own keys. */
public enum RuleType {
    NOT_NULL("column"),
    UNIQUE("column columns"),
    IN_SET("column values enumeration"),
    NOT_IN_SET("column values enumeration"),
    MATCHES("column pattern"),
    NOT_MATCHES("column pattern"),
    BETWEEN("column min max strict_min strict_max"),
    LENGTH("column min max equals"),
    CHECK("expression sql all_tenants"),
    REFERENCES("column columns entity table to shared open_end"),
    AGGREGATE("column function min max strict_min strict_max"),
    ROW_COUNT("min max equals"),
    COLUMN_COUNT("min max equals"),
    QUERY("sql all_tenants"),
    HAS_CHILDREN("entity match"),
    CHILDREN_VALID("entity match"),
    PARENT_VALID("entity match");

    private final String keys;

    RuleType(String keys) {
        this.keys = keys;
    }

    /** Every key that a rule of this type takes. */
    public List<String> keys() {
        return Stream.of(List.of("type"), List.of(keys.split(" ")), Vocabulary.COMMON.keys())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
