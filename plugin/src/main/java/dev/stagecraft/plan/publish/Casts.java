package dev.stagecraft.plan.publish;

import dev.stagecraft.naming.Names;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.sql.SqlType;
import dev.stagecraft.sql.SqlType.Family;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Converts values, and gives null for one that would be cut or rounded.
 *
 * @param careful the condition under which each value is tried first, and gives null if the type cannot take it
 */
record Casts(Names names, String careful) {
    /** The value's own type is null if it is not known. */
    String exact(String value, @Nullable SqlType from, SqlType to) {
        boolean truth = from != null && from.element().family() == Family.BOOLEAN;
        boolean printed = !truth && isPrinted(from, to);
        String cast = (printed ? decimal(to) + "::" : "") + to;
        String unchanged = truth ? "" : printed ? sameNumber(value, cast, to) : unchanged(value, to);
        return """
                case when %s and not %s(%s, %s) then null
                     %s %s::%s end""".formatted(
                        careful,
                        names.dq("casts_fn"),
                        value,
                        Sql.literal(cast),
                        unchanged.isEmpty() ? "else" : "when " + unchanged + " then",
                        value,
                        cast);
    }

    /**
     * Whether a number may be a float on either side. A float stands for its shortest printed form, so it goes by way of
     * that: PostgreSQL's own casts keep 6 or 15 digits of it, or add binary noise.
     */
    private static boolean isPrinted(@Nullable SqlType from, SqlType to) {
        return to.element().isNumber()
                && (from == null
                        || from.element().family() == Family.FLOAT
                        || to.element().family() == Family.FLOAT);
    }

    private static String sameNumber(String value, String cast, SqlType to) {
        return to.element().family() == Family.DECIMAL && to.modifiers().isEmpty()
                ? ""
                : "%1$s::%2$s::%3$s = %1$s::%3$s".formatted(value, cast, decimal(to));
    }

    private static String decimal(SqlType to) {
        return "text::numeric" + "[]".repeat(to.dimensions());
    }

    /** A value in the kind of type of the column that it is looked up in: text finds a number, and a number text. */
    String comparable(String value, @Nullable SqlType from, SqlType column) {
        boolean text = from != null && from.family() == Family.TEXT;
        if (column.family() == Family.TEXT) {
            return from == null || text ? value : value + "::text";
        }
        return from == null || text
                ? exact(value, from, column.family() == Family.INTEGER ? column : column.widest())
                : value;
    }

    /** The condition that the cast keeps the value; empty if it always does. */
    private String unchanged(String value, SqlType to) {
        if (Set.of(Family.DATE, Family.TIMESTAMP, Family.TIMESTAMPTZ).contains(to.family())) {
            // PostgreSQL would guess at a year of two digits, and drop an offset that the type has no room for.
            return "%1$s::text ~ '\\d{4}|infinity' and %1$s::%2$s::timestamptz = %1$s::timestamptz"
                    .formatted(value, to);
        }
        if (!to.widest().equals(to)) {
            return "%1$s::%2$s::%3$s = %1$s::%3$s".formatted(value, to, to.widest());
        }
        // Only the database knows a domain's length or scale. The same test finds an offset that would be dropped.
        return Set.of(Family.OTHER, Family.TIME, Family.TIMESTAMP)
                        .contains(to.element().family())
                ? "%1$s((select %2$s(%3$s)), %4$s::%5$s::text, %4$s::text)"
                        .formatted(
                                names.dq("unchanged_fn"),
                                names.dq("rounding_fn"),
                                Sql.literal(to.toString()),
                                value,
                                to)
                : "";
    }
}
