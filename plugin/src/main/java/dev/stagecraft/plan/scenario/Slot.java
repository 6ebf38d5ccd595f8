package dev.stagecraft.plan.scenario;

import dev.stagecraft.model.Column;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.sql.SqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One column of the sample rows: what is asked of its values, and the search for one that will do. */
final class Slot {
    /** Where numbers that tell rows apart start, away from those that a populated table is likely to hold. */
    private static final int UNLIKELY = 30_000;

    private static final int TRIES = 8;

    /** Staged text that is to become a number or a date has to read as one. */
    private static final Comparator<SqlType> STRICTEST = Comparator.<SqlType, Boolean>comparing(
                    type -> type.family() == SqlType.Family.TEXT)
            .thenComparing(type -> type.family() != SqlType.Family.INTEGER)
            .thenComparingInt(TypeSamples::longest);

    /** Its name in a row. */
    final String name;

    final Column column;

    /** Its values have to be of all these types. */
    final List<SqlType> types = new ArrayList<>();

    final List<Demand> demands = new ArrayList<>();

    /** The rows meet these if they can. Earlier ones come first. */
    final List<Demand> wishes = new ArrayList<>();

    boolean required;

    /** Whether it helps to tell rows apart. */
    boolean identifies;

    /** Whether a check that could not be worked out reads it. */
    boolean opaque;

    Slot(String name, Column column) {
        this.name = name;
        this.column = column;
        types.add(column.type());
        required = !column.nullable();
    }

    /** What it holds when a row leaves it out, if a row may. */
    Optional<Cell> absent() {
        Cell cell = Cell.absent(column);
        return (cell.isNull() ? required : identifies) ? Optional.empty() : Optional.of(cell);
    }

    /** A copy of the row, with this value. */
    Map<String, Cell> in(Map<String, Cell> row, Cell cell) {
        Map<String, Cell> changed = new HashMap<>(row);
        changed.put(name, cell);
        return changed;
    }

    /** A value for the row number {@code n}, and if possible none of those that are taken. */
    Cell pick(Map<String, Cell> row, int n, List<Cell> taken) {
        Optional<Cell> found = opaque ? absent() : Optional.empty();
        for (int kept = wishes.size(); kept >= 0 && found.isEmpty(); kept--) {
            List<Demand> all = new ArrayList<>(demands);
            all.addAll(wishes.subList(0, kept));
            Predicate<Cell> meets = cell -> all.isEmpty() || Demand.met(all, in(row, cell));
            found = first(row, n, all, cell -> !cell.isAmong(taken) && meets.test(cell));
            if (found.isEmpty() && (kept == 0 || !identifies)) {
                found = first(row, n, all, meets).or(() -> absent().filter(meets));
            }
        }
        return found.orElseGet(() -> first(row, n, List.of(), any -> true).orElse(Cell.NULL));
    }

    /** The first value that will do: of the type's own samples, and else of the demands' hints. */
    Optional<Cell> first(Map<String, Cell> row, int n, List<Demand> hinting, Predicate<Cell> willDo) {
        SqlType type = Collections.min(types, STRICTEST);
        int start = identifies && type.isNumber() ? UNLIKELY + n : n;
        for (int k = 0; k < 2 * TRIES; k++) {
            Optional<Cell> sample = TypeSamples.of(type, column.name(), k < TRIES ? start + k : k - TRIES + 1)
                    .flatMap(this::fitting)
                    .filter(willDo);
            if (sample.isPresent()) {
                return sample;
            }
        }
        Stream<String> hints = hinting.stream().flatMap(demand -> demand.hints(row));
        if (type.name().equals("char")) {
            // A pattern sees the blanks that pad a char(n), so values of its full length come first.
            hints = hints.sorted(Comparator.comparing(text -> text.length() != TypeSamples.longest(type)));
        }
        Optional<Cell> hinted =
                hints.flatMap(text -> fitting(text).stream()).filter(willDo).findFirst();
        return hinted.isPresent() || TypeSamples.of(type, "", 1).isPresent()
                ? hinted
                : IntStream.range(n, n + TRIES)
                        .mapToObj(k -> ofUsersType(type, k))
                        .filter(willDo)
                        .findFirst();
    }

    private Optional<Cell> fitting(String text) {
        for (SqlType type : types) {
            if (!TypeSamples.fits(type, text)) {
                return Optional.empty();
            }
        }
        return Optional.of(Cell.of(column, text));
    }

    /** Only the database knows the user's own enums and domains. */
    private Cell ofUsersType(SqlType type, int n) {
        String value = Fixture.SAMPLE_OF + "(" + Sql.literal(type.element().toString()) + ", " + n + ")";
        return new Cell(
                "array[".repeat(type.dimensions()) + value + "]".repeat(type.dimensions()) + "::" + column.type(),
                null);
    }
}
