package dev.stagecraft.generate;

import dev.stagecraft.diagnostic.Diagnostic;
import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.javagen.JavaSources;
import dev.stagecraft.model.Model;
import dev.stagecraft.output.GeneratedFile;
import dev.stagecraft.plan.Plan;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * All that one run of the pipeline yields.
 *
 * @param sql the files of the SQL folder
 * @param namedFiles the CSV files, suites and SQL bodies that the models name
 */
public record Generation(Plan plan, List<GeneratedFile> sql, List<Diagnostic> warnings, Set<Path> namedFiles) {
    private static final Pattern INCLUDE = Pattern.compile("^\\\\ir (\\S+)$", Pattern.MULTILINE);

    public Model model() {
        return plan.model();
    }

    /** The Java sources, relative to the build directory. Few goals need them, so each call writes them anew. */
    public List<GeneratedFile> java() {
        return JavaSources.of(plan);
    }

    /** The plain files that an entry point includes, each once and in order, for running them without psql. */
    public List<GeneratedFile> script(String entryPoint) {
        Map<Path, GeneratedFile> byPath = new HashMap<>();
        sql.forEach(file -> byPath.put(Path.of(file.path()), file));
        Set<GeneratedFile> plain = new LinkedHashSet<>();
        include(Path.of(entryPoint), true, byPath, plain);
        return List.copyOf(plain);
    }

    /** The plain files of create.sql and then of populate.sql: all that a working database needs. */
    public List<GeneratedFile> installation() {
        return Stream.concat(script("create.sql").stream(), script("populate.sql").stream())
                .distinct()
                .toList();
    }

    private static void include(
            Path path, boolean entryPoint, Map<Path, GeneratedFile> byPath, Set<GeneratedFile> plain) {
        GeneratedFile file = byPath.get(path);
        if (file == null) {
            throw new Refusal("An include list names " + path + ", which is not generated. Add it as an archetype.");
        }
        // A seed script includes nothing, and may be too large to hold as a string.
        List<String> included = INCLUDE.matcher(file.archetype().equals("seed") ? "" : file.text())
                .results()
                .map(found -> found.group(1))
                .toList();
        if (included.isEmpty() && !entryPoint) {
            plain.add(file);
        }
        included.forEach(name -> include(path.resolveSibling(name).normalize(), false, byPath, plain));
    }
}
