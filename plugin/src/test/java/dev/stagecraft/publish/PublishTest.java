package dev.stagecraft.publish;

import static dev.stagecraft.testing.Project.OTHER_TENANT;
import static dev.stagecraft.testing.Project.SYSTEM;
import static dev.stagecraft.testing.Project.TENANT;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The publish function's contract, on a plain entity. */
@Tag("sql")
class PublishTest {
    static final String CURRENCY = """
            entity: currency
            component: refdata
            key: code
            columns:
              code: text
              note: {type: text, nullable: true}
            artefact: true
            """;

    @TempDir
    Path folder;

    private TestDatabase database;

    @AfterEach
    void close() {
        database.close();
    }

    private Staging start(String yaml) {
        database = Project.of(folder, yaml).database();
        return Staging.of(database, "iso", "currencies");
    }

    private List<String> live() {
        return database.rows("select code, note, version from refdata_currencies_vw where tenant_id = '" + TENANT
                + "' order by code");
    }

    @Test
    void eachModeFollowsItsColumnOfTheTable() {
        Staging iso = start(CURRENCY);
        assertThat(iso.rows("code, note", "'A', 'a'", "'B', 'b'", "'C', 'c'").publish("upsert"))
                .isEqualTo("inserted 3");
        iso.rows("code, note", "'A', 'a'", "'B', 'changed'", "'D', 'd'");
        assertThat(iso.publish("insert_only")).isEqualTo("inserted 1, skipped 2");
        assertThat(iso.publish("upsert")).isEqualTo("skipped 2, updated 1");
        assertThat(iso.publish("replace_all")).isEqualTo("deleted 1, skipped 3");
        assertThat(live()).containsExactly("A|a|1", "B|changed|2", "D|d|1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"upsert", "insert_only", "replace_all"})
    void aRepeatWritesNothingAndRaisesNoNotice(String mode) throws SQLException {
        Staging iso = start(CURRENCY).rows("code", "'A'", "'B'");
        iso.publish(mode);
        List<String> before = database.rows("select ctid, xmin, * from refdata_currencies_tbl");
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            statement.execute(iso.publishing(TENANT, mode, "{\"not_ours\": 1, \"sample\": 3}"));
            assertThat((Object) statement.getWarnings()).isNull();
        }
        assertThat(database.rows("select ctid, xmin, * from refdata_currencies_tbl"))
                .isEqualTo(before);
    }

    @Test
    void aDuplicateKeyIsRefusedByName() {
        Staging iso = start(CURRENCY).rows("code", "'EUR'", "'NOK'", "'EUR'");
        assertThatThrownBy(() -> iso.publish("upsert"))
                .hasMessageContainingAll("model.key_unique", "2 of 3", "EUR [row 1], EUR [row 3]");
        assertThat(live()).isEmpty();
    }

    @Test
    void anotherTenantsRowsAreNeitherSeenNorClosed() {
        Staging iso = start(CURRENCY + "publish: {replace_scope: tenant}")
                .rows("code, note", "'EUR', 'theirs'", "'NOK', 'theirs'");
        iso.publish(OTHER_TENANT, "upsert", "{}");
        assertThat(iso.rows("code, note", "'EUR', 'ours'").publish("insert_only"))
                .isEqualTo("inserted 1");
        assertThat(iso.rows("code", "'SEK'").publish("replace_all")).isEqualTo("deleted 1, inserted 1");
        assertThat(database.rows("select code, note from refdata_currencies_vw where tenant_id = '" + OTHER_TENANT
                        + "' order by 1"))
                .containsExactly("EUR|theirs", "NOK|theirs");
    }

    @Test
    void versionsCountOnAfterADeleteAndAReturnWithinOneTransaction() {
        Staging iso = start(CURRENCY);
        database.execute("begin");
        iso.rows("code", "'A'", "'B'").publish("replace_all");
        iso.rows("code", "'B'").publish("replace_all");
        iso.rows("code", "'A'", "'B'").publish("replace_all");
        assertThat(live()).containsExactly("A|null|2", "B|null|1");
        assertThat(database.value(
                        "select min(valid_to) < max(valid_from) from refdata_currencies_tbl where code = 'A'"))
                .isEqualTo("t");
    }

    @Test
    void aNullIsAValueLikeAnyOther() {
        Staging iso = start(CURRENCY);
        database.execute("begin");
        Stream.of("null", "'x'", "null")
                .forEach(note -> iso.rows("code, note", "'A', " + note).publish("upsert"));
        assertThat(database.rows("""
                select version, note, valid_to = lead(valid_from, 1, 'infinity') over (order by version)
                from refdata_currencies_tbl order by version""")).containsExactly("1|null|t", "2|x|t", "3|null|t");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "json; {\"a\": 1}; {\"a\": 2}",
                "jsonb; [1.0]; [1.00]",
                "numeric; 1.0; 1.00",
                "interval; 1 day; 24 hours",
                "box; (0,0),(1,4); (0,0),(2,2)",
                "point; (1,2); (2,1)",
                "double precision; 0.1; 0.10000000000000002",
                "numeric[]; {1.0}; {1.00}",
                "int4range; [1,3); [1,4)",
                "xml; <a/>; <b/>",
                "char(3); a; b",
                "bytea; ab; ac"
            })
    void equalMeansTheSameValue(String type, String first, String second) {
        Staging iso = start(CURRENCY.replace("type: text,", "type: '" + type + "',"));
        database.execute("set extra_float_digits = 0");
        iso.rows("code, note", "'A', '" + first + "'").publish("upsert");
        assertThat(iso.publish("upsert")).isEqualTo("skipped 1");
        assertThat(iso.rows("code, note", "'A', '" + second + "'").publish("upsert"))
                .isEqualTo("updated 1");
    }

