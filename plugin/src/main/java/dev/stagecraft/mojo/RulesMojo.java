package dev.stagecraft.mojo;

import dev.stagecraft.report.rules.Gallery;
import dev.stagecraft.resolve.Resolver;
import dev.stagecraft.resolve.rules.Template;
import java.nio.file.Files;
import java.util.List;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Prints every type of rule and every template of the project, each with an example. */
@Mojo(name = "rules", requiresProject = false, threadSafe = true)
public final class RulesMojo extends StagecraftMojo {
    /** Shows only the entries that hold all of these words. */
    @Parameter(property = "stagecraft.search")
    private String search = "";

    @Override
    void run() {
        List<Template> templates = Files.isDirectory(models()) ? Resolver.templates(models()) : List.of();
        List<Gallery.Entry> entries = Gallery.search(search, templates);
        if (entries.isEmpty()) {
            getLog().info("No rule type or template holds '" + search + "'. Without stagecraft.search, all are shown.");
        }
        entries.forEach(entry -> entry.lines().forEach(getLog()::info));
    }
}
