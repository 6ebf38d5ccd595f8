package dev.stagecraft.syntax.org;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.sql.Spellings;
import dev.stagecraft.syntax.Node.Scalar;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A model's features and outputs: what it says itself, else what its profiles say. */
final class Switches {
    private static final Pattern LINK = Pattern.compile("\\[\\[[^\\]]*+\\]\\[([^\\]]++)\\]\\]");
    private static final String OUTPUTS = "ores.sql.schema.";

    private final OrgFile file;
    private final Diagnostics diagnostics;
    private final List<Section> drawers;
    private final List<Section> profiles = new ArrayList<>();

    Switches(OrgFile file, Map<String, List<OrgFile>> filesByName, Diagnostics diagnostics) {
        this.file = file;
        this.diagnostics = diagnostics;
        Section root = file.root();
        this.drawers = Stream.of(
                        root.child("SQL").flatMap(sql -> sql.child("Flags")),
                        root.child("SQL"),
                        root.child("Flags"),
                        root.child("C++").flatMap(cpp -> cpp.child("Flags")),
                        Optional.of(root))
                .flatMap(Optional::stream)
                .toList();
        for (Scalar name : own("profile").map(Nodes::split).orElse(List.of())) {
            List<OrgFile> found = filesByName.getOrDefault(profileFile(name.text()), List.of());
            if (found.isEmpty()) {
                diagnostics.error(
                        name.position(),
                        "unknown profile '" + name.text() + "'",
                        "put " + profileFile(name.text()) + " anywhere under the models folder");
            } else if (found.stream()
                            .map(profile -> profile.source().text())
                            .distinct()
                            .count()
                    > 1) {
                diagnostics.error(
                        name.position(),
                        "several files are the profile '" + name.text() + "'",
                        found.stream()
                                .map(profile -> profile.source().name())
                                .collect(joining(", ", "keep one of ", "")));
            } else {
                profiles.add(found.get(0).root());
            }
        }
    }

    private static String profileFile(String name) {
        return "variability_" + name.toLowerCase(Locale.ROOT).replace('-', '_') + ".org";
    }

    /** A value from one of the model's drawers of flags, else from its front matter. */
    Optional<Scalar> own(String key) {
        return drawers.stream()
                .flatMap(drawer -> drawer.property(key).stream())
                .findFirst()
                .or(() -> file.keyword(key));
    }

    boolean feature(String name) {
        return own(name)
                .map(this::truth)
                .or(() -> ofProfiles(name, profile -> cell(profile, "Assignments", "feature", name, "value")))
                .orElse(false);
    }

    /** Whether an output that is off by default is switched on. */
    boolean optsIn(String output) {
        return address(OUTPUTS + output).orElse(false);
    }

    /** Whether an output that is on by default is switched off, alone or with a group that holds it. */
    boolean optsOut(String output) {
        return !Stream.of(OUTPUTS + output, "ores.sql.schema", "ores.sql", "ores")
                .flatMap(address -> address(address).stream())
                .findFirst()
                .orElse(true);
    }

    boolean flag(Section section, String key) {
        return section.property(key).map(this::truth).orElse(false);
    }

    private Optional<Boolean> address(String address) {
        Function<Section, Optional<Scalar>> row = root -> cell(root, "Physical space", "address", address, "enabled");
        return own(address + ".enabled")
                .or(() -> row.apply(file.root()))
                .map(this::truth)
                .or(() -> ofProfiles(address, row));
    }

    private Optional<Boolean> ofProfiles(String name, Function<Section, Optional<Scalar>> read) {
        List<Boolean> values = profiles.stream()
                .flatMap(profile -> read.apply(profile).stream())
                .map(this::truth)
                .distinct()
                .toList();
        if (values.size() > 1) {
            diagnostics.error(
                    own("profile").orElseThrow().position(),
                    "the profiles disagree on '" + name + "'",
                    "set it in this model, which overrides them");
        }
        return values.stream().findFirst();
    }

    private static Optional<Scalar> cell(
            Section root, String section, String nameHeader, String name, String valueHeader) {
        return root.child(section).stream()
                .flatMap(Section::rows)
                .filter(row -> row.containsKey(nameHeader)
                        && label(row.get(nameHeader).text()).equals(name))
                .flatMap(row -> Stream.ofNullable(row.get(valueHeader)))
                .findFirst();
    }

    /** A name without the link or the code markup around it. */
    private static String label(String text) {
        Matcher link = LINK.matcher(text);
        return (link.matches() ? link.group(1) : text).replaceAll("[=~:]", "").toLowerCase(Locale.ROOT);
    }

    private boolean truth(Scalar value) {
        Optional<Boolean> truth =
                value.text().equalsIgnoreCase("nil") ? Optional.of(false) : Spellings.truth(value.text());
        if (truth.isEmpty()) {
            diagnostics.error(
                    value.position(), "expected true or false, not '" + value.text() + "'", "write true or false");
        }
        return truth.orElse(false);
    }
}
