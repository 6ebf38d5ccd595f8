package dev.stagecraft.naming;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.stagecraft.output.Resource;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The built-in templates of the registry, and the names that they can create under any settings. */
public final class RegistryTemplates {
    /** The templates {@code registry_<part>.ftl}, in the order in which their files run. */
    public static final List<String> PARTS = List.of("""
            schema migration replacement install upgrade datasets entities loads staging casts roles results arguments runs
            rule_functions rule_runner kept_rows dependencies absent_columns tiers validator stores user_triggers views guards
            locks refusals steps publisher existing periods cascades bundles""".split("\\s+"));

    /** The source text of all parts. */
    public static final String TEXT = PARTS.stream()
            .map(part -> Resource.text("archetypes/registry/registry_" + part + ".ftl"))
            .collect(joining());

    /** The object names that the parts mention, without the product's prefix. */
    static final Set<String> NAMES = Pattern.compile("\\$\\{dq}(\\w+)")
            .matcher(TEXT + Resource.text("archetypes/macros/install.ftl"))
            .results()
            .map(match -> "dq_" + match.group(1))
            .collect(toUnmodifiableSet());

    private RegistryTemplates() {}
}
