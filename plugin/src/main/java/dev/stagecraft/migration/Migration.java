package dev.stagecraft.migration;

import dev.stagecraft.diagnostic.Source;
import dev.stagecraft.model.EntityId;
import dev.stagecraft.output.GeneratedFile;
import dev.stagecraft.plan.Plan;
import dev.stagecraft.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The steps of one migration, in order. */
final class Migration {
    private final Difference difference;
    private final Plan plan;
    private final Procedures procedures;
    private final Replay replay;
    private final List<Alteration> alterations;
    private final Block block;

    private Migration(Difference difference, Plan plan, List<GeneratedFile> script) {
        this.difference = difference;
        this.plan = plan;
        block = new Block(plan.preamble());
        procedures = new Procedures(plan.names());
        replay = new Replay(difference, script, procedures);
        alterations = difference
                .tables()
                .map(table -> new Alteration(table, plan.names()))
                .filter(alteration -> !alteration.isEmpty())
                .toList();
    }

    /**
     * The SQL of a difference to which no objection is left.
     *
     * @param number its place among the migrations that Stagecraft wrote
     * @param using the user's SQL for the rows, if any
     */
    static String sql(
            Difference difference, Plan plan, List<GeneratedFile> script, int number, @Nullable Source using) {
        return new Migration(difference, plan, script).write(number, using);
    }

    private String write(int number, @Nullable Source using) {
        Set<EntityId> altered = alterations.stream()
                .map(alteration -> alteration.change().entity().id())
                .collect(Collectors.toSet());
        Predicate<GeneratedFile> provesAlteration =
                file -> file.archetype().equals("shape_check") && altered.contains(Replay.getEntityId(file));

        if (replay.files().stream().noneMatch(file -> file.archetype().equals("install_begin"))) {
            block.section("Session", List.of(procedures.call("begin_install_pr")));
        }
        repeat(replay::runsFirst);
        block.section(
                "Start",
                List.of(procedures.call(
                        "start_migration_pr",
                        String.valueOf(number),
                        "p_registry_version => " + plan.registryVersion())),
                number == 1 ? expectStores() : List.of());
        block.section("What is gone", forget());
        block.section(
                "New names", difference.renamed().stream().map(this::rename).toList(), replay.renames());
        block.section("What stands in the way", replay.drops());
        alter(using);
        repeat(file -> !replay.runsFirst(file) && !provesAlteration.test(file));
        block.section("New constraints", each(alterations, Alteration::tighten));
        block.section("References", references(using != null));
        repeat(provesAlteration);
        block.section("End", List.of(procedures.call("finish_migration_pr", array(getReplayedTypes()) + "::text[]")));
        // PostgreSQL parses the whole block before its first statement runs.
        return "set client_encoding = 'UTF8';\nset standard_conforming_strings = on;\n\n" + block
                + "\nreset standard_conforming_strings;\n";
    }

    /** The artefact types whose rules this migration writes. */
    private List<String> getReplayedTypes() {
        return replay.files().stream()
                .filter(file -> file.archetype().equals("rules"))
                .map(file -> plan.entity(Replay.getEntityId(file)).names().artefactType())
                .toList();
    }

    private void alter(@Nullable Source using) {
        List<Alteration> written = alterations.stream()
                .filter(alteration -> using != null
                        || !alteration.backfill().isEmpty()
                        || !alteration.reslot().isEmpty())
                .toList();
        block.section(
                "Changed tables",
                each(alterations, Alteration::widen),
                each(written, alteration -> alteration.triggers(false)),
                each(written, Alteration::backfill));
        if (using != null) {
            block.script(using.name(), using.text(), statement -> Optional.empty());
        }
        block.section(
                "Changed tables, concluded",
                each(alterations, Alteration::narrow),
                each(written, Alteration::reslot),
                each(written, alteration -> alteration.triggers(true)),
                difference.droppedTables().stream()
                        .map(table -> "drop table if exists " + table.name())
                        .toList());
    }

    private List<String> forget() {
        String[] arguments = Stream.of(
                        Map.entry("p_artefact_types", difference.droppedArtefactTypes()),
                        Map.entry("p_bundles", difference.droppedBundles()),
                        Map.entry("p_datasets", difference.droppedDatasets()))
                .filter(codes -> !codes.getValue().isEmpty())
                .map(codes -> codes.getKey() + " => " + array(codes.getValue()))
                .toArray(String[]::new);
        return arguments.length == 0 ? List.of() : List.of(procedures.call("forget_pr", arguments));
    }

    private String rename(Difference.Kept entity) {
        return procedures.withTexts(
                "rename_pr",
                entity.old().plural(),
                entity.now().plural(),
                entity.now().id().component());
    }

    /** A new reference checks the rows by itself. An old one must again if its guards were off or its keys converted. */
    private List<String> references(boolean rowsRewritten) {
        List<String> sql = new ArrayList<>();
        Stream<EntityShape> changed = difference.kept().stream()
                .filter(entity -> !entity.old().references().equals(entity.now().references()))
                .map(Difference.Kept::old);
        if (Stream.concat(changed, difference.gone().stream())
                .anyMatch(entity -> !entity.references().isEmpty())) {
            sql.add(procedures.call("release_guards_pr"));
        }
        if (rowsRewritten
                || difference.tables().flatMap(table -> table.kept().stream()).anyMatch(TableChange.Kept::isNarrowed)) {
            difference.kept().stream()
                    .filter(entity -> !entity.now().references().isEmpty())
                    .forEach(entity -> sql.add(procedures.call(
                            "expect_parents_pr",
                            plan.names().of(entity.entity()).store().literal())));
        }
        return sql;
    }

    private List<String> expectStores() {
        List<String> stores = plan.model().entities().values().stream()
                .map(entity -> plan.names().of(entity).store().toString())
                .toList();
        return List.of(procedures.call("expect_stores_pr", array(stores) + "::text[]"));
    }

    private void repeat(Predicate<GeneratedFile> chosen) {
        replay.files().stream()
                .filter(chosen)
                .forEach(file -> block.script(file.path(), FileShape.body(file), replay::after));
    }

    private static String array(List<String> texts) {
        return "array[" + Sql.wrapped(texts.stream().map(Sql::literal).toList(), 4) + "]";
    }

    private static List<String> each(List<Alteration> tables, Function<Alteration, List<String>> step) {
        return tables.stream().map(step).flatMap(List::stream).toList();
    }
}
