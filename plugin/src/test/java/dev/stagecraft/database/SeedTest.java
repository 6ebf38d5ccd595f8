package dev.stagecraft.database;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("sql")
class SeedTest {
    private static final String MODEL = """
            entity: item
            component: shop
            key: code
            columns: {code: text, price: integer, span: {type: int4range, nullable: true}}
            artefact: {checks: [100 / price > 0], indexes: [{columns: [code], unique: true}]}
            ---
            {dataset: items, entity: item, file: items.csv}
            """;

    /** A title, a header on line 3, and rows up to line 1203. */
    private static final String ROWS = IntStream.range(0, 1200)
            .mapToObj(i -> "c" + i + ",1,\n")
            .collect(joining("", "Our items\n\ncode,price,span\n", ""));

    @TempDir
    Path folder;

    @Test
    void aTitleAboveTheHeaderIsNoCauseForAWarning() {
        Project project = Project.of(folder, MODEL).file("items.csv", ROWS);
        assertThat(project.generate().warnings()).isEmpty();
        try (TestDatabase database = project.database()) {
            assertThat(database.value("select count(*) from dq_items_artefact_tbl"))
                    .isEqualTo("1200");
        }
    }

    @Test
    void aRowThatBreaksAConstraintIsNamedByItsLine() {
        Project project = Project.of(folder, MODEL).file("items.csv", ROWS);
        try (TestDatabase database = project.database()) {
            assertRefused(project, database, "x,-1,", "items.csv:1205: new row for relation");
            assertRefused(project, database, "x,0,", "items.csv:1205: division by zero");
            assertRefused(project, database, "c7,1,", "items.csv:1205: duplicate key value");
            assertRefused(project, database, "x,1,wide", "ERROR: items.csv:1205: span: 'wide'");
            assertThat(database.value("select count(*) from dq_items_artefact_tbl"))
                    .isEqualTo("1200");
        }
    }

    private static void assertRefused(Project project, TestDatabase database, String row, String message) {
        project.file("items.csv", ROWS + "\n" + row + "\nlast,1,\n");
        assertThatThrownBy(() -> project.run(database, "populate.sql")).hasMessageContaining(message);
    }
}
