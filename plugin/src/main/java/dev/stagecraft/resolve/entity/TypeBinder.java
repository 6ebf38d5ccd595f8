package dev.stagecraft.resolve.entity;

import dev.stagecraft.diagnostic.Spelling;
import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.sql.SqlType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Binds a column's type. A name that PostgreSQL does not ship may be a user's own, which only the database can tell. */
final class TypeBinder {
    private static final Pattern SERIAL = Pattern.compile("(small|big)?serial[248]?");
    /** The built-in types that models use. Rare ones such as {@code line} lie too close to ordinary words. */
    private static final List<String> COMMON = List.of(
            ("text varchar char character integer int bigint smallint numeric decimal real float boolean bool uuid date"
                            + " time timestamptz timestamp timetz interval json jsonb bytea daterange tstzrange")
                    .split(" "));
    /** Qualified and quoted names, and PostgreSQL's own that are close to a common one. */
    private static final Pattern MEANT = Pattern.compile(".*[.\"].*|_.*|inet|nchar|tsrange");
    /** What other languages and databases call a type, with PostgreSQL's name for it. */
    private static final Map<String, String> FOREIGN = Map.of(
            "string",
            "text",
            "str",
            "text",
            "nvarchar",
            "varchar",
            "tinyint",
            "smallint",
            "long",
            "bigint",
            "number",
            "numeric",
            "double",
            "double precision",
            "datetime",
            "timestamptz",
            "guid",
            "uuid",
            "blob",
            "bytea");

    private TypeBinder() {}

    static Optional<SqlType> bind(Field field) {
        Optional<SqlType> type =
                field.as("PostgreSQL type", "write a type alone, such as text or numeric(10,2)", SqlType::parse);
        type.ifPresent(parsed -> check(parsed.element(), field));
        return type;
    }

    private static void check(SqlType type, Field field) {
        String name = type.name();
        Function<String, String> hint =
                meant -> "did you mean '" + meant + "'? If the type is your own, name its schema, as in public." + name;
        if (SERIAL.matcher(name).matches()) {
            field.error(
                    "a serial column cannot be staged or versioned",
                    "use an integer type, with 'generated: true' if an existing table fills it");
        } else if (FOREIGN.containsKey(name)) {
            field.error("PostgreSQL has no type '" + name + "'", hint.apply(FOREIGN.get(name)));
        } else if (!type.modifiers().isEmpty() && !takesItsModifiers(type)) {
            field.error(
                    "PostgreSQL has no type " + type,
                    "remove the parentheses, or write them as in varchar(20) or numeric(10,2)");
        } else if (!COMMON.contains(name) && !MEANT.matcher(name).matches()) {
            Spelling.veryNear(name, COMMON)
                    .ifPresent(meant -> field.warning("'" + name + "' is no built-in type", hint.apply(meant)));
        }
    }

    private static boolean takesItsModifiers(SqlType type) {
        int first = type.modifier(0, 0);
        boolean single = type.modifiers().size() == 1;
        return switch (type.family()) {
            case TEXT -> single && first > 0 && !type.name().equals("text");
            case DECIMAL -> first > 0 && first <= 1000;
            case TIME, TIMESTAMP, TIMESTAMPTZ -> single;
            default -> type.family() == SqlType.Family.OTHER;
        };
    }
}
