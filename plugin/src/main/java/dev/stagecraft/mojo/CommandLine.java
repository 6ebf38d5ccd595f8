package dev.stagecraft.mojo;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.diagnostic.Spelling;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.io.xpp3.MavenXpp3Writer;
import org.apache.maven.project.MavenProject;

/**
 * The {@code -D} options and the goals of a build. Maven passes over an option that nothing reads, so a slip would
 * turn a dry run into a publish, or send rows to another tenant or database.
 *
 * @param goal the goal that is about to run
 * @param buildGoals all Stagecraft goals of the build
 */
record CommandLine(MavenSession session, PlannedGoal goal, List<PlannedGoal> buildGoals) {
    private static final String PREFIX = "stagecraft.";

    /** The parameters whose default is another act than the one that was meant. */
    private static final List<String> DECISIVE =
            List.of("url", "dataset", "bundle", "tenant", "load", "mode", "dryRun", "file", "params", "encoding");

    private static final List<String> WRITING = List.of("apply", "load", "publish", "migrate", "import");

    /** Refuses an option that was meant for this goal and that it would not get, or that no goal of the build takes. */
    void requireHeeded() throws IOException {
        Properties options = session.getUserProperties();
        List<String> known = getPluginGoals()
                .flatMap(other -> other.getParameterNames().stream())
                .distinct()
                .sorted()
                .toList();
        for (Properties properties : List.of(options, goal.project().getProperties())) {
            for (String name : properties.stringPropertyNames()) {
                Optional<String> hint =
                        name.startsWith(PREFIX) ? mistyped(name.substring(PREFIX.length()), known) : unprefixed(name);
                if (hint.isPresent() && !isReadByThePom(name)) {
                    throw new Refusal("Nothing reads the property " + name + ": " + hint.get());
                }
            }
        }
        for (String name : known) {
            String value = options.getProperty(PREFIX + name);
            if (value != null) {
                rejectUnusedOption(name, value);
            }
        }
    }

    /** A name that is far from every parameter may be the user's own, and stops only a goal that is typed or writes. */
    private Optional<String> mistyped(String name, List<String> known) {
        if (known.contains(name)) {
            return Optional.empty();
        }
        return Spelling.veryNear(name, known)
                .map(CommandLine::didYouMean)
                .or(() -> Optional.of("the parameters after " + PREFIX + " are " + String.join(", ", known))
                        .filter(hint -> (writes() || goal.isTyped()) && hasOption(PREFIX + name)));
    }

    /** A goal that is bound to a phase shares the command line with other goals and plugins. */
    private Optional<String> unprefixed(String option) {
        if (!goal.isTyped() || !hasOption(option)) {
            return Optional.empty();
        }
        return goal.getParameterNames().stream()
                .filter(name -> DECISIVE.contains(name)
                        && !hasOption(PREFIX + name)
                        && Spelling.veryNear(option, List.of(name, PREFIX + name))
                                .isPresent())
                .findFirst()
                .map(CommandLine::didYouMean);
    }

    private void rejectUnusedOption(String name, String value) throws IOException {
        List<PlannedGoal> candidates = Stream.concat(Stream.of(goal), buildGoals.stream())
                .filter(other -> other.getParameterNames().contains(name))
                .toList();
        boolean isDryRun = name.equals("dryRun") && Boolean.parseBoolean(value);
        if (isDryRun && writes() && candidates.isEmpty()) {
            throw new Refusal(
                    "Only publish has a dry run, so " + goal.descriptor().getGoal() + " was not run.");
        }
        boolean isMeantForThisGoal =
                candidates.contains(goal) && (isDryRun || (goal.isTyped() && DECISIVE.contains(name)));
        boolean isTaken = isMeantForThisGoal
                ? !goal.overridesOption(name, value)
                : candidates.stream().anyMatch(other -> !other.overridesOption(name, value))
                        || isReadByThePom(PREFIX + name)
                        || isInMavenConfig(PREFIX + name);
        if (isTaken) {
            return;
        } else if (!candidates.isEmpty()) {
            throw new Refusal("Maven prefers the POM's <" + name + "> to -D" + PREFIX + name
                    + ". To let the command line decide, set it among the POM's <properties> instead.");
        }
        throw new Refusal("No goal of this build takes -D" + PREFIX + name + ". Remove it, or run a goal that does: "
                + getPluginGoals()
                        .filter(other -> other.getParameterNames().contains(name))
                        .map(other -> other.descriptor().getGoal())
                        .sorted()
                        .collect(joining(", ", "", ".")));
    }

    private Stream<PlannedGoal> getPluginGoals() {
        return goal.descriptor().getPluginDescriptor().getMojos().stream()
                .map(descriptor -> new PlannedGoal(descriptor, goal.project(), PlannedGoal.COMMAND_LINE_ID));
    }

    /** Whether a POM interpolates the property, or activates a profile by it. */
    private boolean isReadByThePom(String property) throws IOException {
        StringWriter poms = new StringWriter();
        for (MavenProject module : session.getProjects()) {
            for (MavenProject pom = module; pom != null; pom = pom.getParent()) {
                new MavenXpp3Writer().write(poms, pom.getOriginalModel());
            }
        }
        return Stream.of("${%s}", "<name>%s</name>", "<name>!%s</name>")
                .anyMatch(use -> poms.toString().contains(use.formatted(property)));
    }

    /** An option in {@code .mvn/maven.config} applies to every build of the project, like a property of the POM. */
    private boolean isInMavenConfig(String property) throws IOException {
        Path file = Path.of(
                session.getSystemProperties().getProperty("maven.multiModuleProjectDirectory", ""),
                ".mvn/maven.config");
        return Files.isRegularFile(file) && Files.readString(file, ISO_8859_1).contains(property + "=");
    }

    private boolean hasOption(String name) {
        return session.getUserProperties().containsKey(name);
    }

    private boolean writes() {
        return WRITING.contains(goal.descriptor().getGoal());
    }

    private static String didYouMean(String parameter) {
        return "did you mean -D" + PREFIX + parameter + "?";
    }
}
