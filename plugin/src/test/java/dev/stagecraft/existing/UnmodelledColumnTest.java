package dev.stagecraft.existing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a new version holds in the columns that the model does not list. */
@Tag("sql")
class UnmodelledColumnTest {
    @TempDir
    Path directory;

    @AutoClose
    private final TestDatabase database = TestDatabase.fresh();

    /** Publishes one row, and stages a change to it. */
    private Staging stageUpdate(String alterSql) {
        LegacyItems.createTable(database, "timestamptz");
        database.execute(alterSql);
        Staging items = LegacyItems.applyModel(database, directory, "open_end: null", "");
        items.rows("code, name", "'a', '1'").publish("upsert");
        return items.rows("code, name", "'a', '2'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"external_id", "tenant_id, external_id"})
    void refusesToDropAUniqueValueAndCarriesItOnceOnlyLiveRowsAreUnique(String columns) {
        Staging items = stageUpdate(
                "alter table legacy add tenant_id uuid, add external_id text; create unique index external on legacy ("
                        + columns + ")");
        assertThat(items.publish("upsert")).isEqualTo("updated 1");
        database.execute("update legacy set external_id = 'X-1' where valid_to is null");
        assertThatThrownBy(() -> items.rows("code, name", "'a', '3'").publish("upsert"))
                .hasMessageContainingAll("legacy cannot keep external_id = 'X-1'", "live rows");
        database.execute("drop index external; create unique index on legacy (" + columns + ") where valid_to is null");
        assertThat(items.publish("upsert")).isEqualTo("updated 1");
        assertThat(database.value("select external_id from legacy where valid_to is null"))
                .isEqualTo("X-1");
    }

    @Test
    void refusesANewVersionIfATriggerKeepsTheOldOneLive() {
        Staging items = stageUpdate("""
                create function restore_row() returns trigger language plpgsql as $$ begin return old; end $$;
                create trigger restore_row before update on legacy for each row execute function restore_row()""");
        assertThatThrownBy(() -> items.publish("upsert")).hasMessageContaining("trigger");
        assertThat(database.rows("select name from legacy")).containsExactly("1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            integer generated always as identity, add unique (id, valid_from) | 1
            integer generated always as identity primary key                  | 2
            integer generated always as identity                              | 2
            serial, add tenant_id uuid, add unique (tenant_id, id)            | 2""")
    void carriesAnIdOnlyIfVersionsShareIt(String definition, String expectedId) {
        stageUpdate("alter table legacy add id " + definition).publish("upsert");
        assertThat(database.value("select id from legacy where valid_to is null"))
                .isEqualTo(expectedId);
    }
}
