package dev.stagecraft.archetype;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.diagnostic.Position;
import dev.stagecraft.diagnostic.Source;
import dev.stagecraft.diagnostic.Spelling;
import freemarker.template.Template;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The templates in the user's folder. Each overrides the archetype of its name, or else declares one. */
final class UserTemplates {
    private static final Pattern PATH = Pattern.compile("([\\w-][\\w.-]*/)*[\\w-][\\w.-]*");
    private static final List<String> ENTRIES = List.of("create", "populate", "drop");

    private final Diagnostics diagnostics;
    private final Map<String, String> filesByName = new TreeMap<>();
    private final Map<String, Source> sources = new HashMap<>();

    UserTemplates(Diagnostics diagnostics) {
        this.diagnostics = diagnostics;
    }

    void read(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            files.map(file -> file.getFileName().toString())
                    .filter(file -> file.endsWith(".ftl"))
                    .sorted()
                    .forEach(file -> Source.read(folder.resolve(file), file, diagnostics)
                            .ifPresent(source -> {
                                filesByName.put(file.substring(0, file.indexOf('.')), file);
                                sources.put(file, source);
                            }));
        }
    }

    /** The file of an archetype: the user's if there is one. */
    String file(Archetype archetype) {
        return filesByName.getOrDefault(archetype.name(), archetype.template());
    }

    /** The archetypes that the folder adds. Each says in its header what it yields. */
    List<Archetype> added(Function<String, Optional<Template>> parser) {
        List<String> builtIn = Archetype.BUILT_IN.stream().map(Archetype::name).toList();
        List<Archetype> added = new ArrayList<>();
        filesByName.forEach((name, file) -> {
            if (!builtIn.contains(name)) {
                parser.apply(file)
                        .flatMap(template -> declared(name, template, builtIn))
                        .ifPresent(added::add);
            }
        });
        return added;
    }

    private Optional<Archetype> declared(String name, Template template, List<String> builtIn) {
        Position start = at(template.getName(), 1, 1);
        if (!(template.getCustomAttribute("path") instanceof String path)) {
            diagnostics.error(
                    start,
                    "'" + name + "' overrides no archetype, and names no path of its own",
                    Spelling.hint(name, builtIn)
                            + "\na new archetype starts with <#ftl attributes={\"scope\": \"entity\", \"path\": \"docs/{entity}.md\"}>");
            return Optional.empty();
        }
        String entry = Objects.toString(template.getCustomAttribute("entry"), null);
        if (entry != null && !ENTRIES.contains(entry)) {
            diagnostics.unknown(start, "entry point", entry, ENTRIES);
        }
        String written = Objects.toString(template.getCustomAttribute("scope"), "project");
        List<String> scopes = Stream.of(Scope.values()).map(Scope::toString).toList();
        if (!scopes.contains(written)) {
            diagnostics.unknown(start, "scope", written, scopes);
            return Optional.empty();
        }
        Scope scope = Scope.valueOf(written.toUpperCase(Locale.ROOT));
        List<String> anyNames = Collections.nCopies(scope.placeholders().size(), "x");
        if (!PATH.matcher(scope.fill(path, anyNames)).matches()) {
            diagnostics.error(
                    start,
                    "'" + path + "' is no path inside the SQL folder",
                    "use letters, digits, - _ . / and the placeholders " + scope.placeholders());
        }
        return Optional.of(new Archetype(name, template.getName(), scope, path, entry));
    }

    /** A place in a template, with its line if that is the user's. */
    Position at(String file, int line, int column) {
        return sources.getOrDefault(file, new Source(file, "")).at(Math.max(1, line), Math.max(1, column), 1);
    }
}
