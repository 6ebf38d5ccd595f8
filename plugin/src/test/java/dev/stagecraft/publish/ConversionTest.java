package dev.stagecraft.publish;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Staged values whose type is not that of the column that they go to, or are looked up in. */
@Tag("sql")
class ConversionTest {
    private static final String SKIP = "{\"on_invalid\": \"skip\"}";

    @TempDir
    Path folder;

    @Test
    void stagedTextLosesNoOffsetAndNoYearIsGuessed() {
        String model =
                "{entity: item, component: shop, key: at, columns: {at: timestamp}, artefact: {columns: {at: text}}}";
        try (TestDatabase database = Project.of(folder, model).database()) {
            Staging items = Staging.of(database, "items", "items")
                    .rows(
                            "at",
                            "'2025-03-01 10:00'",
                            "'2025-03-01T11:00Z'",
                            "'2025-03-01T10:00+05:30'",
                            "'03/04/25'",
                            "'31-Dec-25'",
                            "'today'");
            assertThat(items.failures("{}"))
                    .containsExactly("3|model.fits.at", "4|model.fits.at", "5|model.fits.at", "6|model.fits.at");
        }
    }

    @Test
    void aDomainCutsAndRoundsNothing() {
        try (TestDatabase database = withDomains()) {
            Project.of(folder, """
                    entity: item
                    component: shop
                    key: code
                    columns: {code: iso, price: price, count: whole, mood: mood}
                    artefact:
                      columns: {code: text, price: text, count: numeric, mood: text}
                    """).apply(database);
            Staging items = Staging.of(database, "items", "items")
                    .rows(
                            "code, price, count, mood",
                            "'EUR', '1.5', 2.0, 'good'",
                            "'GBPX', '1', 1, 'good'",
                            "'NOK', '1.005', 1, 'bad'",
                            "'SEK', '1', 1.5, 'bad'",
                            "'USD', 'x', 1, 'odd'");

            assertThat(items.failures("{}"))
                    .containsExactly(
                            "2|model.fits.code",
                            "3|model.fits.price",
                            "4|model.fits.count",
                            "5|model.fits.mood",
                            "5|model.fits.price");
            assertThat(items.publish(Project.TENANT, "upsert", SKIP)).isEqualTo("inserted 1, rejected 4");
            assertThat(database.rows("select code, price, count from shop_items_vw"))
                    .containsExactly("EUR|1.50|2");
        }
    }

