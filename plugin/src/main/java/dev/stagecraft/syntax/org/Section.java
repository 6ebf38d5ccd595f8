package dev.stagecraft.syntax.org;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.diagnostic.Position;
import dev.stagecraft.syntax.Node.Scalar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A heading and what stands under it, or the whole file. Keys of properties and of table rows are in lower case.
 *
 * @param paragraph the first paragraph of its prose, on one line
 */
record Section(
        Scalar title, Map<String, Scalar> properties, String paragraph, List<Table> tables, List<Section> children) {
    Optional<Scalar> property(String key) {
        return Optional.ofNullable(properties.get(key));
    }

    /** A property that it must have. */
    Optional<Scalar> required(String key, Diagnostics faults) {
        if (!properties.containsKey(key)) {
            faults.error(
                    title.position(),
                    "'" + title.text() + "' has no ':" + key + ":'",
                    "add it between ':PROPERTIES:' and ':END:' under the heading");
        }
        return property(key);
    }

    /** The child with this title, in any letter case. Several count as one, so that nothing under the second is lost. */
    Optional<Section> child(String name) {
        List<Section> all = children.stream()
                .filter(child -> child.title.text().equalsIgnoreCase(name))
                .toList();
        if (all.size() < 2) {
            return all.stream().findFirst();
        }
        Map<String, Scalar> merged = new HashMap<>();
        all.forEach(each -> each.properties.forEach(merged::putIfAbsent));
        return Optional.of(new Section(
                all.get(0).title,
                merged,
                all.get(0).paragraph,
                all.stream().flatMap(each -> each.tables.stream()).toList(),
                all.stream().flatMap(each -> each.children.stream()).toList()));
    }

    /** The headings under a child; none if there is no such child. */
    List<Section> under(String name) {
        return child(name).map(Section::children).orElse(List.of());
    }

    /** The rows of all its tables. */
    Stream<Map<String, Scalar>> rows() {
        return tables.stream().flatMap(table -> table.rows().stream());
    }

    /** A table. Its rows leave out their empty cells. */
    record Table(List<String> header, List<Map<String, Scalar>> rows, Position position) {}
}
