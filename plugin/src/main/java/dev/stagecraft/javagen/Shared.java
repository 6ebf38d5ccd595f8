package dev.stagecraft.javagen;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import dev.stagecraft.model.Entity;
import dev.stagecraft.naming.JavaNames;
import dev.stagecraft.naming.Names;
import dev.stagecraft.output.Resource;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The classes that every entity's Java stands on. They go into the base package. */
record Shared(String basePackage, Names sqlNames) {
    static final List<String> MAIN = List.of(
            "CopyWriter",
            "PostgresText",
            "PublishHandler",
            "PublishMode",
            "PublishOption",
            "PublishResult",
            "StagedColumn",
            "StagedLoads",
            "Staging",
            "Transactions",
            "ValidationResult");
    static final List<String> TEST = List.of("PublishScenario", "ScenarioDatabase");

    private static final Pattern REGISTRY_NAME = Pattern.compile("\"dq_(\\w+_(?:fn|vw|tbl))\"");

    ClassName type(String name) {
        return ClassName.get(basePackage, name);
    }

    JavaNames names(Entity entity) {
        return new JavaNames(basePackage, entity.id());
    }

    /** A class in the package of an entity's component. */
    ClassName type(Entity entity, Function<JavaNames, String> name) {
        return ClassName.get(names(entity).componentPackage(), name.apply(names(entity)));
    }

    String source(String name) {
        String text = Resource.text("javagen/" + name + ".java.txt")
                .replace("{system tenant}", sqlNames.settings().systemTenant().toString());
        return "package " + basePackage + ";\n\n"
                + REGISTRY_NAME
                        .matcher(text)
                        .replaceAll(found -> Matcher.quoteReplacement(
                                CodeBlock.of("$S", sqlNames.dq(found.group(1))).toString()));
    }
}
