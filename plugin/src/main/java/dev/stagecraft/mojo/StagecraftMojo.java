package dev.stagecraft.mojo;

import dev.stagecraft.database.ServerError;
import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.generate.Generation;
import dev.stagecraft.generate.Pipeline;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.DefaultLifecycles;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.PluginParameterExpressionEvaluator;
import org.apache.maven.plugin.descriptor.MojoDescriptor;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.jspecify.annotations.Nullable;

/** What all goals share: where the models are, skipping, and how a failure is reported. */
abstract class StagecraftMojo extends AbstractMojo {
    private static final String MODELS = "src/main/models";
    private static final String TEMPLATES = "src/main/templates";

    /** Skips every Stagecraft goal. */
    @Parameter(property = "stagecraft.skip", defaultValue = "false")
    private boolean skip;

    /** The folder of model files. */
    @Parameter(property = "stagecraft.models", defaultValue = MODELS)
    private File models;

    /** The folder of generated SQL. */
    @Parameter(property = "stagecraft.sql", defaultValue = "src/main/sql")
    private File sql;

    /** The folder of templates that override or add archetypes. The default folder need not exist. */
    @Parameter(property = "stagecraft.templates", defaultValue = TEMPLATES)
    private File templates;

    @Parameter(defaultValue = "${project}", readonly = true, required = true)
    MavenProject project;

    @Parameter(defaultValue = "${session}", readonly = true, required = true)
    MavenSession session;

    @Parameter(defaultValue = "${mojoExecution}", readonly = true, required = true)
    private MojoExecution execution;

    @Inject
    private DefaultLifecycles lifecycles;

    /** The goal's work. It throws a {@link Refusal} for whatever the user can mend. */
    abstract void run() throws IOException, SQLException;

    @Override
    public final void execute() throws MojoExecutionException, MojoFailureException {
        if (skip) {
            getLog().info("Skipped: stagecraft.skip is set");
        } else if (isBystander()) {
            getLog().info("Skipped: this module has no " + MODELS);
        } else {
            try {
                validateParameters();
                run();
            } catch (Refusal refusal) {
                throw new MojoFailureException(refusal.getMessage());
            } catch (SQLException e) {
                throw new MojoFailureException(new ServerError(e).toString());
            } catch (IOException e) {
                throw new MojoExecutionException(e.toString(), e);
            }
        }
    }

    private void validateParameters() throws IOException {
        MojoDescriptor descriptor = execution.getMojoDescriptor();
        PlannedGoal goal = new PlannedGoal(descriptor, project, execution.getExecutionId());
        new UnsetParameters(session, goal, new PluginParameterExpressionEvaluator(session, execution)).rejectAny();
        new CommandLine(session, goal, PlannedGoal.findAll(session, descriptor.getPluginDescriptor(), lifecycles))
                .requireHeeded();
    }

    /** Runs the pipeline on the module's models, and logs its warnings. */
    final Generation generation() {
        Generation generation = Pipeline.run(models(), templates());
        generation.warnings().forEach(warning -> getLog().warn(warning.toString()));
        return generation;
    }

    final Path models() {
        return models.toPath();
    }

    final Path sql() {
        return sql.toPath();
    }

    /** The user's templates; null if the module has none. */
    final @Nullable Path templates() {
        if (isAbsentDefault(templates, TEMPLATES)) {
            return null;
        }
        if (!templates.isDirectory()) {
            throw new Refusal(
                    "There is no templates folder at " + templates + ". Create it, or mend stagecraft.templates.");
        }
        return templates.toPath();
    }

    /** What generated files are made from. The plugin's own code counts too, because a snapshot changes under one version. */
    final List<Path> inputs() {
        Stream<Path> code = execution.getMojoDescriptor().getPluginDescriptor().getArtifacts().stream()
                .flatMap(artifact -> Stream.ofNullable(artifact.getFile()))
                .map(file -> file.toPath());
        return Stream.concat(Stream.of(models(), templates()).flatMap(Stream::ofNullable), code)
                .toList();
    }

    /** The module's build folder. */
    final Path target() {
        return Path.of(project.getBuild().getDirectory());
    }

    /** Stagecraft's own part of the build folder. */
    final Path scratch() {
        return target().resolve("stagecraft");
    }

    final String shown(Path path) {
        Path module = project.getBasedir().toPath();
        return (path.startsWith(module) ? module.relativize(path) : path).toString();
    }

    /** A goal typed at the root of a reactor visits every module, also those that do not use Stagecraft. */
    private boolean isBystander() {
        return session.getAllProjects().size() > 1 && isAbsentDefault(models, MODELS) && !sql.exists();
    }

    final boolean isAbsentDefault(File folder, String standard) {
        return !folder.exists() && folder.equals(new File(project.getBasedir(), standard));
    }
}
