package dev.stagecraft.resolve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A literal default is stored as it was meant, or refused at build time. */
class DefaultsTest {
    private static final String MODEL =
            "{entity: item, component: c, tenant: false, key: sku, columns: {sku: text, v: {type: '%s', default: '%s'}}}";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            smallint     | 32768
            integer      | -2147483649
            integer      | infinity
            numeric(5,2) | 1000
            timestamp(0) | 2025-03-01 10:00:00.5
            time(1)      | 10:00:00.25
            """)
    void oneThatDoesNotFitIsRefused(String type, String value) {
        assertThat(Project.of(folder, MODEL.formatted(type, value)).errors())
                .contains("'" + value + "'", "fit " + type);
    }

    @Tag("sql")
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            smallint     | -32768                    | -32768
            integer      | 1e3                       | 1000
            real         | -.inf                     | -Infinity
            timestamp(0) | 2025-03-01T10:00:00+02:00 | 2025-03-01 08:00:00
            """)
    void anySpellingReachesTheServer(String type, String value, String stored) {
        try (TestDatabase database =
                Project.of(folder, MODEL.formatted(type, value)).database()) {
            database.execute("insert into c_items_tbl (sku) values ('a')");
            assertThat(database.value("select v::text from c_items_vw")).isEqualTo(stored);
        }
    }
}
