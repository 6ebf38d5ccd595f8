package dev.stagecraft.mojo;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.generate.Generation;
import dev.stagecraft.output.Changes;
import dev.stagecraft.output.Filter;
import dev.stagecraft.output.OutputFolder;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.maven.plugins.annotations.Parameter;

/** What {@code generate} and {@code check} share: the filters, and comparing the SQL folder with the models. */
abstract class OutputMojo extends StagecraftMojo {
    /** Only the files of these entities, each named alone or as <code>component.entity</code>. */
    @Parameter(property = "stagecraft.entity")
    private List<String> entity;

    /** Only the files of these components. */
    @Parameter(property = "stagecraft.component")
    private List<String> component;

    /** Only the files that these archetypes yield. */
    @Parameter(property = "stagecraft.archetype")
    private List<String> archetype;

    final Filter filter() {
        return new Filter(names(entity), names(component), names(archetype));
    }

    final Changes compareSql(Generation generation) {
        if (!filter().equals(Filter.ALL)) {
            filter().requireMatchIn(Stream.concat(generation.sql().stream(), generation.java().stream())
                    .toList());
        }
        return new OutputFolder(sql()).compare(generation.sql(), filter());
    }

    /** Keeps what {@code generate} mended for {@code check}, which could no longer see it. */
    @SuppressWarnings("unchecked") // Maven's plugin context is a raw map.
    final void rememberMended(String drift) {
        getPluginContext().put(sql(), drift);
    }

    final Optional<String> mendedEarlier() {
        return Optional.ofNullable((String) getPluginContext().get(sql()));
    }

    /**
     * The command that generates, with this build's folders and the named filters.
     * A bound goal is run through its phase, which keeps the execution's own configuration.
     */
    final String mendingCommand(String... filters) {
        String task = Stream.ofNullable(project.getPlugin("dev.stagecraft:stagecraft-maven-plugin"))
                .flatMap(plugin -> plugin.getExecutions().stream())
                .filter(execution -> execution.getGoals().contains("generate"))
                .map(execution -> Objects.requireNonNullElse(execution.getPhase(), "generate-sources"))
                .findFirst()
                .orElse("stagecraft:generate");
        return Stream.concat(Stream.of("models", "sql", "templates"), Stream.of(filters))
                .map(name -> "stagecraft." + name)
                .filter(session.getUserProperties()::containsKey)
                .map(name -> "-D" + name + "=" + session.getUserProperties().getProperty(name))
                .map(option -> option.contains(" ") ? " \"" + option + "\"" : " " + option)
                .collect(joining("", "mvn " + task, ""));
    }

    private static List<String> names(List<String> given) {
        return given.stream()
                .filter(Objects::nonNull)
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .toList();
    }
}
