package dev.stagecraft.javagen;

import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.naming.EntityNames;
import dev.stagecraft.naming.JavaNames;
import dev.stagecraft.plan.table.Stored;
import dev.stagecraft.sql.SqlName;
import dev.stagecraft.sql.SqlType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.lang.model.element.Modifier;

/** The class that stages, validates and publishes one entity. */
record StagingClass(Shared shared, Entity entity) {
    /** Past this many columns the types are stated: inferring them is slow, and fails beside a wide row's setters. */
    private static final int MOST_INFERRED = 20;

    private static final String VALIDATE_RESULT_DOC =
            "@return each rule's result, and the verdict\n@throws $T if the rules could not be run at all\n";

    static List<Column> params(Entity entity) {
        return entity.publish() == null ? List.of() : entity.publish().params();
    }

    TypeSpec type() {
        EntityNames names = shared.sqlNames().of(entity);
        ClassName row = shared.type(entity, JavaNames::row);
        TypeSpec.Builder type = TypeSpec.classBuilder(shared.names(entity).staging())
                .addJavadoc(
                        "Stages$L datasets of $L.\n",
                        entity.publish() == null ? " and validates" : ", validates and publishes",
                        JavaText.doc(entity.plural()))
                .addModifiers(Modifier.PUBLIC, Modifier.FINAL)
                .superclass(ParameterizedTypeName.get(shared.type("Staging"), row));
        if (entity.publish() != null) {
            type.addField(FieldSpec.builder(String.class, "SUBJECT", Modifier.PUBLIC, Modifier.STATIC, Modifier.FINAL)
                    .addJavadoc("The subject that asks for a publish.\n")
                    .initializer("$S", names.subject())
                    .build());
        }
        type.addField(columns("COLUMNS", row, Member.staged(entity), true));
        if (!params(entity).isEmpty()) {
            type.addField(columns("PARAMS", shared.type(entity, JavaNames::params), Member.params(entity), false));
        }
        type.addMethod(MethodSpec.constructorBuilder()
                .addJavadoc(
                        "Works on a connection, and within its transaction.\n\n@param connection stays the caller's to commit and to close\n")
                .addModifiers(Modifier.PUBLIC)
                .addParameter(Connection.class, "connection")
                .addStatement("super(connection, $S, $S, COLUMNS)", names.artefactType(), names.artefactTable())
                .build());
        type.addMethod(validate(names));
        if (entity.publish() != null) {
            type.addMethod(buildValidateWithMode(names)).addMethod(publish(names));
        }
        return type.build();
    }

    private FieldSpec columns(String name, ClassName owner, List<Member> members, boolean staged) {
        ClassName described = shared.type("StagedColumn");
        TypeName column = ParameterizedTypeName.get(described, owner);
        boolean inferred = members.size() <= MOST_INFERRED;
        CodeBlock items = members.stream()
                .map(member -> CodeBlock.of(
                        "$T.$Lof($S, $T::$L)$L",
                        described,
                        inferred ? "" : CodeBlock.of("<$T>", owner),
                        staged ? member.column().sql() : member.column().name(),
                        owner,
                        member.name(),
                        traits(member, staged)))
                .collect(CodeBlock.joining(",\n"));
        return FieldSpec.builder(
                        ParameterizedTypeName.get(ClassName.get(List.class), column),
                        name,
                        Modifier.PRIVATE,
                        Modifier.STATIC,
                        Modifier.FINAL)
                .initializer("$T.$Lof(\n$>$>$L$<$<)", List.class, inferred ? "" : CodeBlock.of("<$T>", column), items)
                .build();
    }

