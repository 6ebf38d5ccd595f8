package dev.stagecraft.database.importing;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.database.Session;
import dev.stagecraft.database.importing.ModelText.Named;
import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.diagnostic.Spelling;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Model;
import dev.stagecraft.naming.Names;
import dev.stagecraft.output.Writing;
import dev.stagecraft.sql.SqlName;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes a model for each chosen table that has none, and overwrites nothing.
 *
 * @param tables the names of the schema's tables to import; empty for all
 */
public record Import(String schema, List<String> tables, String component) {
    private static final Pattern TOOLS =
            Pattern.compile("flyway_schema_history|databasechangelog(lock)?|(.+_)?dq_\\w+_tbl");

    /** What became of one table: the file that was written, or why there is none. */
    public record Outcome(SqlName table, boolean written, String detail) {}

    /**
     * Writes the files once all are known, each whole.
     *
     * @param model what the folder holds already, if anything
     * @param scratch a folder in which files wait until they are whole
     */
    public List<Outcome> run(Session session, Path folder, @Nullable Model model, Path scratch) throws SQLException {
        Collection<Entity> entities =
                model == null ? List.of() : model.entities().values();
        Set<SqlName> stores = new HashSet<>();
        Set<String> taken = new HashSet<>();
        for (Entity entity : entities) {
            stores.add(new Names(requireNonNull(model).settings()).of(entity).store());
            taken.addAll(List.of(entity.id().name(), entity.plural()));
        }
        List<Outcome> outcomes = new ArrayList<>();
        Map<String, String> files = new HashMap<>();
        Map<SqlName, Named> imported = new HashMap<>();
        for (ExistingTable table : parentsFirst(chosen(ExistingTable.read(session, schema)))) {
            Named named = name(new Layout(table), taken);
            String name = Names.fileName(component) + "/" + Names.fileName(named.entity()) + ".yaml";
            Optional<String> obstacle = stores.contains(table.name())
                    ? Optional.of("it has a model already")
                    : files.containsKey(name) || Files.exists(folder.resolve(name), LinkOption.NOFOLLOW_LINKS)
                            ? Optional.of(name + " exists already")
                            : named.layout().obstacle();
            if (obstacle.isEmpty()) {
                files.put(name, new ModelText(named, imported).write());
                imported.put(table.name(), named);
                taken.addAll(List.of(named.entity(), named.plural()));
            }
            outcomes.add(new Outcome(table.name(), obstacle.isEmpty(), obstacle.orElse(name)));
        }
        Writing.write(folder, files, scratch);
        return outcomes;
    }

    private List<ExistingTable> chosen(List<ExistingTable> all) {
        List<String> names = all.stream().map(table -> table.name().name()).toList();
        for (String name : tables) {
            if (!names.contains(name)) {
                throw new Refusal(
                        "The schema '" + schema + "' has no table '" + name + "': " + Spelling.hint(name, names));
            }
        }
        List<ExistingTable> chosen = all.stream()
                .filter(table -> tables.isEmpty()
                        ? !isOfATool(table)
                        : tables.contains(table.name().name()))
                .toList();
        if (chosen.isEmpty()) {
            throw new Refusal(
                    "The schema '" + schema + "' has no tables to import. Name another with -Dstagecraft.schema.");
        }
        return chosen;
    }

    private static boolean isOfATool(ExistingTable table) {
        return TOOLS.matcher(table.name().name()).matches()
                || table.attribute("dq_dataset_id").isPresent();
    }

    /** Where foreign keys form a cycle, one table comes before its parent. */
    private static List<ExistingTable> parentsFirst(List<ExistingTable> tables) {
        Map<SqlName, ExistingTable> waiting = new HashMap<>();
        tables.forEach(table -> waiting.put(table.name(), table));
        List<ExistingTable> ordered = new ArrayList<>();
        tables.forEach(table -> visit(table.name(), waiting, ordered));
        return ordered;
    }

    private static void visit(SqlName name, Map<SqlName, ExistingTable> waiting, List<ExistingTable> ordered) {
        ExistingTable table = waiting.remove(name);
        if (table != null) {
            table.foreignKeys().forEach(key -> visit(key.parent(), waiting, ordered));
            ordered.add(table);
        }
    }

    /** The table's name is the plural. One that another entity has gets a number. */
    private Named name(Layout layout, Set<String> taken) {
        String plural =
                layout.table().name().name().replaceFirst("(?<=.)_tbl$", "").replace('.', '_');
        String singular =
                plural.replaceFirst("(?<=..)ies$", "y").replaceFirst("(?<=ss|x|z|ch|sh|tus)es$|(?<=.[^siu])s$", "");
        String suffix = "";
        for (int number = 2; taken.contains(plural + suffix) || taken.contains(singular + suffix); number++) {
            suffix = "_" + number;
        }
        return new Named(layout, component, singular + suffix, plural + suffix);
    }
}