    @Test
    void awkwardNamesAndTextWork() {
        List<String> names = List.of(
                "user",
                "order",
                "action",
                "p_mode",
                "inserted",
                "record_count",
                "s",
                "l",
                "c",
                "k",
                "new",
                "old",
                "last",
                "batch",
                "found",
                "loop",
                "id",
                "n",
                "h",
                "rule",
                "staged",
                "Mixed Case",
                "it's $$",
                "100%");
        String description = "'$$ */ \\u ${rate}\r\nnext";
        database = Project.of(
                        folder,
                        """
                entity: the thing
                component: Odd
                description: "'$$ */ \\\\u ${rate}\\r\\nnext"
                key: [user, order]
                unique: [action]
                artefact: true
                columns:
                """
                                + names.stream()
                                        .map(name -> "  \"" + name + "\": {type: text, default: \"$$'\"}\n")
                                        .collect(joining()))
                .database();
        database.execute("select dq_datasets_upsert_fn('d', 'the things')");
        Staging odd = new Staging(database, "d", "the things");
        database.execute("insert into \"dq_the things_artefact_tbl\" (dataset_id) values (" + odd.id() + ")");
        assertThat(odd.publish("upsert")).isEqualTo("inserted 1");
        database.execute(
                "update \"dq_the things_artefact_tbl\" set inserted = 'x'; update \"Odd_the things_vw\" set new = 'direct'");
        assertThat(odd.publish("replace_all")).isEqualTo("updated 1");
        assertThat(database.value("select \"it's $$\", inserted, version from \"Odd_the things_vw\""))
                .isEqualTo("$$'|x|3");
        assertThat(database.value("select obj_description('\"Odd_the things_tbl\"'::regclass)"))
                .isEqualTo(description);
    }

