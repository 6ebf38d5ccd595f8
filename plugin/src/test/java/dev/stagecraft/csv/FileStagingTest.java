package dev.stagecraft.csv;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.database.Session;
import dev.stagecraft.database.staging.Load;
import dev.stagecraft.generate.Pipeline;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.TestDatabase;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.postgresql.PGConnection;

/** What a seed script and {@code load} stage on PostgreSQL, for types that the server parses in part. */
@Tag("sql")
class FileStagingTest {
    enum StagingMethod {
        SEED,
        LOAD
    }

    /** A column, and SQL for a random value from the doubles {@code x}, of any magnitude, and {@code r}, from 0 to 1. */
    private record TestColumn(String name, String type, String valueSql) {}

    private static final String TIMESTAMP = "timestamptz '2000-01-01Z' + (r - 0.3) ^ 3 * interval '100000 years'";
    private static final List<TestColumn> COLUMNS = List.of(
            new TestColumn("f8", "double precision", "x"),
            new TestColumn("f8_tie", "double precision", "(r * 1000 - 500)::real"),
            new TestColumn("f8_power", "double precision", "2::float8 ^ (id * 3 % 2097 - 1074)"),
            new TestColumn("f4", "real", "r * 10::float8 ^ (id % 76 - 38)"),
            new TestColumn("f4_tie", "real", "r * 4000000"),
            new TestColumn("f4_power", "real", "2::float8 ^ (id % 277 - 149)"),
            new TestColumn("floats", "double precision[]", "array[x, null]"),
            new TestColumn("number", "numeric", "x"),
            new TestColumn("ean", "numeric(13,0)", "r * 1e12"),
            new TestColumn("price", "numeric(9,2)", "r * 1000"),
            new TestColumn("big", "bigint", "(r - 0.5) * 1.8e19"),
            new TestColumn("cash", "money", "((r - 0.5) * 1e7)::numeric"),
            new TestColumn("cashes", "money[]", "array[(r * 1e4)::numeric]"),
            new TestColumn("day", "date", TIMESTAMP),
            new TestColumn("local", "timestamp", TIMESTAMP),
            new TestColumn("instant", "timestamptz", TIMESTAMP),
            new TestColumn("instants", "timestamptz[]", "array[" + TIMESTAMP + ", 'infinity']"),
            new TestColumn("clock", "time", "case id when 1 then '24:00' else time '0:00' + r * interval '1 day' end"),
            new TestColumn("zoned", "timetz(2)", TIMESTAMP),
            new TestColumn("span", "interval", "(r - 0.5) * interval '100 years'"),
            new TestColumn("minutes", "interval day to minute", "(r - 0.5) * interval '100 years'"),
            new TestColumn("days", "daterange", "daterange((" + TIMESTAMP + ")::date, null)"),
            new TestColumn("period", "tstzrange", "tstzrange(" + TIMESTAMP + ", 'infinity')"),
            new TestColumn("periods", "tstzrange[]", "array[tstzrange(null, " + TIMESTAMP + "), 'empty']"),
            new TestColumn("bounds", "nummultirange", "nummultirange(numrange(r::numeric, 2), numrange(3, null))"),
            new TestColumn("bytes", "bytea", "float8send(x)"),
            new TestColumn("document", "jsonb", "jsonb_build_object('r', r, 'text', E'a\"\\n')"),
            new TestColumn("texts", "text[]", "array[' a', 'NULL', '', E'\\\\\"{,}', r::text]"),
            new TestColumn("nested", "nested_amount", "r * 1000"),
            new TestColumn("amounts", "amount[]", "array[r * 1000]"),
            new TestColumn("code", "barcode", "r * 1e12"),
            new TestColumn("fee", "fee", "(r * 1e4)::numeric"),
            new TestColumn("birthday", "birthday", TIMESTAMP),
            new TestColumn("stay", "stay", "stay((" + TIMESTAMP + ")::date, null)"));

    private static final String MODEL = """
            entity: item
            component: shop
            key: id
            columns:
              id: integer
            %s
            artefact: true
            ---
            {dataset: items, entity: item%%s}
            """.formatted(COLUMNS.stream()
            .map(column -> "  %s: {type: '%s', nullable: true}".formatted(column.name(), column.type()))
            .collect(joining("\n")));

    private static TestDatabase database;

    @TempDir
    Path directory;