    /** The staged values are SQL, and those that fit come first. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            numeric          | real             | 0.1; 16777216; 1.50; 'NaN'; 16777217; 1e39        | 0.1 1.6777216e+07 1.5 NaN
            text             | real             | ' 0.1'; '-Infinity'; '0.123456789012'; '1e-60'; 'x' | 0.1 -Infinity
            bigint           | double precision | 9007199254740992; 9007199254740993                | 9.007199254740992e+15
            double precision | real             | 0.1; 0.123456789012                               | 0.1
            real             | double precision | 0.1                                               | 0.1
            real             | numeric          | 1234567.5                                         | 1234567.5
            real             | integer          | 1234567; 1234567.5                                | 1234567
            double precision | numeric(20,15)   | 0.1; 0.1234567890123456                           | 0.100000000000000
            text[]           | real[]           | '{0.1,null}'; '{0.1,16777217}'                    | {0.1,NULL}
            text             | ratio            | '0.1'; '16777217'                                 | 0.1
            text[]           | short[]          | '{EUR,null}'; '{}'; '{EUR,EURO}'                  | {EUR,NULL} {}
            text             | price[]          | '{1.5}'; '{{1},{1.005}}'                          | {1.50}
            numeric[]        | prices           | '{1.5}'; '{1,1.005}'                              | {1.50}
            text[]           | timestamp[]      | '{2025-01-01}'; '{2025-01-01T10:00+05}'           | {"2025-01-01 00:00:00"}
            text             | time             | '10:00'; '10:00+05'                               | 10:00:00
            """)
    void aValueFitsIfItReadsBackTheSame(String from, String to, String staged, String stored) {
        try (TestDatabase database = withDomains()) {
            Project.of(folder, """
                    entity: item
                    component: shop
                    key: n
                    columns: {n: bigint, v: "%2$s", computed: "%2$s"}
                    artefact: {columns: {v: "%1$s"}}
                    publish: {values: {n: {sql: staged.dq_row_id}, computed: {sql: coalesce(staged.v)}}}
                    """.formatted(from, to)).apply(database);
            Staging items = Staging.of(database, "items", "items").rows("v", staged.split(";", -1));
            database.execute("set extra_float_digits = -5");
            List<String> failures = items.failures("{}");
            items.publish(Project.TENANT, "upsert", SKIP);
            database.execute("set extra_float_digits = 1");

            assertThat(database.value("""
                    select string_agg(v::text, ' ' order by n), string_agg(computed::text, ' ' order by n) from shop_items_vw""")).isEqualTo(stored + "|" + stored);
            int rejected = staged.split(";", -1).length
                    - database.rows("select n from shop_items_vw").size();
            assertThat(failures).hasSize(2 * rejected).allMatch(failure -> failure.contains("|model.fits."));
        }
    }

    @Test
    void aParameterOfAnyTypeIsNeitherCutNorRounded() {
        List<List<String>> cases = List.of(
                List.of("price", "1.5", "1.005", "1.50"),
                List.of("short", "\"EUR\"", "\"EURO\"", "EUR"),
                List.of("price[]", "[1.5, null]", "[1, 1.005]", "{1.50,NULL}"),
                List.of("prices", "[1.5]", "[1.005]", "{1.50}"),
                List.of("real", "0.1", "16777217", "0.1"),
                List.of("numeric(5,2)", "\"1.5\"", "1.005", "1.50"),
                List.of("date", "\"2025-01-01\"", "\"2025-01-01 10:00\"", "2025-01-01"));
        try (TestDatabase database = withDomains()) {
            Project.of(
                            folder,
                            IntStream.range(0, cases.size())
                                    .mapToObj(i -> """
                    entity: item%1$d
                    plural: items%1$d
                    component: shop
                    key: n
                    columns: {n: integer, v: "%2$s"}
                    artefact: {columns: {n: integer}}
                    publish: {params: {v: "%2$s"}, values: {v: {sql: params.v}}}
                    """.formatted(i, cases.get(i).get(0)))
                                    .collect(joining("---\n")))
                    .apply(database);
            for (int i = 0; i < cases.size(); i++) {
                List<String> given = cases.get(i);
                Staging items = Staging.of(database, "items" + i, "items" + i).rows("n", "1");
                assertThatThrownBy(() -> items.publish(Project.TENANT, "upsert", "{\"v\": " + given.get(2) + "}"))
                        .hasMessageContaining("parameter \"v\" does not fit " + given.get(0));
                items.publish(Project.TENANT, "upsert", "{\"v\": " + given.get(1) + "}");
                assertThat(database.value("select v::text from shop_items" + i + "_vw"))
                        .isEqualTo(given.get(3));
            }
        }
    }

    private static TestDatabase withDomains() {
        TestDatabase database = TestDatabase.fresh();
        database.execute("""
                create domain short as varchar(3);
                create domain iso as short;
                create domain price as numeric(5,2);
                create domain prices as price[];
                create domain whole as integer;
                create domain ratio as real;
                create type mood as enum ('good', 'bad')""");
        return database;
    }

    @Test
    void anAmbiguousDateIsNotGuessedAndADefaultMayHoldOperators() {
        try (TestDatabase database = Project.of(folder, """
                entity: event
                component: shop
                key: code
                columns:
                  code: text
                  day: date
                  open: integer
                  noted: {type: timestamp, default_sql: "now() at time zone 'utc'"}
                artefact:
                  columns: {code: text, day: text, open: boolean}
                """).database()) {
            Staging events = Staging.of(database, "events", "events")
                    .rows(
                            "code, day, open",
                            "'a', '2025-04-03', true",
                            "'b', '03/04/2025', true",
                            "'c', '3 Apr 2025', false");

            assertThat(events.failures("{}")).containsExactly("2|model.fits.day");
            assertThat(events.publish(Project.TENANT, "upsert", SKIP)).isEqualTo("inserted 2, rejected 1");
            assertThat(database.rows("select code, day, open from shop_events_vw where noted is not null order by 1"))
                    .containsExactly("a|2025-04-03|1", "c|2025-04-03|0");
        }
    }

    @Test
    void aLiteralThatWouldBeCutOrRoundedIsRefused() {
        assertThat(Project.of(folder, """
                entity: item
                component: shop
                key: code
                columns:
                  code: {type: varchar(3), default: EURO}
                  count: {type: integer, default: 1.5}
                  price: {type: "numeric(5,2)", default: 1.005}
                  cost: {type: "numeric(5,2)", default: 1.250}
                  size: {type: real, default: 16777217}
                  share: {type: real, default: 0.1}
                """).errors())
                .contains(
                        "'EURO' would be cut", "'1.5' would be cut", "'1.005' would be cut", "'16777217' would be cut")
                .doesNotContain("'1.250'", "'0.1'");
    }

    @Test
    void aLookupMatchesAcrossTypesAndReportsANullThatItFinds() {
        try (TestDatabase database = Project.of(folder, """
                entity: branch
                component: retail.bank
                key: number
                columns: {number: integer, code: text, city: {type: text, nullable: true}}
                ---
                entity: clerk
                component: retail.bank
                key: name
                columns: {name: text, city: text, number: integer}
                artefact:
                  columns: {name: text, branch: text, branch_code: integer}
                publish:
                  values:
                    city: {lookup: branch.city, match: {number: trim(staged.branch)}}
                    number: {lookup: branch.number, match: {code: staged.branch_code}}
                """).database()) {
            database.execute(
                    "insert into \"retail.bank_branches_tbl\" (tenant_id, number, code, city) values ('%1$s', 1, '10', 'Oslo'), ('%1$s', 2, '20', null)"
                            .formatted(Project.TENANT));
            Staging clerks = Staging.of(database, "clerks", "clerks")
                    .rows("name, branch, branch_code", "'a', ' 1', 20", "'b', '2', 10", "'c', 'x', 10");

            assertThat(clerks.failures("{}")).containsExactly("2|model.required.city", "3|model.lookup.city");
            assertThat(clerks.publish(Project.TENANT, "upsert", SKIP)).isEqualTo("inserted 1, rejected 2");
            assertThat(database.rows("select name, city, number from \"retail.bank_clerks_vw\""))
                    .containsExactly("a|Oslo|2");
        }
    }
}
