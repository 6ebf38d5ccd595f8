package dev.stagecraft.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A lookup may fill any column that holds every value of the one that it finds. */
class LookupTypeTest {
    private static final String MODEL = """
            {entity: bin, component: c, tenant: false, key: code, columns: {code: text, place: '%s'}}
            ---
            {entity: item, component: c, key: sku, columns: {sku: text, place: '%s'},
             artefact: {columns: {sku: text, bin: text}},
             publish: {values: {place: {lookup: bin.place, match: {code: staged.bin}}}}}
            """;

    @TempDir
    Path folder;

    @Tag("sql")
    @ParameterizedTest
    @CsvSource({"integer, bigint", "varchar(3), varchar(10)"})
    void aWiderColumnTakesIt(String found, String column) {
        try (TestDatabase database =
                Project.of(folder, MODEL.formatted(found, column)).database()) {
            database.execute("insert into c_bins_tbl (code, place) values ('b', '123')");
            Staging.of(database, "items", "items").rows("sku, bin", "'a', 'b'").publish("upsert");
            assertThat(database.rows("select sku, place from c_items_vw")).containsExactly("a|123");
        }
    }

    @ParameterizedTest
    @CsvSource({"bigint, integer", "text, varchar(10)", "real, double precision"})
    void oneThatWouldChangeItIsRefused(String found, String column) {
        assertThat(Project.of(folder, MODEL.formatted(found, column)).errors()).contains("the lookup gives " + found);
    }
}
