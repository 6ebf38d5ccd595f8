package dev.stagecraft.plan.rules;

import dev.stagecraft.expression.Fragment;
import dev.stagecraft.expression.SqlText;
import dev.stagecraft.model.Check;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Condition;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Rule;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Plans the rules that an entity's author wrote. */
public final class AuthorRules {
    private AuthorRules() {}

    /** All of them, given the SQL of each check that reads other rows than the dataset's. */
    public static List<RulePlan> of(Entity entity, Function<Check, RuleSql> across) {
        return entity.rules().stream()
                .map(rule -> rule.check() instanceof Check.References || rule.check() instanceof Check.Family
                        ? plan(rule, across.apply(rule.check()))
                        : of(entity, rule))
                .toList();
    }

    /** One that reads no other rows. */
    public static RulePlan of(Entity entity, Rule rule) {
        RuleSql own = CheckSql.of(rule.check(), entity.staging());
        return plan(rule, new RuleSql(own.kind(), own.applies(), Fragment.readied(own.sql()), own.passes()));
    }

    private static RulePlan plan(Rule rule, RuleSql check) {
        String applies = applies(rule.when(), check.applies());
        return new RulePlan(
                rule.name(),
                column(rule.check()),
                rule.description() != null ? rule.description() : Wording.of(rule),
                rule.note(),
                rule.severity().toString(),
                rule.enabled(),
                rule.tier(),
                rule.uncertain().toString(),
                rule.failed().toString(),
                check.kind(),
                null,
                applies == null ? null : Fragment.readied(applies),
                check.sql(),
                check.passes());
    }

    private static @Nullable String applies(@Nullable Condition when, @Nullable String own) {
        if (when == null) {
            return own;
        }
        return own == null ? when.sql() : SqlText.conjunct(when.sql()) + " and " + SqlText.conjunct(own);
    }

    /** The column that the rule's status rolls up to, if it is about exactly one. */
    private static @Nullable String column(Check check) {
        List<String> columns = List.of();
        if (check instanceof Check.OfColumn one) {
            columns = List.of(one.column().name());
        } else if (check instanceof Check.Unique unique) {
            columns = Column.names(unique.columns());
        } else if (check instanceof Check.Holds holds) {
            columns = Column.names(holds.condition().reads());
        } else if (check instanceof Check.References references) {
            columns = references.reference().columns();
        }
        return columns.size() == 1 ? columns.get(0) : null;
    }
}
