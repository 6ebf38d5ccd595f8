package dev.stagecraft.mojo;

import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.diagnostic.Spelling;
import dev.stagecraft.generate.Pipeline;
import dev.stagecraft.model.Entity;
import dev.stagecraft.naming.Names;
import dev.stagecraft.output.Writing;
import dev.stagecraft.report.Table;
import dev.stagecraft.report.rules.SuiteExport;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** Writes each entity's rules as a Great Expectations suite, and names the rules that a suite cannot express. */
@Mojo(name = "export", threadSafe = true)
public final class ExportMojo extends StagecraftMojo {
    /** The entity, alone or as {@code component.entity}. By default, every entity that has rules. */
    @Parameter(property = "stagecraft.entity")
    private @Nullable String entity;

    @Override
    void run() {
        List<Entity> withRules = Pipeline.model(models()).staged().stream()
                .filter(staged -> !staged.rules().isEmpty())
                .toList();
        List<Entity> chosen = withRules.stream()
                .filter(staged -> entity == null
                        || entity.equals(staged.id().name())
                        || entity.equals(staged.id().toString()))
                .toList();
        if (chosen.isEmpty()) {
            List<String> names =
                    withRules.stream().map(staged -> staged.id().name()).toList();
            throw new Refusal(
                    entity == null
                            ? "No entity has rules to export."
                            : "No entity '" + entity + "' has rules: " + Spelling.hint(entity, names));
        }
        Path folder = scratch().resolve("suites");
        for (Entity staged : chosen) {
            SuiteExport suite = SuiteExport.of(staged);
            String name = Names.fileName(staged.plural()) + ".json";
            Writing.write(folder, Map.of(name, suite.json()), scratch());
            getLog().info("Wrote " + Table.count(suite.expectations(), "expectation") + " to " + folder.resolve(name));
            suite.losses().forEach(getLog()::warn);
        }
    }
}