    @BeforeAll
    static void createDatabase(@TempDir Path modelsDirectory) {
        database = TestDatabase.fresh();
        database.execute("""
                create domain amount as numeric(9,2);
                create domain nested_amount as amount;
                create domain barcode as numeric(13,0);
                create domain fee as money;
                create domain birthday as date;
                create type stay as range (subtype = date)""");
        Project.of(modelsDirectory, MODEL.formatted("")).apply(database);
    }

    @AfterAll
    static void dropDatabase() {
        database.close();
    }

    private void stageFile(StagingMethod method, String text) throws SQLException {
        database.execute("select dq_dataset_clear_fn(dq_dataset_id_fn('items'))");
        Project project =
                Project.of(directory, MODEL.formatted(", file: items.csv")).file("items.csv", text);
        if (method == StagingMethod.SEED) {
            project.run(database, "populate.sql");
            return;
        }
        try (Session session = Session.open(database.address())) {
            Load.run(session, Pipeline.model(directory), "items", null, null, rowCount -> {});
        }
    }

    @ParameterizedTest
    @EnumSource
    void stagesWhateverPostgresPrints(StagingMethod method) throws SQLException, IOException {
        Random random = new Random(1);
        List<String> specialValues = List.of("-0", "Infinity", "-Infinity", "5e-324", "1e23", "1.7976931348623157e308");
        String inputs = IntStream.range(0, 700)
                .mapToObj(id -> "(%s, '%s'::float8, %s::float8)"
                        .formatted(
                                id,
                                id < specialValues.size()
                                        ? specialValues.get(id)
                                        : Math.scalb(random.nextDouble(-1, 1), random.nextInt(-1000, 1000)),
                                random.nextDouble()))
                .collect(joining(", "));
        String values = COLUMNS.stream()
                .map(column -> "(%s)::%s as \"%s\"".formatted(column.valueSql(), column.type(), column.name()))
                .collect(joining(", "));
        String names = COLUMNS.stream().map(column -> '"' + column.name() + '"').collect(joining(", "));
        String expected = printCsv("select id, " + values + " from (values " + inputs + ") v (id, x, r)");

        stageFile(method, expected);

        assertThat(printCsv("select id, " + names + " from dq_items_artefact_tbl order by id")
                        .lines())
                .containsExactlyElementsOf(expected.lines().toList());
    }

    private static String printCsv(String query) throws SQLException, IOException {
        try (Connection connection = database.connect();
                var statement = connection.createStatement()) {
            statement.execute("set time zone 'Europe/Amsterdam'");
            StringWriter text = new StringWriter();
            connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyOut("copy (" + query + ") to stdout (format csv, header)", text);
            return text.toString();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cash     | 1.005               | `decimal`
            cash     | $1.005              | 1.005
            cash     | $1,5                | 1,5
            cashes   | {0.005}             | more decimals than money
            fee      | 0.005               | 0.005
            fee      | 12.500              | `decimal`
            nested   | 0.005               | 0.005
            nested   | 12.500              | `decimal`
            nested   | NaN                 | not a number
            amounts  | {1,0.005}           | 0.005
            amounts  | {1,NaN}             | not a number
            code     | 4.00638E+12         | lost digits
            birthday | 03/04/25            | `date_format`
            birthday | 250403              | `date_format`
            birthday | today               | `date_format`
            stay     | [03/04/25,03/05/25) | `date_format`
            days     | [03/04/25,03/05/25) | `date_format`
            minutes  | 90 seconds          | more precise
            """)
    void rejectsCellThatPostgresWouldRoundOrGuess(String column, String cell, String message) {
        for (StagingMethod method : StagingMethod.values()) {
            assertThatThrownBy(() -> stageFile(method, "id\t" + column + "\n1\t" + cell + "\n"), "%s", method)
                    .hasMessageContainingAll("items.csv:2", column + ": '" + cell + "'", message);
            assertThat(database.rows("select from dq_items_artefact_tbl")).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void readsMoneyAndRangesInTheFilesNotation(StagingMethod method) throws SQLException {
        stageFile(method, "id;cash;days;birthday\n1;1.234,5;[03.04.2025,13.04.2025);31 Dec 1985\n");

        assertThat(database.value("select cash::numeric, days, birthday from dq_items_artefact_tbl"))
                .isEqualTo("1234.50|[2025-04-03,2025-04-13)|1985-12-31");
    }
}
