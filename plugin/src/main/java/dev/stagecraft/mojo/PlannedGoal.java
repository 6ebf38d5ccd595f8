package dev.stagecraft.mojo;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.DefaultLifecycles;
import org.apache.maven.lifecycle.Lifecycle;
import org.apache.maven.model.ConfigurationContainer;
import org.apache.maven.model.Plugin;
import org.apache.maven.plugin.descriptor.MojoDescriptor;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** One execution of a Stagecraft goal in one module of a build. */
record PlannedGoal(MojoDescriptor descriptor, MavenProject project, String executionId) {
    static final String COMMAND_LINE_ID = "default-cli";

    /** The goals that the command line names, and those that its phases reach, in every module. */
    static List<PlannedGoal> findAll(MavenSession session, PluginDescriptor plugin, DefaultLifecycles lifecycles) {
        List<String> tasks = session.getGoals().isEmpty()
                ? List.of(requireNonNullElse(session.getTopLevelProject().getDefaultGoal(), "")
                        .split("\\s+"))
                : session.getGoals();
        Predicate<String> isReached = phase -> tasks.stream().anyMatch(task -> reachesPhase(task, phase, lifecycles));
        return session.getProjects().stream()
                .flatMap(project -> Stream.concat(
                        tasks.stream().flatMap(task -> parseTask(task, plugin, project)),
                        findBound(plugin, project, isReached)))
                .toList();
    }

    /** Maven 4 does not list aliases such as {@code generate-sources}, so all of an alias's lifecycle counts as reached. */
    private static boolean reachesPhase(String task, String phase, DefaultLifecycles lifecycles) {
        Lifecycle lifecycle = lifecycles.get(task);
        Lifecycle lifecycleOfPhase = lifecycles.get(phase);
        if (lifecycle == null || lifecycleOfPhase == null || !lifecycle.getId().equals(lifecycleOfPhase.getId())) {
            return false;
        }
        int taskIndex = lifecycle.getPhases().indexOf(task);
        return taskIndex < 0 || lifecycle.getPhases().indexOf(phase) <= taskIndex;
    }

    /** Parses {@code prefix:goal} or {@code group:artifact[:version]:goal}, each with an optional {@code @id}. */
    private static Stream<PlannedGoal> parseTask(String task, PluginDescriptor plugin, MavenProject project) {
        String[] goalAndId = task.substring(task.lastIndexOf(':') + 1).split("@", 2);
        String executionId = goalAndId.length == 2 ? goalAndId[1] : COMMAND_LINE_ID;
        return Stream.ofNullable(plugin.getMojo(goalAndId[0]))
                .filter(_ -> task.startsWith(plugin.getGoalPrefix() + ":")
                        || task.startsWith(plugin.getPluginLookupKey() + ":"))
                .map(goal -> new PlannedGoal(goal, project, executionId));
    }

    private static Stream<PlannedGoal> findBound(
            PluginDescriptor plugin, MavenProject project, Predicate<String> isReached) {
        return Stream.ofNullable(project.getPlugin(plugin.getPluginLookupKey()))
                .flatMap(declaration -> declaration.getExecutions().stream())
                .flatMap(execution -> execution.getGoals().stream()
                        .flatMap(name -> Stream.ofNullable(plugin.getMojo(name)))
                        .filter(goal -> {
                            String phase = execution.getPhase() == null ? goal.getPhase() : execution.getPhase();
                            // In Maven 4, a priority may follow the phase, as in after:compile[100].
                            return phase != null && isReached.test(phase.replaceFirst("\\[.*", ""));
                        })
                        .map(goal -> new PlannedGoal(goal, project, execution.getId())));
    }

    /** The names of the parameters that a user can set. */
    List<String> getParameterNames() {
        return descriptor.getParameters().stream()
                .filter(parameter -> parameter.isEditable())
                .map(parameter -> parameter.getName())
                .toList();
    }

    /** The parameter's element in the POM's {@code <configuration>}, before Maven merges the defaults into it. */
    Optional<Xpp3Dom> findConfiguration(String parameter) {
        String key = descriptor.getPluginDescriptor().getPluginLookupKey();
        Optional<Plugin> plugin = Optional.ofNullable(project.getPlugin(key))
                .or(() -> Optional.ofNullable(project.getPluginManagement())
                        .map(management -> management.getPluginsAsMap().get(key)));
        return plugin.stream()
                .<ConfigurationContainer>flatMap(declaration -> Stream.concat(
                        Stream.ofNullable(declaration.getExecutionsAsMap().get(executionId)), Stream.of(declaration)))
                .flatMap(container -> Stream.ofNullable((Xpp3Dom) container.getConfiguration()))
                .flatMap(configuration -> Stream.ofNullable(configuration.getChild(parameter)))
                .findFirst();
    }

    /** Whether the POM gives the parameter another value than {@code option}. Maven prefers the POM's. */
    boolean overridesOption(String parameter, String option) {
        return findConfiguration(parameter)
                .filter(element -> element.getChildCount() > 0 || !option.equals(element.getValue()))
                .isPresent();
    }

    boolean isTyped() {
        return executionId.equals(COMMAND_LINE_ID);
    }
}