    @Test
    void eachBadCallNamesItsCauseAndWritesNothing() {
        Staging iso = start(
                        CURRENCY + "---\n" + CURRENCY.replace("currency", "country") + "publish: {system_only: true}")
                .rows("code", "'A'");
        Staging other = Staging.of(database, "other", "countries").rows("code", "'A'");
        BiConsumer<String, String> refused = (arguments, cause) -> assertThatThrownBy(
                        () -> database.execute("select refdata_publish_currencies_from_dq_fn(" + arguments + ")"))
                .hasMessageContaining(cause);
        String tenant = ", '" + TENANT + "'";
        refused.accept(iso.id() + tenant + ", null", "unknown mode (null)");
        refused.accept(iso.id() + tenant + ", 'merge'", "unknown mode \"merge\"");
        refused.accept(iso.id() + ", null", "the target tenant is null");
        refused.accept("gen_random_uuid()" + tenant, "unknown dataset");
        refused.accept("null" + tenant, "unknown dataset (null)");
        refused.accept(other.id() + tenant, "is of artefact type \"countries\", not \"currencies\"");
        refused.accept(iso.id() + tenant + ", 'upsert', '[]'", "must be a JSON object");
        refused.accept(iso.id() + tenant + ", 'upsert', '{\"on_invalid\": \"ignore\"}'", "unknown on_invalid");
        refused.accept(iso.id() + tenant + ", 'upsert', '{\"dryRun\": true}'", "misspelt dry_run");
        iso.rows("code, tenant_id", "'A'" + tenant);
        refused.accept(iso.id() + tenant, "staged outside the system tenant");
        iso.rows("code");
        refused.accept(iso.id() + tenant + ", 'replace_all'", "is empty");
        assertThatThrownBy(() -> other.publish("upsert")).hasMessageContaining("system_only");
        assertThat(other.publish(SYSTEM, "upsert", "{}")).isEqualTo("inserted 1");
        assertThat(database.rows("select * from refdata_currencies_tbl")).isEmpty();
    }

    @Test
    void replaceAllClosesOnlyWhatItsDatasetWroteLast() {
        Staging iso = start(CURRENCY).rows("code", "'A'", "'B'", "'C'");
        iso.publish("upsert");
        Staging.of(database, "crypto", "currencies")
                .rows("code, note", "'B', 'taken'", "'X', null")
                .publish("upsert");
        database.execute("update refdata_currencies_tbl set note = 'by hand' where code = 'C';"
                + "insert into refdata_currencies_tbl (tenant_id, code) values ('" + TENANT + "', 'H')");
        assertThat(iso.rows("code").publish(TENANT, "replace_all", "{\"allow_empty\": true}"))
                .isEqualTo("deleted 2");
        assertThat(live()).containsExactly("B|taken|2", "H|null|1", "X|null|1");
    }

    @Test
    void aDryRunCountsAlikeAndChangesNothing() {
        Staging iso = start(CURRENCY).rows("code", "'A'", "'B'");
        iso.publish("upsert");
        iso.rows("code, note", "'B', 'b'", "'C', 'c'");
        String counts = iso.publish(TENANT, "replace_all", "{\"dry_run\": true, \"sample\": 2}");
        assertThat(live()).containsExactly("A|null|1", "B|null|1");
        assertThat(counts).isEqualTo("deleted 1, inserted 1, updated 1").isEqualTo(iso.publish("replace_all"));
        assertThat(database.rows("select mode, inserted, updated, deleted from dq_publications_tbl order by id"))
                .containsExactly("upsert|2|0|0", "replace_all|1|1|1");
    }

    @Test
    void anIgnoredChangeAloneMakesNoVersion() {
        Staging iso = start(
                CURRENCY.replace("  code: text", "  code: text\n  name: text") + "publish: {ignore_changes: [note]}");
        iso.rows("code, name, note", "'A', 'a', '1'").publish("upsert");
        assertThat(iso.rows("code, name, note", "'A', 'a', '2'").publish("upsert"))
                .isEqualTo("skipped 1");
        assertThat(iso.rows("code, name, note", "'A', 'b', '3'").publish("upsert"))
                .isEqualTo("updated 1");
        assertThat(live()).containsExactly("A|3|2");
    }

