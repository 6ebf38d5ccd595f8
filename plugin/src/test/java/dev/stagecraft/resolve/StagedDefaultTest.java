package dev.stagecraft.resolve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.model.Column;
import dev.stagecraft.model.Model;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a column of {@code artefact.columns} takes the default of its stored namesake. */
class StagedDefaultTest {
    private static final String MODEL = """
            entity: item
            component: shop
            key: sku
            columns: {sku: text, stock: {%s}}
            artefact: {columns: {sku: text, stock: %s}, lenient: %s}
            publish: {%s}
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type: integer, default: 12        | integer                          |                                          | 12
            type: integer, default: 12        | text                             |                                          | 12
            type: integer, default: 12        | {type: bigint, description: Few} |                                          | 12
            type: integer, default: 12        | {type: integer, default: 3}      |                                          | 3
            type: integer, default: 12        | {type: integer, nullable: true}  |                                          |
            type: integer, default: 12        | {type: integer, nullable: false} |                                          |
            type: integer, default: 12        | varchar(1)                       |                                          |
            type: integer, default: 12        | integer                          | values: {stock: {sql: staged.stock * 6}} |
            type: integer, default: 12        | integer                          | body: body.sql                           |
            type: numeric, default: 1.5       | integer                          |                                          |
            type: text, default: 007          | integer                          |                                          |
            type: integer, default_sql: 6 * 2 | integer                          |                                          |
            """)
    void onlyIfItIsSilentAndFeedsIt(String stored, String staged, @Nullable String publish, @Nullable String expected) {
        List<Column> columns = Project.of(
                        folder, MODEL.formatted(stored, staged, false, publish == null ? "" : publish))
                .file("body.sql", "return;")
                .generate()
                .model()
                .entities()
                .values()
                .iterator()
                .next()
                .staging()
                .columns();
        assertThat(columns.get(1).defaultValue()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            12 | {entity: level}                                          | 12
            12 | {entity: level}, {entity: alarm}                         | 12
            3  | {entity: level}, {entity: alarm}                         |
            3  | {entity: level}, {entity: alarm, rows: [{stock: 1}]}     | 12
            12 | {entity: level, values: {stock: {sql: staged.stock * 6}}} |
            """)
    void takesTheOneThatItsFurtherTargetsAgreeOn(int ofAlarm, String also, @Nullable String expected) {
        Model model =
                Project.of(folder, """
                entity: item
                component: shop
                key: sku
                columns: {sku: text}
                artefact: {columns: {sku: text, stock: integer}}
                publish: {also: [%s]}
                ---
                {entity: level, component: shop, key: sku, columns: {sku: text, stock: {type: integer, default: 12}}}
                ---
                {entity: alarm, component: shop, key: sku, columns: {sku: text, stock: {type: integer, default: %s}}}
                """.formatted(also, ofAlarm)).generate().model();
        assertThat(model.staged().get(0).staging().columns().get(1).defaultValue())
                .isEqualTo(expected);
    }

    @Tag("sql")
    @ParameterizedTest
    @CsvSource({"integer, false", "text, true"})
    void anEmptyCellIsPublishedAsTheDefault(String staged, boolean lenient) {
        try (TestDatabase database = Project.of(
                        folder, MODEL.formatted("type: integer, default: 12", staged, lenient, ""))
                .file("items.yaml", "{dataset: items, entity: item, file: items.csv}")
                .file("items.csv", "sku,stock\na,\nb,3\n")
                .database()) {
            database.execute(
                    "select shop_publish_items_from_dq_fn(dq_dataset_id_fn('items'), '" + Project.TENANT + "')");
            assertThat(database.rows("select sku, stock from shop_items_tbl order by 1"))
                    .containsExactly("a|12", "b|3");
        }
    }
}
