package dev.stagecraft.existing;

import static dev.stagecraft.testing.Project.OTHER_TENANT;
import static dev.stagecraft.testing.Project.TENANT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds for every kind of existing table. */
@Tag("sql")
class ExistingStoreTest {
    @TempDir
    Path folder;

    private Kind kind;
    private Project project;
    private TestDatabase database;
    private Staging iso;

    private void open(Kind opened) {
        kind = opened;
        project = Project.of(folder, kind.model);
        database = project.apply(kind.database());
        iso = Staging.of(database, "iso", "currencies");
    }

    @AfterEach
    void close() {
        database.close();
    }

    @ParameterizedTest
    @EnumSource
    void publishesInEveryModeAndRepeatsWithoutWriting(Kind opened) {
        open(opened);
        assertThat(stage("A:1", "B:1").publish("upsert")).isEqualTo("inserted 2");
        assertThat(iso.publish(OTHER_TENANT, "insert_only", "{}")).isEqualTo("inserted 2");
        List<String> written = tuples();
        for (String mode : List.of("upsert", "insert_only", "replace_all")) {
            assertThat(iso.publish(mode)).isEqualTo("skipped 2");
        }
        assertThat(stage("B:2", "C:1").publish(TENANT, "replace_all", "{\"dry_run\": true, \"sample\": 5}"))
                .isEqualTo("deleted 1, inserted 1, updated 1");
        assertThat(tuples()).isEqualTo(written);

        database.execute("update money set note = 'by hand', extra = 'kept' where code = 'B'");
        assertThat(iso.publish("insert_only")).isEqualTo("inserted 1, skipped 1");
        assertThat(iso.publish("replace_all")).isEqualTo("deleted 1, skipped 1, updated 1");
        assertThat(live(TENANT)).containsExactly("B|2|by hand|kept", "C|1|null|fresh");
        assertThat(live(OTHER_TENANT)).containsExactly("A|1|null|fresh", "B|1|by hand|kept");
        assertThat(database.value("select count(*) from money")).isEqualTo(kind.history() ? "6" : "4");

        // Only the rows that a dataset was the last to write are its own to close.
        Staging.of(database, "crypto", "currencies")
                .rows("code, name", "'C', '2'", "'X', '1'")
                .publish("upsert");
        assertThat(stage("A:1").publish("replace_all")).isEqualTo("deleted 1, inserted 1");
        assertThat(database.rows(
                        "select code from refdata_currencies_ledger_tbl where tenant_id = '" + TENANT + "' order by 1"))
                .containsExactly("A", "C", "X");

        written = tuples();
        project.run(database, "create.sql", "populate.sql", "drop.sql", "drop_stores.sql");
        assertThat(tuples()).isEqualTo(written);
        assertThat(database.rows("select relname from pg_class where relname ~ '^(dq|refdata)_' "
                        + "union all select proname from pg_proc where proname ~ '^(dq|refdata)_'"))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"PLAIN", "PARTITIONED"})
    void keepsEveryVersionOfSeveralPublishesInOneTransaction(Kind opened) {
        open(opened);
        stage("A:1", "B:1").publish("upsert");
        database.execute("begin");
        assertThat(stage("A:2", "B:1", "C:1").publish("upsert")).isEqualTo("inserted 1, skipped 1, updated 1");
        assertThat(stage("A:3", "B:2").publish("replace_all")).isEqualTo("deleted 1, updated 2");
        assertThat(stage("B:3").publish("replace_all")).isEqualTo("deleted 1, updated 1");
        assertThat(stage("A:4", "B:3").publish("upsert")).isEqualTo("inserted 1, skipped 1");
        assertThat(stage("A:5").publish("upsert")).isEqualTo("updated 1");
        database.execute("commit");

        assertThat(database.rows(
                        "select code, string_agg(name, '' order by valid_from) from money group by 1 order by 1"))
                .containsExactly("A|12345", "B|123", "C|1");
        assertThat(live(TENANT)).containsExactly("A|5|null|fresh", "B|3|null|fresh");
        assertThat(database.rows("select a.code from money a join money b on a.code = b.code and a.name < b.name "
                        + "where a.valid_to > b.valid_from"))
                .isEmpty();
        if (kind == Kind.COLUMNS) {
            assertThat(database.rows("select code from money where version::text <> name"))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"PLAIN", "COLUMNS", "TRIGGER"})
    void startsAgainWhenAnotherTransactionChangesARow(Kind opened) throws Exception {
        open(opened);
        stage("A:1", "B:1").publish("upsert");
        stage("A:2");
        for (String code : List.of("A", "B")) {
            try (Connection other = database.connect();
                    Statement statement = other.createStatement()) {
                statement.execute(
                        "begin; update money set note = 'meanwhile' where code = '" + code + "' and " + kind.live);
                CompletableFuture<String> publish =
                        CompletableFuture.supplyAsync(() -> iso.publish(code.equals("A") ? "upsert" : "replace_all"));
                statement.execute(
                        "do $$ begin for i in 1 .. 2000 loop exit when exists (select from pg_locks "
                                + "where not granted and pg_backend_pid() = any (pg_blocking_pids(pid))); perform pg_sleep(0.01); end loop; end $$; commit");
                assertThat(publish.get()).isEqualTo(code.equals("A") ? "updated 1" : "deleted 1, skipped 1");
            }
        }
        assertThat(live(TENANT)).containsExactly("A|2|meanwhile|fresh");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "PARTITIONED")
    void aRowThatWasUpdatedByHandStaysItsDatasetsAndOneThatWasInsertedAgainDoesNot(Kind opened) {
        open(opened);
        if (!kind.history()) {
            database.execute("alter table money add id serial unique");
        }
        stage("A:1", "B:1", "C:1", "D:1").publish("upsert");
        stage("B:2", "C:2").publish("upsert");
        byHand("B", false);
        byHand("B", false);
        byHand("C", true);
        byHand("D", false);
        byHand("D", true);
        byHand("D", false);
        assertThat(stage("E:1").publish("replace_all")).isEqualTo("deleted 2, inserted 1");
        assertThat(live(TENANT)).containsExactly("C|by hand|null|fresh", "D|by hand|null|fresh", "E|1|null|fresh");

        stage("C:3").publish("upsert");
        assertThat(stage("E:1").publish("replace_all")).isEqualTo("deleted 1, skipped 1");
    }

    @ParameterizedTest
    @EnumSource
    void claimsAnEqualRowThatHasNoDatasetWithoutWritingIt(Kind opened) {
        open(opened);
        stage("A:1", "B:1", "C:1").publish("upsert");
        database.execute("delete from refdata_currencies_ledger_tbl where code <> 'C'");
        List<String> expectedTuples = tuples();
        Staging other =
                Staging.of(database, "other", "currencies").rows("code, name", "'A', '1'", "'B', '1'", "'C', '1'");
        assertThat(other.publish("upsert")).isEqualTo("skipped 3");
        assertThat(tuples()).isEqualTo(expectedTuples);
        assertThat(other.rows("code, name", "'A', '1'").publish("replace_all")).isEqualTo("deleted 1, skipped 1");
        assertThat(live(TENANT)).containsExactly("A|1|null|fresh", "C|1|null|fresh");
    }

    @ParameterizedTest
    @EnumSource(names = {"PLAIN", "PARTITIONED_BY_PERIOD"})
    void claimsSeveralEqualRowsWithOneKeyTogether(Kind opened) {
        open(opened);
        database.execute(kind.history() ? """
                insert into money (tenant_id, code, name, version, valid_from, valid_to)
                select '%s', 'A', '1', 1, unnest('{-infinity, 2001-01-01}'::timestamptz[]), 'infinity'""".formatted(TENANT) : """
                alter table money drop constraint money_pkey, add id serial unique;
                insert into money select '%s', 'A', '1' from generate_series(1, 2)""".formatted(TENANT));
        stage("A:1").publish("upsert");
        assertThat(stage("B:1").publish("replace_all")).isEqualTo("deleted 2, inserted 1");
    }

    @Test
    void readsTheHistoryOnceHoweverManyRowsWereUpdatedByHand() {
        open(Kind.NULL_ENDED);
        database.execute("insert into dq_currencies_artefact_tbl (dataset_id, code, name) select " + iso.id()
                + ", n, '1' from generate_series(1, 1000) n");
        iso.publish("upsert");
        database.execute("""
                update money set valid_to = now();
                insert into money (tenant_id, code, name, valid_from) select tenant_id, code, '2', now() from money""");
        database.execute("begin");
        assertThat(stage("A:1").publish("replace_all")).isEqualTo("deleted 1000, inserted 1");
        assertThat(Long.parseLong(database.value(
                        "select seq_tup_read + idx_tup_fetch from pg_stat_xact_user_tables where relname = 'money'")))
                .isLessThan(50_000);
    }

    /** Changes a live row as the table's own application would, or deletes it and inserts its key again. */
    private void byHand(String code, boolean again) {
        String row = " where code = '" + code + "' and " + kind.live;
        String insert =
                "insert into money (tenant_id, code, name%s) values ('" + TENANT + "', '" + code + "', 'by hand'%s)";
        switch (kind) {
            case PLAIN, PARTITIONED ->
                database.execute(
                        again
                                ? "delete from money" + row + ";" + insert.formatted("", "")
                                : "update money set name = 'by hand'" + row);
            case TRIGGER, FROZEN_TRIGGER -> {
                database.execute(again ? "delete from money" + row : "");
                database.execute(insert.formatted(
                        ", version, modified_by, performed_by, change_reason_code, change_commentary",
                        ", coalesce((select version from money" + row + "), 0), '', '', '', ''"));
            }
            case COLUMNS, PARTITIONED_BY_PERIOD, NULL_ENDED -> {
                String end = kind == Kind.NULL_ENDED ? "null" : kind.live.substring("valid_to = ".length());
                String version = kind == Kind.NULL_ENDED ? "" : ", version";
                database.execute("update money set valid_to = now()" + row + ";"
                        + insert.formatted(
                                ", valid_from, valid_to" + version,
                                (again ? ", clock_timestamp(), " : ", now(), ")
                                        + end
                                        + version.replace("version", "9")));
            }
        }
    }

    @Test
    void namesWhatTheTableLacks() {
        database = Kind.COLUMNS.database();
        project = Project.of(folder, Kind.COLUMNS.model);
        database.execute("alter table money drop note, drop version, alter name type integer using 0");
        assertThatThrownBy(() -> project.apply(database))
                .hasMessageContainingAll(
                        "public.money",
                        "column note is missing",
                        "column version is missing",
                        "column name is \"integer");
        database.execute("drop table money");
        assertThatThrownBy(() -> project.apply(database)).hasMessageContaining("table public.money does not exist");
        assertThat(database.rows("select relname from pg_class where relname like 'dq%'"))
                .isEmpty();
    }

    @Test
    void aFailureThatRepeatsIsNotTakenForARace() {
        open(Kind.NULL_ENDED);
        database.execute(
                "insert into money (tenant_id, code, name, valid_from) values ('%s', 'A', '1', now() + '1 day')"
                        .formatted(TENANT));
        assertThatThrownBy(() -> stage("A:2").publish("upsert"))
                .hasMessageContainingAll("could not be written", "future");
        database.execute("create unique index names_pk on money (name)");
        assertThatThrownBy(() -> stage("B:1").publish("upsert")).hasMessageContaining("ERROR: duplicate key");
    }

    @Test
    void refusesPeriodsThatAreNotAsTheModelSays() {
        database = Kind.NULL_ENDED.database();
        project = Project.of(folder, Kind.NULL_ENDED.model.replace("open_end: null, ", ""));
        database.execute(
                "insert into money (tenant_id, code, name, valid_from) values ('" + TENANT + "', 'A', '1', now())");
        assertThatThrownBy(() -> project.apply(database))
                .hasMessageContainingAll("has rows that end at NULL", "open_end");
        database.execute("alter table money alter valid_from type date");
        assertThatThrownBy(() -> project.apply(database)).hasMessageContaining("valid_from is a date");
    }

    @ParameterizedTest
    @ValueSource(strings = {"dataset", "tenant"})
    void closesRowsFromBeforeOnlyWithTheTenantsScope(String scope) {
        kind = Kind.PLAIN;
        database = kind.database();
        database.execute(
                "insert into money values ('%s', 'OLD', 'x'), ('%s', 'OLD', 'x')".formatted(TENANT, OTHER_TENANT));
        Project.of(folder, kind.model + "publish: {replace_scope: " + scope + "}")
                .apply(database);
        iso = Staging.of(database, "iso", "currencies");
        assertThat(stage("A:1").publish("replace_all"))
                .isEqualTo(scope.equals("tenant") ? "deleted 1, inserted 1" : "inserted 1");
        assertThat(live(OTHER_TENANT)).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"PLAIN", "PARTITIONED_BY_PERIOD"})
    void namesAKeyWithSeveralLiveRowsRatherThanChangeThemAndClosesThemAll(Kind opened) {
        open(opened);
        database.execute("alter table money drop constraint if exists money_pkey");
        stage("A:1", "B:1", "C:1").publish("upsert");
        database.execute("insert into money select * from money where code = 'A'");
        assertThat(stage("A:1", "B:1").publish("replace_all")).isEqualTo("deleted 1, skipped 2");

        assertThatThrownBy(() -> stage("A:2", "B:1").publish("upsert"))
                .hasMessageContaining("money has several live rows with the key (A)");
        assertThat(stage("B:1").publish("replace_all")).isEqualTo("deleted 2, skipped 1");
    }

    private Staging stage(String... rows) {
        return iso.rows(
                "code, name",
                Stream.of(rows).map(row -> "'" + row.replace(":", "', '") + "'").toArray(String[]::new));
    }

    private List<String> live(String tenant) {
        return database.rows("select code, name, note, extra from money where tenant_id = '%s' and %s order by 1"
                .formatted(tenant, kind.live));
    }

    private List<String> tuples() {
        return database.rows("select tableoid, ctid, xmin from money order by 1, 2");
    }
}