    @Test
    void withNoTenantAndNoHistoryRowsChangeInPlace() {
        Staging iso = start(CURRENCY + "tenant: false\nhistory: false").rows("code", "'A'", "'B'");
        assertThat(database.value("select * from refdata_publish_currencies_from_dq_fn(" + iso.id() + ", null)"))
                .isEqualTo("inserted|2");
        assertThat(iso.rows("code, note", "'A', 'a'").publish("replace_all")).isEqualTo("deleted 1, updated 1");
        assertThat(database.rows("select code, note from refdata_currencies_tbl"))
                .containsExactly("A|a");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void uniqueValuesMayBeSwappedOrHandedOnButNotTaken(boolean history) {
        Staging iso = start(CURRENCY + "unique: [note]\nhistory: " + history);
        iso.rows("code, note", "'A', '1'", "'B', '2'").publish("upsert");
        iso.rows("code, note", "'A', '2'", "'B', '1'");
        assertThat(iso.publish("insert_only")).isEqualTo("skipped 2");
        assertThat(iso.publish("upsert")).isEqualTo("updated 2");
        iso.rows("code, note", "'C', '1'");
        assertThatThrownBy(() -> iso.publish("upsert")).hasMessageContainingAll("model.free.note", "C = 1");
        assertThat(iso.publish("replace_all")).isEqualTo("deleted 2, inserted 1");
    }

    @Test
    void aRejectedRowKeepsItsLiveRowAndAnUnknownKeyClosesNothing() {
        Staging iso = start(CURRENCY.replace("artefact: true", "artefact: {lenient: true}")
                + "checks: [\"note <> 'bad'\"]\npublish: {on_invalid: skip}");
        iso.rows("code", "'A'", "'B'", "'C'").publish("upsert");
        assertThat(iso.rows("code, note", "'A', 'bad'", "null, 'b'", "'D', 'd'").publish("insert_only"))
                .isEqualTo("inserted 1, rejected 2");
        assertThat(iso.publish("replace_all")).contains("rejected 2").doesNotContain("deleted");
        assertThat(iso.failures("{}")).containsExactly("1|model.check.1", "2|model.key_present");
        assertThat(iso.rows("code, note", "'A', 'bad'", "'B', 'b'").publish("replace_all"))
                .isEqualTo("deleted 2, rejected 1, updated 1");
        assertThat(live()).containsExactly("A|null|1", "B|b|2");
    }

    @Test
    void plainSqlKeepsHistoryToo() {
        start(CURRENCY);
        database.execute("""
                begin;
                insert into refdata_currencies_tbl (tenant_id, code, note) values ('%1$s', 'A', 'one');
                update refdata_currencies_tbl set note = 'two' where code = 'A';
                update refdata_currencies_tbl set note = 'two';
                update refdata_currencies_tbl set note = 'three', version = 99 where code = 'A';
                delete from refdata_currencies_tbl where code = 'A';
                insert into refdata_currencies_vw (tenant_id, code, note) values ('%1$s', 'A', 'four');
                update refdata_currencies_vw set code = 'B';
                commit""".formatted(TENANT));
        assertThat(database.rows("""
                select code, version, note, valid_to = 'infinity', valid_from >= lag(valid_to, 1, '-infinity') over (partition by code order by version)
                from refdata_currencies_tbl order by 1, 2"""))
                .containsExactly("A|1|one|f|t", "A|2|two|f|t", "A|3|three|f|t", "A|4|four|f|t", "B|1|four|t|t");
        assertThatThrownBy(() -> database.execute(
                        "insert into refdata_currencies_tbl (tenant_id, code) values ('" + TENANT + "', 'B')"))
                .hasMessageContaining("duplicate key");
    }
}
