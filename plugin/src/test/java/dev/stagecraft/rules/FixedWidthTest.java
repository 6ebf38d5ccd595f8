package dev.stagecraft.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A pattern of fixed width is run as a loop and a length, and must fail the same rows as it would as written. */
@Tag("sql")
class FixedWidthTest {
    @ParameterizedTest
    @ValueSource(strings = {"^a[0-1]{4}$", "^\\d{4}a$", "^[a1]{5}$", "^1[a1]{4}\\d$", "^a{4}1{2}$", "^1|a{4}$", "a{4}"})
    void failsTheSameRows(String pattern, @TempDir Path folder) {
        String model = "{entity: item, component: c, key: id, columns: {id: integer, code: text}, artefact: true,"
                + " rules: {shape: {type: matches, column: code, pattern: '" + pattern + "'}}}";
        try (TestDatabase database = Project.of(folder, model).database()) {
            Staging items = Staging.of(database, "items", "items");
            database.execute("""
                    insert into dq_items_artefact_tbl (dataset_id, dq_row_id, id, code)
                    with recursive words (code) as (
                        select '' union all select code || c from words, unnest('{a,1,é}'::text[]) c where length(code) < 7)
                    select %s, row_number() over (), row_number() over (), code from words""".formatted(items.id()));
            assertThat(items.failures("{}"))
                    .isEqualTo(database.rows("select dq_row_id, 'shape' from dq_items_artefact_tbl where code !~ '"
                            + pattern + "' order by 1"))
                    .hasSizeBetween(1, 3279);
        }
    }
}
