package dev.stagecraft.mojo;

import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.generate.Pipeline;
import dev.stagecraft.model.Bundle;
import dev.stagecraft.model.Dataset;
import dev.stagecraft.model.Model;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.MavenProject;

/**
 * The modules of a build. A goal visits each, and they may share a database, so only the module that declares a dataset
 * or a bundle may act on it.
 *
 * @param models this module's models; the others are taken to keep theirs in the same place
 */
record Reactor(MavenSession session, MavenProject project, Path models) {
    /** Whether the dataset or bundle that the command line names is another module's. */
    boolean leavesToAnother(String code) {
        Path within = project.getBasedir().toPath().relativize(models);
        List<Path> others = session.getProjects().stream()
                .filter(module -> !module.equals(project))
                .map(module -> module.getBasedir().toPath().resolve(within))
                .filter(Files::isDirectory)
                .toList();
        if (others.isEmpty() || declares(models, code)) {
            return false;
        }
        if (others.stream().noneMatch(folder -> declares(folder, code))) {
            throw new Refusal("No module's models declare '" + code
                    + "'. Mend the name or, if only the database knows it, choose one module with -pl.");
        }
        return true;
    }

    private static boolean declares(Path folder, String code) {
        Model model = Pipeline.model(folder);
        return Stream.concat(
                        model.datasets().stream().map(Dataset::code),
                        model.bundles().stream().map(Bundle::code))
                .anyMatch(code::equals);
    }
}
