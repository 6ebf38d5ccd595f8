package dev.stagecraft.javagen;

import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.naming.JavaNames;
import dev.stagecraft.sql.SqlType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.List;
import java.util.UUID;

/**
 * A staged column or a parameter, as Java sees it.
 *
 * @param defaults whether null stands for its default
 */
record Member(Column column, boolean defaults) {
    /** A column that may be null keeps a null. A lenient table takes any, so there the store decides. */
    static List<Member> staged(Entity entity) {
        List<Column> columns = entity.staging().columns();
        boolean lenient = columns.stream().allMatch(Column::nullable);
        return columns.stream()
                .map(column -> {
                    Column decisive = lenient
                            ? Column.find(entity.columns(), column.name()).orElse(column)
                            : column;
                    return new Member(column, column.defaultSql() != null && !decisive.nullable());
                })
                .toList();
    }

    static List<Member> params(Entity entity) {
        return StagingClass.params(entity).stream()
                .map(param -> new Member(param, param.defaultSql() != null))
                .toList();
    }

    String name() {
        return JavaNames.member(column.name());
    }

    TypeName type() {
        TypeName type = scalar(column.type().element());
        for (int i = 0; i < column.type().dimensions(); i++) {
            type = ParameterizedTypeName.get(ClassName.get(List.class), type.box());
        }
        return column.required() ? type : type.box();
    }

    /** What has no counterpart in the JDK is a string, as PostgreSQL writes it. */
    private static TypeName scalar(SqlType type) {
        return switch (type.name()) {
            case "smallint" -> TypeName.SHORT;
            case "integer" -> TypeName.INT;
            case "bigint" -> TypeName.LONG;
            case "real" -> TypeName.FLOAT;
            case "double precision" -> TypeName.DOUBLE;
            case "boolean" -> TypeName.BOOLEAN;
            case "bytea" -> ArrayTypeName.of(TypeName.BYTE);
            case "numeric" -> ClassName.get(BigDecimal.class);
            case "uuid" -> ClassName.get(UUID.class);
            case "date" -> ClassName.get(LocalDate.class);
            case "time" -> ClassName.get(LocalTime.class);
            case "timetz" -> ClassName.get(OffsetTime.class);
            case "timestamp" -> ClassName.get(LocalDateTime.class);
            case "timestamptz" -> ClassName.get(OffsetDateTime.class);
            default -> ClassName.get(String.class);
        };
    }

    /** {@code minor_units smallint; null for the default, 2. Digits after the decimal mark.} */
    String doc() {
        String nulls =
                defaults ? "; null for the default, " + column.defaultSql() : column.nullable() ? "; may be null" : "";
        return JavaText.doc(column.name() + " " + column.type() + nulls
                + (column.description() == null ? "" : ". " + column.description()));
    }
}
