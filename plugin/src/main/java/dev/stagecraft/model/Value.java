package dev.stagecraft.model;

import dev.stagecraft.sql.SqlType;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a stored column's value comes from. */
public sealed interface Value {
    /** The staged columns that it reads. */
    Stream<String> stagedColumns();

    /** Whether it can differ from one staged row to the next. */
    default boolean readsStaged() {
        return stagedColumns().findAny().isPresent();
    }

    /** One that the staged row gives with no other table's help. */
    sealed interface Plain extends Value {
        String sql();

        /** Its type, where that is known before the SQL runs. */
        @Nullable
        SqlType type();
    }

    /** A staged column, as it is. */
    record Staged(Column column) implements Plain {
        @Override
        public String sql() {
            return "staged." + column.sql();
        }

        @Override
        public SqlType type() {
            return column.type();
        }

        @Override
        public Stream<String> stagedColumns() {
            return Stream.of(column.name());
        }
    }

    /**
     * SQL over {@code staged}, {@code params}, {@code dataset} and {@code each}.
     *
     * @param reads the staged columns that it may read
     */
    record Expression(String sql, @Nullable SqlType type, List<String> reads) implements Plain {
        @Override
        public Stream<String> stagedColumns() {
            return reads.stream();
        }
    }

    /**
     * A column of the one live row of another entity that matches.
     *
     * @param match the value of each of that entity's columns
     * @param shared whether the system tenant's rows are seen after the target tenant's
     * @param optional whether no match gives null, where by default it breaks a rule
     */
    record Lookup(EntityId entity, String column, Map<String, Plain> match, boolean shared, boolean optional)
            implements Value {
        /** The reference that a column makes by holding what this finds. */
        public Reference from(String holder) {
            return new Reference(List.of(holder), new Reference.OfEntity(entity), List.of(column), shared);
        }

        @Override
        public Stream<String> stagedColumns() {
            return match.values().stream().flatMap(Value::stagedColumns);
        }
    }
}
