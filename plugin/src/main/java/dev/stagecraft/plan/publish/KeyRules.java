package dev.stagecraft.plan.publish;

import dev.stagecraft.expression.SqlText;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Value;
import dev.stagecraft.plan.rules.RulePlan;
import dev.stagecraft.plan.rules.RulePlan.Kind;
import java.util.List;
import java.util.stream.Stream;

/** Finds the rules whose failure means that a row's key is malformed. A repeated key is not malformed. */
public final class KeyRules {
    private KeyRules() {}

    /** The names of those {@code rules} that test nothing but the key of {@code feed}, or a part of it. */
    public static List<String> findNames(Feed feed, List<RulePlan> rules) {
        return rules.stream()
                .filter(rule -> rule.name().startsWith("model.")
                        ? testsStoredKey(rule, feed.store().entity())
                        : testsStagedKey(rule, feed))
                .map(RulePlan::name)
                .toList();
    }

    /** Under the other built-in rules on a key, the failing row's key is null. */
    private static boolean testsStoredKey(RulePlan rule, Entity entity) {
        return entity.key().stream().anyMatch(column -> rule.name().equals("model.references." + column))
                || (rule.name().startsWith("model.check.") && readsOnly(rule, entity.columns(), entity.key()));
    }

    private static boolean testsStagedKey(RulePlan rule, Feed feed) {
        List<String> stagedKey = feed.store().entity().key().stream()
                .flatMap(column -> Stream.ofNullable(feed.target().values().get(column)))
                .flatMap(Value::stagedColumns)
                .toList();
        return switch (rule.kind()) {
            case UNIQUE, MEASURE -> false;
            default ->
                rule.column() != null
                        ? stagedKey.contains(rule.column())
                        : rule.kind() == Kind.ROW
                                && readsOnly(
                                        rule, feed.names().entity().staging().columns(), stagedKey);
        };
    }

    private static boolean readsOnly(RulePlan rule, List<Column> columns, List<String> key) {
        List<String> read = SqlText.names(rule.sql()).stream()
                .filter(Column.names(columns)::contains)
                .toList();
        return !read.isEmpty() && key.containsAll(read);
    }
}
