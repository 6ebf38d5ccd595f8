package dev.stagecraft.javagen;

import com.palantir.javapoet.JavaFile;
import com.palantir.javapoet.TypeSpec;
import dev.stagecraft.model.Entity;
import dev.stagecraft.naming.JavaNames;
import dev.stagecraft.output.GeneratedFile;
import dev.stagecraft.output.Header;
import dev.stagecraft.output.Packer;
import dev.stagecraft.plan.Plan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Every Java file of a model, by its path in the build folder. */
public final class JavaSources {
    public static final String MAIN = "generated-sources/stagecraft";
    public static final String TEST = "generated-test-sources/stagecraft";

    private final Plan plan;
    private final Shared shared;
    private final Packer packer = new Packer();

    private JavaSources(Plan plan, Shared shared) {
        this.plan = plan;
        this.shared = shared;
    }

    /** None unless the settings name a {@code java_package}. */
    public static List<GeneratedFile> of(Plan plan) {
        String basePackage = plan.model().settings().javaPackage();
        return basePackage == null || plan.model().staged().isEmpty()
                ? List.of()
                : new JavaSources(plan, new Shared(basePackage, plan.names())).files();
    }

    private List<GeneratedFile> files() {
        List<Entity> staged = plan.model().staged();
        Map<String, List<Entity>> published = staged.stream()
                .filter(entity -> entity.publish() != null)
                .collect(Collectors.groupingBy(
                        entity -> entity.id().component(), LinkedHashMap::new, Collectors.toList()));
        List<GeneratedFile> files = new ArrayList<>();
        Shared.MAIN.forEach(name -> files.add(shared(MAIN, name, "java_shared")));
        if (!published.isEmpty()) {
            Shared.TEST.forEach(name -> files.add(shared(TEST, name, "java_test")));
        }
        published.values().forEach(entities -> files.add(handler(entities)));
        files.addAll(staged.parallelStream()
                .flatMap(entity -> files(entity).stream())
                .toList());
        files.sort(Comparator.comparing(GeneratedFile::path));
        return List.copyOf(files);
    }

    private List<GeneratedFile> files(Entity entity) {
        JavaNames names = shared.names(entity);
        List<GeneratedFile> files = new ArrayList<>();
        String about = "A staged row of " + entity.id().name() + "."
                + (entity.description() == null ? "" : " " + entity.description());
        files.add(file(MAIN, "java_row", entity, ValueClass.of(names.row(), about, Member.staged(entity))));
        if (!StagingClass.params(entity).isEmpty()) {
            String purpose = "The parameters for validating and publishing " + entity.plural() + ".";
            files.add(file(MAIN, "java_row", entity, ValueClass.of(names.params(), purpose, Member.params(entity))));
        }
        files.add(file(MAIN, "java_staging", entity, new StagingClass(shared, entity).type()));
        if (entity.publish() != null) {
            files.add(file(TEST, "java_test", entity, ScenarioClass.of(shared, entity, plan.scenario(entity))));
        }
        return files;
    }

    private GeneratedFile handler(List<Entity> entities) {
        Entity first = entities.get(0);
        TypeSpec type = HandlerClass.of(shared, entities);
        String path = path(MAIN, shared.names(first).componentPackage(), type.name());
        String text = text(Header.SHARED, path, source(first, type));
        return new GeneratedFile(path, "java_handler", first.id().component(), null, text);
    }

    private GeneratedFile shared(String root, String name, String archetype) {
        String path = path(root, shared.basePackage(), name);
        return new GeneratedFile(path, archetype, null, null, text(Header.SHARED, path, shared.source(name)));
    }

    private GeneratedFile file(String root, String archetype, Entity entity, TypeSpec type) {
        String path = path(root, shared.names(entity).componentPackage(), type.name());
        String text = text(entity.position().source().name(), path, source(entity, type));
        return packer.pack(new GeneratedFile(
                path, archetype, entity.id().component(), entity.id().name(), text));
    }

    private static String path(String root, String javaPackage, String type) {
        return root + "/" + javaPackage.replace('.', '/') + "/" + type + ".java";
    }

    /** A type in the package of an entity's component. */
    private String source(Entity entity, TypeSpec type) {
        return JavaFile.builder(shared.names(entity).componentPackage(), type)
                .indent("    ")
                .skipJavaLangImports(true)
                .build()
                .toString();
    }

    private static String text(String model, String path, String source) {
        return JavaText.ascii(Header.comment(model, path) + source);
    }
}
