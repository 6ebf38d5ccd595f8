package dev.stagecraft.migration;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.migration.RandomModel.Field;
import dev.stagecraft.migration.RandomModel.Thing;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** After any series of model edits, the migrated database has the catalog of a fresh one, and all of its rows. */
@Tag("sql")
class MigrationPropertyTest {
    private static final int MIGRATIONS = 5;

    static IntStream seeds() {
        return IntStream.rangeClosed(1, Integer.getInteger("migration.seeds", 4));
    }

    /** With an odd seed, closed rows break the constraints that come later. */
    @ParameterizedTest
    @MethodSource("seeds")
    void aMigratedDatabaseIsAFreshOneWithAllItsRows(int seed, @TempDir Path folder) {
        Random random = new Random(seed * 7919L);
        boolean untidy = seed % 2 == 1;
        RandomModel model = new RandomModel(random, untidy);
        try (Evolving shop = new Evolving(folder)) {
            TestDatabase database = shop.database();
            for (int round = 1; round <= MIGRATIONS; round++) {
                IntStream.range(0, 2 + random.nextInt(10)).forEach(edit -> model.edit());
                shop.model(model.yaml()).project.file("stagecraft.yaml", model.settings());
                List<String> before = rows(database, model, field -> field.migratedAs);
                if (model.loses()) {
                    assertThat(shop.refusal(Evolving.PLAIN)).contains("would be lost");
                }

                shop.write(model.loses() ? Evolving.LOSSY : Evolving.PLAIN)
                        .map(Evolving::read)
                        .ifPresent(sql -> {
                            assertThat(sql).doesNotContain("${");
                            database.execute(sql);
                        });

                assertThat(rows(database, model, field -> field.name))
                        .as(model.yaml())
                        .isEqualTo(before);
                shop.assertLikeFresh(untidy ? Catalog.OF_LIVE_ROWS : Catalog.EXACT);
                assertThat(shop.write(Evolving.PLAIN)).isEmpty();
                model.migrated();
                for (Thing thing : model.things) {
                    publish(database, thing, 2 * round, untidy);
                    publish(database, thing, 2 * round + 1, false);
                }
            }
        }
    }

    /** Every staged and stored row, in the columns that both the last migration and the models have. */
    private static List<String> rows(TestDatabase database, RandomModel model, Function<Field, String> name) {
        List<String> rows = new ArrayList<>();
        for (Thing thing : model.things.stream().filter(each -> each.migrated).toList()) {
            String columns = thing.fields.stream()
                    .filter(field -> field.migratedAs != null)
                    .map(field ->
                            (field.isText() ? "%s" : "trim_scale(%s::numeric)").formatted(Sql.name(name.apply(field))))
                    .collect(joining(", "));
            List<String> stored =
                    database.rows("select %s, %s dq_dataset_id, dq_written_by from shop_%ss_tbl order by 1, 2"
                            .formatted(
                                    thing.history ? "version, valid_from, valid_to" : "0 as none",
                                    columns + ",",
                                    thing.name));
            assertThat(stored).isNotEmpty();
            rows.addAll(stored.stream().sorted().toList());
            rows.addAll(database.rows(
                    "select dq_row_id, %s from dq_%ss_artefact_tbl order by 1".formatted(columns, thing.name)));
        }
        return rows;
    }

    /** Untidy values are null, negative or the same in every row, wherever the model allows it. */
    private static void publish(TestDatabase database, Thing thing, int edition, boolean untidy) {
        String[] rows = IntStream.rangeClosed(1, 3)
                .mapToObj(row -> row
                        + thing.fields.stream()
                                .skip(1)
                                .map(field -> untidy && field.nullable && row == 3
                                        ? ", null"
                                        : ", '" + (untidy && !field.checked ? "-" : "") + edition
                                                + (untidy && !field.unique ? 0 : row) + "'")
                                .collect(joining()))
                .toArray(String[]::new);
        Staging staging = new Staging(database, thing.name + "s", thing.name + "s")
                .rows(Sql.names(thing.fields.stream().map(field -> field.name).toList()), rows);

        assertThat(staging.publish("replace_all")).matches("(inserted|updated|skipped) 3");
        assertThat(staging.publish("upsert")).isEqualTo("skipped 3");
    }
}
