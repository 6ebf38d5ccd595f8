package dev.stagecraft.syntax.org;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.syntax.Node.Scalar;
import dev.stagecraft.syntax.org.OrgColumn.Role;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads the columns of an org model.
 *
 * @param name the model's name, which is the place of what has no other
 */
record OrgColumns(Section root, Switches switches, Scalar name, Diagnostics faults) {
    /** Those that the model declares or implies: keys first. */
    List<OrgColumn> all(boolean junction) {
        List<OrgColumn> declared = new ArrayList<>();
        for (Optional<Section> side :
                junction ? List.of(side("Left"), side("Right")) : List.of(root.child("Primary key"))) {
            side.flatMap(key -> key.required("column", faults).flatMap(title -> column(key, title, Role.PRIMARY_KEY)))
                    .ifPresent(declared::add);
        }
        root.under("Natural keys")
                .forEach(key -> column(key, key.title(), Role.NATURAL_KEY).ifPresent(declared::add));
        root.child("Columns").map(this::under).ifPresent(declared::addAll);
        implied()
                .filter(column -> declared.stream()
                        .noneMatch(other -> other.is(column.name().text())))
                .forEach(declared::add);
        return distinct(declared.stream()).stream()
                .sorted(Comparator.comparing(OrgColumn::role))
                .toList();
    }

    /** The columns that are the children of a section, none twice. */
    List<OrgColumn> under(Section section) {
        return distinct(
                section.children().stream().flatMap(child -> column(child, child.title(), role(child)).stream()));
    }

    private Stream<OrgColumn> implied() {
        Stream.Builder<OrgColumn> implied = Stream.builder();
        switches.own("coding_scheme").ifPresent(scheme -> {
            String need = scheme.text().toLowerCase(Locale.ROOT);
            List<String> needs = List.of("required", "nullable", "none");
            if (!needs.contains(need)) {
                faults.unknown(scheme.position(), "coding scheme", scheme.text(), needs);
            } else if (!need.equals("none")) {
                implied.add(
                        OrgColumn.implied("coding_scheme_code", "text", need.equals("nullable"), scheme.position()));
            }
        });
        if (switches.feature("image_id")) {
            implied.add(OrgColumn.implied(
                    "image_id",
                    "uuid",
                    true,
                    switches.own("image_id").orElse(name).position()));
        }
        return implied.build();
    }

    private Optional<Section> side(String title) {
        Optional<Section> side = root.child(title);
        if (side.isEmpty()) {
            faults.error(
                    name.position(),
                    "the junction has no '* " + title + "'",
                    "add it, with ':column:' and ':type:' in its drawer");
        }
        return side;
    }

    private Role role(Section column) {
        if (switches.flag(column, "primary_key")) {
            return Role.PRIMARY_KEY;
        }
        return switches.flag(column, "natural_key") ? Role.NATURAL_KEY : Role.OTHER;
    }

    private Optional<OrgColumn> column(Section section, Scalar columnName, Role role) {
        return section.required("type", faults)
                .map(type -> new OrgColumn(
                        columnName,
                        type,
                        role,
                        role != Role.PRIMARY_KEY && switches.flag(section, "nullable"),
                        section.property("default").orElse(null),
                        section.paragraph()));
    }

    private List<OrgColumn> distinct(Stream<OrgColumn> found) {
        Map<String, OrgColumn> byName = new LinkedHashMap<>();
        found.forEachOrdered(column -> {
            OrgColumn first = byName.putIfAbsent(column.name().text(), column);
            if (first != null) {
                faults.error(
                        column.name().position(),
                        "duplicate column '" + column.name().text() + "', first given at "
                                + first.name().position(),
                        "keep one of the two");
            }
        });
        return List.copyOf(byName.values());
    }
}
