package dev.stagecraft.existing;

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
import org.junit.jupiter.params.provider.ValueSource;

/** Tables whose stored values depend on the time zone of the writer. */
@Tag("sql")
class TimeZoneTest {
    @TempDir
    Path directory;

    @AutoClose
    private final TestDatabase database = TestDatabase.fresh();

    private static final String NEW_YORK = "time_zone: America/New_York";
    private static final String IS_RECENT = "(now() at time zone 'America/New_York') - %s between '0' and '1 minute'";

    private void setDatabaseTimeZone() {
        database.execute(
                "do $$ begin execute format('alter database %I set timezone = %L', current_database(), 'America/New_York'); end $$");
    }

    private Staging applyModel(String storeOptions, String moreYaml) {
        return LegacyItems.applyModel(database, directory, storeOptions, moreYaml);
    }

    @Test
    void refusesATimestampPeriodOnceTheDatabaseHasAnotherZone() {
        LegacyItems.createTable(database, "timestamp");
        Staging items = applyModel("open_end: null", "").rows("code, name", "'a', '1'");
        setDatabaseTimeZone();
        assertThatThrownBy(() -> items.publish("upsert")).hasMessageContainingAll("valid_from, valid_to", NEW_YORK);
        assertThatThrownBy(() -> applyModel("open_end: null", "")).hasMessageContaining(NEW_YORK);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void writesATimestampPeriodInTheDeclaredZone(boolean triggers) {
        LegacyItems.createTable(database, "timestamp");
        if (triggers) {
            database.execute("""
                    create function add_version() returns trigger language plpgsql as $$ begin
                        update legacy set valid_to = now() where code = new.code and valid_to = '9999-12-31';
                        new.valid_from := now();
                        return new;
                    end $$;
                    create trigger add_version before insert on legacy for each row execute function add_version()""");
        }
        database.execute("set timezone = 'Asia/Tokyo'");
        Staging items = applyModel("open_end: 9999-12-31, triggers: " + triggers + ", " + NEW_YORK, "");
        items.rows("code, name", "'a', '1'", "'b', '1'").publish("upsert");
        assertThat(items.rows("code, name", "'a', '2'").publish("replace_all")).isEqualTo("deleted 1, updated 1");
        assertThat(database.rows("select code, name, valid_to = '9999-12-31', %s, %s from legacy order by 1, 2"
                        .formatted(IS_RECENT.formatted("valid_from"), IS_RECENT.formatted("valid_to"))))
                .containsExactly("a|1|f|t|t", "a|2|t|t|f", "b|1|f|t|t");
        assertThat(database.value("show timezone")).isEqualTo("Asia/Tokyo");
    }

    @Test
    void fillsATimestampDefaultInTheDeclaredZoneAndCastsStagedTextInUtc() {
        database.execute("create table events (code text, starts_at timestamptz, created_at timestamp default now())");
        setDatabaseTimeZone();
        String model = """
                entity: event
                component: shop
                key: code
                tenant: false
                history: false
                columns: {code: text, starts_at: timestamptz}
                artefact: {columns: {code: text, starts_at: text}}
                store: {table: events, %s}""";
        assertThatThrownBy(() -> Project.of(directory, model.formatted("")).apply(database))
                .hasMessageContainingAll("created_at", NEW_YORK);
        Project.of(directory, model.formatted(NEW_YORK)).apply(database);
        Staging.of(database, "events", "events")
                .rows("code, starts_at", "'a', '2020-01-01 12:00'")
                .publish("upsert");
        assertThat(database.value("select starts_at = '2020-01-01 12:00+00', " + IS_RECENT.formatted("created_at")
                        + " from events"))
                .isEqualTo("t|t");
    }

    @ParameterizedTest
    @ValueSource(strings = {"9999-12-31", "get_open_end()"})
    void readsAnOpenEndWithNoOffsetInTheDeclaredZoneFromAnySession(String openEnd) {
        LegacyItems.createTable(database, "timestamptz");
        database.execute("""
                create function get_open_end() returns timestamptz language sql immutable as $$ select '9999-12-31'::timestamptz $$;
                set timezone = 'America/New_York';
                insert into legacy values ('a', '1', now(), '9999-12-31')""");
        assertThatThrownBy(() -> applyModel("open_end: " + openEnd, "")).hasMessageContaining("time_zone");
        database.execute("set timezone = 'Asia/Tokyo'");
        Staging items = applyModel("open_end: " + openEnd + ", " + NEW_YORK, "");
        assertThat(items.rows("code, name", "'a', '2'", "'b', '1'").publish("upsert"))
                .isEqualTo("inserted 1, updated 1");
        assertThat(database.rows("select code, name from legacy where valid_to = '9999-12-31 00:00-05' order by 1"))
                .containsExactly("a|2", "b|1");
    }

    @Test
    void refusesAnOpenEndWithNoOffsetForAnEmptyTableInAnotherZone() {
        LegacyItems.createTable(database, "timestamptz");
        setDatabaseTimeZone();
        assertThatThrownBy(() -> applyModel("open_end: 9999-12-31", ""))
                .hasMessageContainingAll("another value in the time zone America/New_York than in UTC", "time_zone");
    }

    @Test
    void runsAHandWrittenBodyInTheDeclaredZone() {
        LegacyItems.createTable(database, "timestamp");
        new Project(directory)
                .file("body.sql", "insert into legacy (code, valid_from) select code, now() from {batch} b;");
        applyModel(NEW_YORK, "publish: {body: body.sql}")
                .rows("code, name", "'a', '1'")
                .publish("upsert");
        assertThat(database.value("select " + IS_RECENT.formatted("valid_from") + " from legacy"))
                .isEqualTo("t");
    }

    @ParameterizedTest
    @ValueSource(strings = {"New York", "'+05:00'"})
    void rejectsATimeZoneThatIsNoIanaName(String timeZone) {
        assertThat(LegacyItems.buildProject(directory, "time_zone: " + timeZone, "")
                        .errors())
                .contains("is no time zone name");
    }
}
