package dev.stagecraft.mojo;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.diagnostic.Refusal;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.maven.execution.MavenSession;
import org.codehaus.plexus.component.configurator.expression.ExpressionEvaluationException;
import org.codehaus.plexus.component.configurator.expression.ExpressionEvaluator;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/**
 * Finds the parameters that are configured, but empty or an unset {@code ${property}}. Maven gives them their defaults,
 * such as the system tenant, the embedded database or a real publish.
 */
record UnsetParameters(MavenSession session, PlannedGoal goal, ExpressionEvaluator evaluator) {
    /** The parameters whose default does no harm where another value was meant. */
    private static final Set<String> EXEMPT = Set.of(
            "skip", "skipTests", "allowDataLoss", "password", "pgtap", "name", "rule", "search", "archetype", "entity");

    /** A dollar sign is escaped by a second one. */
    private static final Pattern EXPRESSION = Pattern.compile("(?<!\\$)\\$\\{[^}]+}");

    void rejectAny() {
        for (String name : goal.getParameterNames()) {
            if (EXEMPT.contains(name)) {
                continue;
            }
            String property = "stagecraft." + name;
            Optional<Xpp3Dom> element = goal.findConfiguration(name)
                    .filter(configured -> !("${" + property + "}").equals(configured.getValue()));
            if (element.isPresent()) {
                getValues(element.get()).forEach(value -> rejectUnset("The POM's <" + name + ">", name, value));
            } else {
                findProperty(property).ifPresent(value -> rejectUnset(property, name, value));
            }
        }
    }

    private static Stream<String> getValues(Xpp3Dom element) {
        return element.getChildCount() == 0
                ? Stream.of(requireNonNullElse(element.getValue(), ""))
                : Stream.of(element.getChildren()).flatMap(UnsetParameters::getValues);
    }

    private Optional<String> findProperty(String name) {
        return Stream.of(
                        session.getUserProperties(),
                        session.getSystemProperties(),
                        goal.project().getProperties())
                .map(properties -> properties.getProperty(name))
                .filter(Objects::nonNull)
                .findFirst();
    }

    private void rejectUnset(String subject, String name, String value) {
        // No parameters and no filter are values too.
        if (value.isBlank() && !name.equals("params") && !name.equals("component")) {
            throw new Refusal(subject + " is empty. Give it a value, or leave it out.");
        }
        for (Matcher expression = EXPRESSION.matcher(value); expression.find(); ) {
            if (!isSet(expression.group())) {
                throw new Refusal(subject + " refers to " + expression.group()
                        + ", which is not set. Set it, or leave the parameter out.");
            }
        }
    }

    private boolean isSet(String expression) {
        try {
            Object value = evaluator.evaluate(expression);
            return value != null && !EXPRESSION.matcher(value.toString()).find();
        } catch (ExpressionEvaluationException e) {
            return false;
        }
    }
}
