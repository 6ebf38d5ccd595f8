package dev.stagecraft.existing;

import static dev.stagecraft.testing.Project.TENANT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows whose period has not ended, and which the model does not take for live. */
@Tag("sql")
class OpenEndTest {
    @TempDir
    Path directory;

    @AutoClose
    private final TestDatabase database = TestDatabase.fresh();

    private Staging applyModel(String moreYaml) {
        return LegacyItems.applyModel(database, directory, "open_end: infinity", moreYaml);
    }

    private void insertClosedRows(int rowCount) {
        database.execute("insert into legacy select n, 'old', '2001-01-01', '2002-01-01' from generate_series(1, %d) n"
                .formatted(rowCount));
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '"',
            value = {"'2099-12-31', '2099-12-31", "null, NULL"})
    void createRefusesAnotherOpenEndAfterAnyNumberOfClosedRows(String endSql, String expectedEnd) {
        LegacyItems.createTable(database, "timestamptz");
        insertClosedRows(10_001);
        database.execute("insert into legacy values ('a', '1', '2002-01-01', " + endSql + ")");
        assertThatThrownBy(() -> applyModel(""))
                .hasMessageContainingAll("has rows that end at " + expectedEnd, "open_end");
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '"',
            value = {"'2099-12-31', false", "null, false", "now() + '1 hour', false", "'2099-12-31', true"})
    void publishRefusesToInsertAKeyWhosePeriodHasNotEnded(String endSql, boolean triggers) {
        LegacyItems.createTable(database, "timestamptz");
        Staging items = LegacyItems.applyModel(database, directory, "triggers: " + triggers, "");
        database.execute("insert into legacy values ('a', '1', '2002-01-01', " + endSql + ")");
        assertThatThrownBy(
                        () -> items.rows("code, name", "'a', '2'", "'b', '2'").publish("upsert"))
                .hasMessageContainingAll("legacy has rows that end at", "(key (a))", "open_end");
        assertThat(database.rows("select code from legacy")).containsExactly("a");
    }

    @Test
    void aScheduledEndStopsOnlyAPublishThatMustCloseItsRow() {
        LegacyItems.createTable(database, "timestamptz");
        database.execute(
                "insert into legacy values ('a', '1', now(), now() + '1 year'), ('b', '1', now(), 'infinity')");
        Staging items = applyModel("publish: {replace_scope: tenant}").rows("code, name", "'b', '2'", "'c', '1'");
        assertThat(items.publish("upsert")).isEqualTo("inserted 1, updated 1");
        assertThatThrownBy(() -> items.publish("replace_all")).hasMessageContaining("(key (a))");
    }

    @Test
    void aSmallPublishReadsFewRowsOfALargeTable() {
        LegacyItems.createTable(database, "timestamptz");
        insertClosedRows(30_000);
        database.execute("create index on legacy (code)");
        Staging items = applyModel("").rows("code, name", "'1', 'new'", "'x', 'new'");
        String readCountSql =
                "select seq_tup_read + idx_tup_fetch from pg_stat_xact_user_tables where relname = 'legacy'";
        database.execute("begin");
        long readsBefore = Long.parseLong(database.value(readCountSql));
        assertThat(items.publish("upsert")).isEqualTo("inserted 2");
        assertThat(Long.parseLong(database.value(readCountSql)) - readsBefore).isLessThan(100);
    }

    private Staging stageChildren(String referenceOptions) {
        Project.of(directory, """
                        entity: child
                        component: shop
                        plural: children
                        key: code
                        columns: {code: {type: text, references: {table: legacy, to: code%s}}}
                        artefact: true""".formatted(referenceOptions)).apply(database);
        return Staging.of(database, "children", "children").rows("code", "'live'", "'closed'");
    }

    @Test
    void aReferenceToATableWithAPeriodNeedsAnOpenEnd() {
        LegacyItems.createTable(database, "timestamptz");
        database.execute("insert into legacy (code, valid_to) values ('live', null), ('closed', '2001-01-01')");
        assertThatThrownBy(() -> stageChildren("").publish(TENANT, "upsert", "{\"on_invalid\": \"skip\"}"))
                .hasMessageContainingAll("legacy has a valid_to column", "open_end", "\"any\"");
        assertThat(stageChildren(", open_end: null").failures("{}"))
                .singleElement()
                .asString()
                .startsWith("2|");
        assertThat(stageChildren(", open_end: any").publish("upsert")).isEqualTo("inserted 2");
    }

    @Test
    void aStoreRejectsTheOpenEndAny() {
        assertThat(LegacyItems.buildProject(directory, "open_end: any", "").errors())
                .contains("valid only in a reference");
    }
}
