package dev.stagecraft.javagen;

import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeSpec;
import dev.stagecraft.model.Entity;
import java.util.List;
import javax.lang.model.element.Modifier;

/** A component's publish handler, which is no more than its allow-list. */
final class HandlerClass {
    private HandlerClass() {}

    static TypeSpec of(Shared shared, List<Entity> entities) {
        Entity first = entities.get(0);
        CodeBlock allowed = entities.stream()
                .map(shared.sqlNames()::of)
                .map(names -> CodeBlock.of("new Route($S, $S)", names.subject(), names.publishFunction()))
                .collect(CodeBlock.joining(",\n"));
        return TypeSpec.classBuilder(shared.names(first).handler())
                .addJavadoc(
                        "Answers requests to publish the entities of $L, and refuses all others.\n",
                        JavaText.doc(first.id().component()))
                .addModifiers(Modifier.PUBLIC, Modifier.FINAL)
                .superclass(shared.type("PublishHandler"))
                .addMethod(MethodSpec.constructorBuilder()
                        .addJavadoc("One handler can serve any number of threads.\n")
                        .addModifiers(Modifier.PUBLIC)
                        .addCode("super(\n$>$>$L$<$<);\n", allowed)
                        .build())
                .build();
    }
}
