package dev.stagecraft.rules;

import static dev.stagecraft.testing.Project.TENANT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** After a vacuum, a dataset is counted and its keys are compared in the staging index, with the same results. */
@Tag("sql")
class VacuumedTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {"code; 2,3,4", "[n, code]; 2,3", "n; 1,2,3", "cost; 1,4"})
    void repeatedKeysAreFoundEitherWay(String key, String repeated, @TempDir Path folder) {
        String model = """
                entity: item
                component: t
                key: %s
                columns: {code: text, n: numeric, cost: money}
                artefact: {lenient: true}
                """.formatted(key);
        try (TestDatabase database = Project.of(folder, model).database()) {
            Staging.of(database, "others", "items").rows("code, n, cost", "'A', 1, 1");
            Staging items = Staging.of(database, "items", "items")
                    .rows(
                            "code, n, cost",
                            "'A', 1, 1",
                            "'B', 1, 2",
                            "'B', 1.0, 3",
                            "'B', 2, 1",
                            "null, null, null",
                            "null, null, null");
            String validate = "select evaluated from dq_validate_dataset_fn(%s, '%s') where rule = 'model.key_unique'"
                    .formatted(items.id(), TENANT);

            List<String> before = database.rows(validate);
            database.execute("vacuum dq_items_artefact_tbl");
            assertThat(database.rows(validate)).isEqualTo(before);
            assertThat(database.rows("select vacuumed, staged from dq_validation_runs_tbl order by id"))
                    .containsExactly("f|6", "t|6");
            assertThat(
                            database.rows(
                                    "select dq_row_id from dq_validation_failures_vw where rule = 'model.key_unique' order by 1"))
                    .containsExactly(repeated.split(","));

            database.execute("delete from dq_items_artefact_tbl where dq_row_id between 2 and 6");
            database.execute("vacuum dq_items_artefact_tbl");
            assertThat(items.publish("upsert")).isEqualTo("inserted 1");
        }
    }
}
