package dev.stagecraft.publish;

import static dev.stagecraft.testing.Project.TENANT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a row keeps its stored value in place of a staged one, the built-in rules judge the stored one. */
@Tag("sql")
class KeptValuesTest {
    private static final String LABELLED = "columns: {code: text, name: text, label: {type: text, unique: true}}\n";
    private static final String INSERT_ONLY = "{\"mode\": \"insert_only\"}";
    private static final String ROW = "code, name, label";

    @TempDir
    Path folder;

    private final TestDatabase database = TestDatabase.fresh();

    @AfterEach
    void close() {
        database.close();
    }

    private Staging start(String shape) {
        Project.of(folder, "entity: item\ncomponent: shop\nkey: code\n" + shape).apply(database);
        return Staging.of(database, "items", "items");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "history: false\nstore: {table: items}"})
    void anIgnoredChangeNeitherFreesAUniqueValueNorTakesOne(String store) {
        database.execute("create table items (tenant_id uuid, code text, name text, label text unique deferrable)");
        Staging items = start(LABELLED + "artefact: true\npublish: {ignore_changes: [label]}\n" + store);
        items.rows(ROW, "'a', 'A', 'x'", "'c', 'C', 'z'").publish("upsert");

        assertThat(items.rows(ROW, "'a', 'A', 'y'", "'b', 'B', 'x'").failures("{}"))
                .contains("2|model.free.label");
        assertThat(items.rows(ROW, "'a', 'A', 'z'").publish("upsert")).isEqualTo("skipped 1");
        assertThat(items.rows(ROW, "'a', 'renamed', 'y'", "'b', 'B', 'x'").publish("upsert"))
                .isEqualTo("inserted 1, updated 1");
    }

    @Test
    void aChildNamesItsParentByTheValueThatStays() {
        Staging items = start(LABELLED + """
                artefact: true
                publish:
                  ignore_changes: [label]
                  also: [{entity: tag, values: {item: {lookup: item.label, match: {code: staged.code}}}}]
                ---
                {entity: tag, component: shop, key: item, columns: {item: {type: text, references: item.label}}}
                """);
        items.rows(ROW, "'a', 'A', 'x'").publish("upsert");
        assertThat(items.rows(ROW, "'a', 'A', 'y'").publish("upsert")).isEqualTo("skipped 2");
        assertThat(database.rows("select item from shop_tags_vw")).containsExactly("x");
    }

    @Test
    void anIgnoredMoveDoesNotHideACycle() {
        Staging items = start("""
                columns: {code: text, name: text, up: {type: text, nullable: true, references: item}}
                artefact: true
                publish: {ignore_changes: [up]}
                """);
        items.rows("code, name, up", "'a', 'A', 'b'", "'b', 'B', null").publish("upsert");
        assertThat(items.rows("code, name, up", "'a', 'A', null", "'b', 'renamed', 'a'")
                        .failures("{}"))
                .contains("2|model.acyclic.up");
    }

    @Test
    void aColumnThatIsNotStagedCountsInUniqueListsAndChecks() {
        Staging items = start("""
                columns: {code: text, name: text, size: integer, shelf: {type: integer, default: 1}, most: {type: integer, nullable: true}}
                unique: [[name, shelf], [size, most]]
                checks: [size <= most]
                artefact: {columns: {code: text, name: text, size: integer}}
                """);
        items.rows("code, name, size", "'a', 'A', 1", "'b', 'B', 1").publish("upsert");
        database.execute("update shop_items_vw set shelf = 2, most = 5 where code = 'b'");

        items.rows("code, name, size", "'b', 'A', 6", "'c', 'A', 1", "'d', 'B', 1");
        assertThat(items.failures("{}")).containsExactly("1|model.check.1", "2|model.free.name.shelf");
        assertThat(items.publish(TENANT, "upsert", "{\"on_invalid\": \"skip\"}"))
                .isEqualTo("inserted 1, rejected 2");
    }

    @Test
    void aRowThatInsertOnlySkipsIsNotJudgedWithItsLiveValues() {
        Staging items = start("""
                columns: {code: text, name: text, size: integer, shelf: {type: integer, default: 1}, most: {type: integer, default: 5}}
                unique: [[name, shelf]]
                checks: [size <= most]
                artefact: {columns: {code: text, name: text, size: integer}}
                """);
        items.rows("code, name, size", "'a', 'A', 1").publish("upsert");

        items.rows("code, name, size", "'a', 'B', 6", "'b', 'B', 1", "'c', 'C', 6");
        assertThat(items.failures(INSERT_ONLY)).containsExactly("3|model.check.1");
    }

    @ParameterizedTest
    @CsvSource({"insert_only, '', renamed", "upsert, 'ignore_changes: [label]', A"})
    void aChildCopiesTheValueThatItsParentKeeps(String mode, String ignored, String name) {
        Staging items = start("""
                columns: {code: text, name: text, label: text}
                artefact: true
                publish:
                  %s
                  also: [{entity: tag, values: {label: {lookup: item.label, match: {name: staged.name}}}}]
                ---
                {entity: tag, component: shop, key: code, columns: {code: text, label: text}}
                """.formatted(ignored));
        items.rows(ROW, "'a', 'A', 'x'").publish("upsert");
        database.execute("delete from shop_tags_vw");

        items.rows(ROW, "'a', '" + name + "', 'y'", "'b', 'B', 'z'").publish(mode);
        assertThat(database.rows("select code, label from shop_tags_vw order by 1"))
                .containsExactly("a|x", "b|z");
    }

    @Test
    void aRowThatInsertOnlySkipsGivesAHierarchyItsLiveValues() {
        Staging items = start("""
                columns: {code: text, label: {type: text, unique: true}, up: {type: text, nullable: true}}
                artefact: true
                publish: {values: {up: {lookup: item.label, match: {code: staged.up}}}}
                """);
        items.rows("code, label, up", "'a', 'x', null").publish("upsert");

        items.rows("code, label, up", "'a', 'y', null", "'b', 'z', 'a'").publish("insert_only");
        assertThat(database.value("select up from shop_items_vw where code = 'b'"))
                .isEqualTo("x");
    }

    @Test
    void aRowThatInsertOnlySkipsNeitherGivesAValueNorClosesACycle() {
        Staging items = start("""
                columns: {code: text, label: {type: text, unique: true}, up: {type: text, nullable: true, references: item.label}}
                artefact: true
                """);
        String row = "code, label, up";
        items.rows(row, "'a', 'x', null", "'c', 'w', 'x'").publish("upsert");

        items.rows(row, "'a', 'x', 'z'", "'b', 'z', 'x'");
        assertThat(items.failures(INSERT_ONLY)).isEmpty();
        items.rows(row, "'a', 'y', null", "'b', 'z', 'y'", "'c', 'w', 'y'");
        assertThat(items.failures(INSERT_ONLY)).containsExactly("2|model.references.up");
    }
}
