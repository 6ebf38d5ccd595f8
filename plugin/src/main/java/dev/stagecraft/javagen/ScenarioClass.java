package dev.stagecraft.javagen;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeSpec;
import dev.stagecraft.model.Entity;
import dev.stagecraft.naming.JavaNames;
import dev.stagecraft.plan.scenario.Scenario;
import java.util.List;

/** An entity's scenario as a JUnit 5 test, which publishes through the component's handler. */
final class ScenarioClass {
    private static final String JUNIT = "org.junit.jupiter.api";

    private ScenarioClass() {}

    static TypeSpec of(Shared shared, Entity entity, Scenario scenario) {
        return TypeSpec.classBuilder(shared.names(entity).test())
                .addJavadoc("Publishes sample $L in every mode, and rolls back.\n", JavaText.doc(entity.plural()))
                .superclass(shared.type("PublishScenario"))
                .addMethod(MethodSpec.constructorBuilder()
                        .addCode(
                                "super(new $T(), $T.SUBJECT, $>$>$L$<$<);\n",
                                shared.type(entity, JavaNames::handler),
                                shared.type(entity, JavaNames::staging),
                                JavaText.blocks(scenario.fixture()))
                        .build())
                .addMethod(MethodSpec.methodBuilder("steps")
                        .addAnnotation(ClassName.get(JUNIT, "TestFactory"))
                        .returns(ParameterizedTypeName.get(
                                ClassName.get(List.class), ClassName.get(JUNIT, "DynamicTest")))
                        .addCode(
                                "return $T.of(\n$>$>$L$<$<);\n",
                                List.class,
                                scenario.steps().stream()
                                        .map(ScenarioClass::step)
                                        .collect(CodeBlock.joining(",\n")))
                        .build())
                .build();
    }

    private static CodeBlock step(Scenario.Step step) {
        CodeBlock.Builder code = CodeBlock.builder();
        if (step instanceof Scenario.Counts counts) {
            code.add(
                    "$L($S, $L, $S",
                    counts.exact() ? "counts" : "countsLike",
                    step.description(),
                    call(counts.call()),
                    counts.counts());
        } else if (step instanceof Scenario.Refused refused) {
            code.add("refused($S, $L, $S", step.description(), call(refused.call()), refused.message());
        } else if (step instanceof Scenario.Equal equal) {
            code.add("same($S, $S, $S", step.description(), equal.actual(), equal.expected());
        }
        step.needs().forEach(need -> code.add(", $S", need));
        return code.add(")").build();
    }

    private static CodeBlock call(Scenario.Call call) {
        CodeBlock.Builder code = CodeBlock.builder().add("call($S", call.mode());
        call.rows().forEach(row -> code.add(", $L", row));
        code.add(")")
                .add(call.tenant() == 1 ? "" : ".forOtherTenant()")
                .add(call.dataset() == 1 ? "" : ".fromOtherDataset()");
        return (call.options().equals("{}") ? code : code.add(".with($S)", call.options())).build();
    }
}
