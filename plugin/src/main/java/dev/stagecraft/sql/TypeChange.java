package dev.stagecraft.sql;

import dev.stagecraft.sql.SqlType.Family;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The way from one type to another. */
public record TypeChange(SqlType from, SqlType to) {

    /** Whether the new type holds every value of the old one, with the same meaning. */
    public boolean widens() {
        if ((from.dimensions() > 0) != (to.dimensions() > 0)) {
            return false;
        }
        boolean whole = from.element().family() == Family.INTEGER;
        return switch (to.name()) {
            case "text", "varchar" -> from.element().family() == Family.TEXT && isNoShorter();
            case "varbit" -> isFrom("bit", "varbit") && isNoShorter();

            case "smallint", "integer", "bigint" -> whole && keepsEveryDigit();
            case "real" -> isFrom("smallint", "real");
            case "double precision" -> isFrom("smallint", "integer", "real", "double precision");
            case "numeric" -> (whole || isFrom("numeric")) && (to.modifiers().isEmpty() || keepsEveryDigit());
            case "timestamp" -> isFrom("date") || (isFrom("timestamp") && isNoCoarser());
            case "time", "timetz", "timestamptz", "interval" -> isFrom(to.name()) && isNoCoarser();
            case "char" -> isFrom("char") && isNoShorter();
            default -> from.element().equals(to.element());
        };
    }

    /** The action of {@code alter table}. Text that is too long fails it, where a cast would cut the text. */
    public String action(String column) {
        return "alter " + column + " type " + to
                + using(column).map(value -> " using " + value).orElse("");
    }

    private Optional<String> using(String column) {
        SqlType roomy = to.modifiers().isEmpty() ? to : to.widest();

        // By way of its text, the real 0.1 stays 0.1, and so still equals what is staged for it.
        boolean viaText = isFrom("real") && to.name().equals("double precision");
        if (!viaText && widens()) {
            return Optional.empty();
        }
        viaText |= !from.name().equals(to.name())
                && Stream.of(from, to).anyMatch(type -> type.element().family() == Family.OTHER);
        return Optional.of(column + (viaText ? "::text::" : "::") + roomy);
    }

    private boolean isFrom(String... names) {
        return List.of(names).contains(from.name());
    }

    private boolean isNoShorter() {
        return to.modifier(0, Integer.MAX_VALUE) >= from.modifier(0, Integer.MAX_VALUE);
    }

    private boolean isNoCoarser() {
        return to.modifier(0, 6) >= from.modifier(0, 6);
    }

    private boolean keepsEveryDigit() {
        return to.modifier(1, 0) >= from.modifier(1, 0) && to.wholeDigits() >= from.wholeDigits();
    }
}
