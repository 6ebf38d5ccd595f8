package dev.stagecraft.report.rules;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.output.Resource;
import dev.stagecraft.resolve.rules.Template;
import dev.stagecraft.syntax.Node;
import dev.stagecraft.syntax.YamlText;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** Every type of rule and every template of a project, each with an example. */
public final class Gallery {
    /**
     * One type or template.
     *
     * @param nulls how it treats nulls; empty for a template
     * @param example one entry of an entity's {@code rules}
     */
    public record Entry(String name, String summary, String nulls, String example) {
        public List<String> lines() {
            return List.of(name, "    " + (summary + " " + nulls).strip(), "    " + example, "");
        }
    }

    private Gallery() {}

    /** The entries that hold every word of a search, in any letter case. */
    public static List<Entry> search(String words, List<Template> templates) {
        List<String> wanted = List.of(words.toLowerCase(Locale.ROOT).split("[\\s,]+"));
        return Stream.concat(types(), templates.stream().map(Gallery::of))
                .filter(entry ->
                        wanted.stream().allMatch(String.join(" ", entry.lines()).toLowerCase(Locale.ROOT)::contains))
                .toList();
    }

    private static Entry of(Template template) {
        String types = template.rules().values().stream()
                .flatMap(rule -> rule.node() instanceof Node.Mapping map ? map.get("type").stream() : Stream.empty())
                .flatMap(type -> type instanceof Node.Scalar scalar ? Stream.of(scalar.text()) : Stream.empty())
                .collect(joining(", "));
        String summary = Objects.requireNonNullElse(template.description(), "Rules of type " + types + ".");
        String name = YamlText.scalar(template.name());
        return new Entry(
                template.name() + " (template, " + template.position() + ")",
                summary.strip().replaceAll("\\s+", " "),
                "",
                name + ": {template: " + name + (template.takesColumn() ? ", columns: [a_column]}" : "}"));
    }

    /** The file has four lines for each type, and a blank one between them. */
    private static Stream<Entry> types() {
        return Stream.of(Resource.text("report/rule-types.txt").split("\n\n"))
                .map(entry -> entry.lines().toList())
                .map(lines -> new Entry(lines.get(0), lines.get(1), lines.get(2), lines.get(3)));
    }
}