    private CodeBlock traits(Member member, boolean staged) {
        Column column = member.column();
        SqlType type = column.type();
        CodeBlock.Builder code = CodeBlock.builder();
        if (!staged) {
            return code.add(type.family() == SqlType.Family.JSON ? ".json()" : "")
                    .build();
        }
        if (type.name().equals("numeric") && !type.modifiers().isEmpty()) {
            code.add(
                    ".scale($L)",
                    type.modifiers().size() == 1 ? 0 : type.modifiers().get(1));
        }
        // A time's default may lack its offset, which the table's own default has.
        String literal = type.family() == SqlType.Family.TIMESTAMPTZ ? null : column.defaultValue();
        if (member.defaults()) {
            code.add(
                    literal == null || literal.length() > 1000
                            ? CodeBlock.of(".orDefault()")
                            : CodeBlock.of(".orElse($S)", literal));
        }
        int keyPlace = entity.staging().order().indexOf(column.name());
        if (keyPlace >= 0) {
            code.add(".key($L)", keyPlace);
        }
        return code.build();
    }

    private MethodSpec validate(EntityNames names) {
        MethodSpec.Builder method = method(
                "validate", "Runs the rules on a dataset's staged rows, and records the results.", "ValidationResult");
        return withParams(method)
                .addJavadoc(VALIDATE_RESULT_DOC, SQLException.class)
                .addStatement(
                        "return runValidate($S, dataset, $L, $T.UPSERT, $L)",
                        names.validateFunction(),
                        tenant(),
                        shared.type("PublishMode"),
                        paramsValue())
                .build();
    }

    private MethodSpec buildValidateWithMode(EntityNames names) {
        MethodSpec.Builder method = method(
                "validate", "Validates a dataset as a publish with the same arguments would.", "ValidationResult");
        return addPublishCall(method, "runValidate", names.validateFunction())
                .addJavadoc(VALIDATE_RESULT_DOC, SQLException.class)
                .build();
    }

    private MethodSpec publish(EntityNames names) {
        MethodSpec.Builder method =
                method("publish", "Validates a dataset and publishes it, whole or not at all.", "PublishResult");
        return addPublishCall(method, "runPublish", names.publishFunction())
                .addJavadoc(
                        "@return the counts\n@throws $T if nothing was published; its state is SC001 if the rows failed validation\n",
                        SQLException.class)
                .build();
    }

    /** Adds the mode, the parameters and the options, and passes them to {@code runner}, a method of {@code Staging}. */
    private MethodSpec.Builder addPublishCall(MethodSpec.Builder method, String runner, SqlName function) {
        method.addJavadoc("@param mode what happens to the rows that are live already\n")
                .addParameter(shared.type("PublishMode"), "mode");
        return withParams(method)
                .addJavadoc("@param options any departures from the usual\n")
                .addParameter(ArrayTypeName.of(shared.type("PublishOption")), "options")
                .varargs()
                .addStatement(
                        "return $L($S, dataset, $L, mode, $L, options)", runner, function, tenant(), paramsValue());
    }

    private MethodSpec.Builder method(String name, String doc, String result) {
        MethodSpec.Builder method = MethodSpec.methodBuilder(name)
                .addJavadoc("$L\n\n@param dataset a dataset id, or a load id for exactly that load's rows\n", doc)
                .addModifiers(Modifier.PUBLIC)
                .returns(shared.type(result))
                .addParameter(UUID.class, "dataset")
                .addException(SQLException.class);
        return takesTenant()
                ? method.addJavadoc("@param tenant the target tenant\n").addParameter(UUID.class, "tenant")
                : method;
    }

    private MethodSpec.Builder withParams(MethodSpec.Builder method) {
        return params(entity).isEmpty()
                ? method
                : method.addJavadoc("@param params the model's parameters\n")
                        .addParameter(shared.type(entity, JavaNames::params), "params");
    }

    private boolean takesTenant() {
        return new Stored(shared.sqlNames().of(entity)).tenant()
                && (entity.publish() == null || !entity.publish().systemOnly());
    }

    private String tenant() {
        return takesTenant() ? "tenant" : "SYSTEM_TENANT";
    }

    private CodeBlock paramsValue() {
        return params(entity).isEmpty() ? CodeBlock.of("$T.of()", Map.class) : CodeBlock.of("json(PARAMS, params)");
    }
}
