package dev.stagecraft.report.rules;

import dev.stagecraft.database.staging.Profile;
import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.model.Check;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Rule;
import dev.stagecraft.sql.SqlType.Family;
import dev.stagecraft.syntax.YamlText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rules that a profiled dataset passes, as YAML to review and paste into its entity's model. */
public final class Suggestions {
    /** With fewer values than this, that none repeats is likely to be chance. */
    private static final int ENOUGH_FOR_UNIQUE = 10;

    /** How often values recur, on average, in a column that is taken for a list of choices. */
    private static final int USES_PER_CHOICE = 3;

    /** A bound that a rule can state: not NaN, an infinity or a year outside 1 to 9999. */
    private static final Pattern BOUND = Pattern.compile("-?\\d{1,400}(\\.\\d{1,400})?|\\d{4}-\\d\\d-\\d\\d[\\dT:.+]*");

    private final Entity entity;
    private final Set<String> taken = new HashSet<>();
    private final List<String> lines = new ArrayList<>(List.of("rules:"));

    private Suggestions(Entity entity) {
        this.entity = entity;
        entity.rules().forEach(rule -> taken.add(rule.name()));
    }

    public static List<String> of(Profile profile) {
        if (profile.rows() == 0) {
            throw new Refusal("The dataset has no staged rows to learn from. Stage some with stagecraft:load.");
        }
        Suggestions suggestions = new Suggestions(profile.entity());
        if (profile.entity().rules().stream().noneMatch(rule -> rule.check() instanceof Check.RowCount)) {
            suggestions.add("not_empty", "row_count, min: 1");
        }
        profile.columns().stream()
                .filter(column -> column.present() > 0)
                .forEach(column -> suggestions.suggest(column, profile.rows()));
        return suggestions.lines;
    }

    private void suggest(Profile.OfColumn seen, long rows) {
        Column column = seen.column();
        Family family = column.type().family();
        if (column.nullable() && seen.present() == rows) {
            add(column, Check.NotNull.class, "present", "not_null", "");
        }
        if (seen.distinct() == seen.present()
                && seen.present() >= ENOUGH_FOR_UNIQUE
                && Set.of(Family.TEXT, Family.INTEGER, Family.UUID).contains(family)
                && !entity.staging().key().equals(List.of(column.name()))) {
            add(column, Check.Unique.class, "unique", "unique", "");
        }
        if (!seen.values().isEmpty() && seen.present() >= USES_PER_CHOICE * seen.distinct()) {
            add(column, Check.InSet.class, "known", "in_set", ", values: " + YamlText.list(seen.values()));
            return;
        }
        if (seen.pattern() != null) {
            add(column, Check.Matches.class, "shape", "matches", ", pattern: '" + seen.pattern() + "'");
        }
        String bounds = bound("min", seen.min()) + bound("max", seen.max());
        // The extremes of one sample are rarely limits, so they only warn.
        if (family == Family.TEXT) {
            String exact = bound("equals", seen.min());
            add(
                    column,
                    Check.Length.class,
                    "length",
                    "length",
                    Objects.equals(seen.min(), seen.max()) ? exact : bounds + ", severity: warning");
        } else if (!bounds.isEmpty() && !"NaN".equals(seen.max())) {
            // NaN sorts last, and fails every range.
            add(column, Check.Between.class, "range", "between", bounds + ", severity: warning");
        }
    }

    private static String bound(String key, @Nullable String value) {
        return value != null && BOUND.matcher(value).matches() ? ", " + key + ": " + YamlText.scalar(value) : "";
    }

    /** Adds a rule, unless the column has one of that kind. */
    private void add(Column column, Class<? extends Check> kind, String suffix, String type, String keys) {
        boolean covered = entity.rules().stream()
                .map(Rule::check)
                .filter(kind::isInstance)
                .anyMatch(check -> check instanceof Check.OfColumn one
                        ? one.column().equals(column)
                        : ((Check.Unique) check).columns().equals(List.of(column)));
        if (!covered) {
            add(
                    column.name().replace('.', '_') + "_" + suffix,
                    type + ", column: " + YamlText.scalar(column.name()) + keys);
        }
    }

    private void add(String stem, String body) {
        String name = stem;
        for (int n = 2; !taken.add(name); n++) {
            name = stem + "_" + n;
        }
        lines.add("  " + YamlText.scalar(name) + ": {type: " + body + "}");
    }
}
