package dev.stagecraft.database.staging;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.database.Session;
import dev.stagecraft.diagnostic.Diagnostic;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Shop;
import dev.stagecraft.testing.TestDatabase;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Seed scripts and {@code load}, which must agree on every file. */
@Tag("sql")
class StagingTest {
    @TempDir
    Path folder;

    private Project project;
    private TestDatabase database;

    @BeforeEach
    void create() {
        project = Shop.in(folder);
        database = project.database();
    }

    @AfterEach
    void drop() {
        database.close();
    }

    private Load.Result load(String text, LongConsumer progress) throws SQLException {
        project.file("new.csv", text);
        try (Session session = Session.open(database.address())) {
            return Load.run(session, project.generate().model(), "products", folder.resolve("new.csv"), null, progress);
        }
    }

    private void stage(String way, String text) throws SQLException {
        if (way.equals("new.csv")) {
            load(text, rows -> {});
        } else {
            project.file(way, text).run(database, "populate.sql");
        }
    }

    @Test
    void aTableThatIsBehindItsModelTakesNoRows() {
        project.file("model.yaml", Shop.MODELS.replace("(6,2)", "(6,3)"));
        assertThatThrownBy(() -> load("sku,price\nL,0.125\n", rows -> {}))
                .hasMessageContainingAll("price is numeric(6,2), and not numeric(6,3)", "stagecraft:migrate");
        project.file("model.yaml", Shop.MODELS.replace("specs:", "details:"));
        assertThatThrownBy(() -> load("sku\nL\n", rows -> {})).hasMessageContaining("details is missing");
        assertThat(database.rows(Shop.STAGED)).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "numeric(5)|1",
                "bpchar(3)|a",
                "bpchar|a",
                "int4[][]|{{1}}",
                "float(9)|1",
                "interval year|1 year",
                "time(2) with time zone|10:00Z"
            })
    void aTypeThatTheServerSpellsOtherwiseIsNoDifference(String type, String cell) throws SQLException {
        database.close();
        database = project.file("model.yaml", Shop.MODELS.replace("daterange", "'" + type + "'"))
                .database();
        assertThat(load("sku,season\nL," + cell + "\n", rows -> {}).rows()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"products.csv", "new.csv"})
    void stagesEachRowUnderItsLineWithTextIntactAndDefaultsFilled(String way) throws SQLException {
        database.execute("set time zone 'Asia/Tokyo'");
        stage(way, """
                Products
                SKU;Name;Price;Added;Specs
                1;"it's $$ ${x} \\N\t?
                two";1,25;2025-03-01T10:00+05:30;{"a": "\\\\"}

                2;"";;2025-03-01T10:00;
                007;;-3;;null
                """);
        database.execute("set time zone 'UTC'");

        assertThat(
                        database.rows(
                                "select dq_row_id, sku, name, price, added, specs::text is null, specs -> 'a' from dq_products_artefact_tbl order by 1"))
                .containsExactly(
                        "3|1|it's $$ ${x} \\N\t?\ntwo|1.25|2025-03-01 04:30:00+00|f|\"\\\\\"",
                        "6|2||1.50|2025-03-01 10:00:00+00|t|null",
                        "7|007|null|-3.00|2020-01-01 00:00:00+00|f|null");
        assertThat(database.value("select source from dq_loads_tbl")).isEqualTo(way);
    }

    @ParameterizedTest
    @ValueSource(strings = {"products.csv", "new.csv"})
    void aBadFileNamesItsCellsAndChangesNothing(String way) {
        assertThatThrownBy(() -> stage(way, "sku,specs\nA,1\n\nB,{oops\n"))
                .hasMessageContainingAll(way + ":4", "specs", "{oops", "invalid input syntax for type json");
        assertThatThrownBy(() -> stage(way, "sku,season\nA,\"[03/04/2025,)\"\n"))
                .hasMessageContainingAll(way + ":2", "season");
        assertThatThrownBy(() -> stage(way, "sku,price\nA,1.005\nB,1\nAPPLE,1\n"))
                .hasMessageContainingAll(way + ":2:2: price: '1.005'", way + ":4:1: sku: 'APPLE'");
        assertThat(database.rows(Shop.STAGED)).containsExactly("2|A|Apple|2.00", "3|B|Bean|1.50");
    }

    @ParameterizedTest
    @ValueSource(strings = {"products.csv", "new.csv"})
    void aDomainRoundsNothingAndKeepsItsCheck(String way) throws SQLException {
        project.run(database, "drop.sql", "drop_stores.sql");
        database.execute("create domain amount as numeric(6,2) check (value > 0)");
        project.file("model.yaml", Shop.MODELS.replace("type: daterange", "type: amount"))
                .apply(database);

        assertThatThrownBy(() -> stage(way, "sku,season\nA,1.005\n")).hasMessageContainingAll(way + ":2", "1.005");
        assertThatThrownBy(() -> stage(way, "sku,season\nA,1\nB,-1\n"))
                .hasMessageContainingAll(way + ":3", "amount_check");
        stage(way, "sku,season\nA,1.5\nB,\n");
        assertThat(database.rows("select season from dq_products_artefact_tbl order by 1"))
                .containsExactly("1.50", "null");
    }

    @ParameterizedTest
    @ValueSource(strings = {"products.csv", "new.csv"})
    void randomTextAndNumbersArriveAsTheyWereWritten(String way) throws SQLException {
        Random random = new Random(1);
        List<String> pieces = List.of(
                "a",
                " ",
                "\"",
                "'",
                ",",
                ";",
                "\t",
                "\n",
                "\\",
                "\\.",
                "\\N",
                "$$",
                "${",
                "?",
                "é",
                "😀",
                "\n\\ir x\n");
        StringBuilder file = new StringBuilder("sku,name,price\n");
        List<String> expected = new ArrayList<>();
        for (int row = 0; row < 500; row++) {
            String name = random.ints(random.nextInt(6), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(joining());
            BigDecimal price = BigDecimal.valueOf(random.nextInt(-999_999, 1_000_000), 2);
            file.append(String.format(Locale.GERMANY, "%d,\"%s\",\"%,.2f\"\n", row, name.replace("\"", "\"\""), price));
            expected.add(name + "|" + price);
        }
        stage(way, file.toString());

        assertThat(database.rows("select name, price from dq_products_artefact_tbl order by dq_row_id"))
                .isEqualTo(expected);
    }

    @Test
    void loadNamesEveryCellThatOnlyTheServerCanJudge() {
        project.run(database, "drop.sql", "drop_stores.sql");
        database.execute("create type mood as enum ('calm'); create domain share as integer check (value < 9)");
        project.file(
                        "model.yaml",
                        Shop.MODELS.replace(
                                "  specs:",
                                "  mood: {type: mood, nullable: true}\n  share: {type: share, nullable: true}\n  specs:"))
                .apply(database);

        assertThatThrownBy(() -> stage("new.csv", """
                        sku,specs,season,mood,share
                        A,{oops,empty,calm,1
                        B,{},"[2025-02-01,2025-01-01)",it's $$,9
                        APPLE,,,,
                        C,1,,angry,
                        """))
                .hasMessageContainingAll(
                        "6 errors",
                        "new.csv:2:2: specs: '{oops'",
                        "new.csv:3:3: season",
                        "new.csv:3:4: mood: 'it's $$'",
                        "new.csv:3:5: share: '9'",
                        "new.csv:4:1: sku",
                        "new.csv:5:4: mood: 'angry'");
        assertThatThrownBy(() -> stage("new.csv", "sku,mood\n" + "A,calm\nB,angry\n".repeat(2500)))
                .hasMessageContainingAll("101 errors", "2500 cells under 'mood' are bad", "new.csv:201:2");
        assertThat(database.rows(Shop.STAGED)).containsExactly("2|A|Apple|2.00", "3|B|Bean|1.50");
    }

    @Test
    void aBrokenCheckNamesItsLine() {
        assertThatThrownBy(() -> stage("new.csv", "sku\n\nA\nBAD\n"))
                .hasMessageContainingAll("new.csv:4:1", "check constraint");
        assertThatThrownBy(() -> stage("new.csv", "sku,added\n\nA,\nBAD,\n"))
                .hasMessageContainingAll("new.csv:4:1", "check constraint");
    }

    @Test
    void aLargeLoadIsSortedAndStillKnowsItsLines() throws SQLException {
        restage("{sku: integer}", ", checks: [sku <> 0]");
        String file = IntStream.range(0, 9000).mapToObj(i -> 9000 - i + "\n").collect(joining("", "sku\n", ""));

        load(file, rows -> {});
        assertThat(database.value("select count(*) from dq_products_artefact_tbl where dq_row_id = 9002 - sku"))
                .isEqualTo("9000");
        assertThat(database.rows("select sku from dq_products_artefact_tbl where sku in (9, 10) order by ctid"))
                .containsExactly("9", "10");
        assertThatThrownBy(() -> load(file.replace("\n4500\n", "\n0\n"), rows -> {}))
                .hasMessageContainingAll("new.csv:4502:1", "check constraint");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sku\n2\n1\n", "sku,n\n2,\n1,\n"})
    void aComputedDefaultGetsTheRowsInTheFilesOrder(String file) throws SQLException {
        database.execute("create sequence counter");
        restage("{sku: integer, n: {type: bigint, default_sql: \"nextval('counter')\"}}", "");

        load(file, rows -> {});
        assertThat(database.rows("select sku from dq_products_artefact_tbl order by n"))
                .containsExactly("2", "1");
    }

    private void restage(String columns, String artefact) {
        project.run(database, "drop.sql", "drop_stores.sql");
        project.file("model.yaml", """
                entity: product
                component: shop
                key: sku
                columns: %s
                artefact: {key: sku%s}
                """.formatted(columns, artefact)).apply(database);
        database.execute("select dq_datasets_upsert_fn('products', 'products')");
    }

    @Test
    void aSeedRunsAgainOnlyWhenItsFileHasChangedAndNoRowsWereLoaded() throws SQLException {
        String seed = seed();
        assertThat(load("sku\nL\n", rows -> {}).notes())
                .contains(
                        "the file has no column 'price', so a new row gets its default and a live row keeps its value");

        stage("products.csv", "sku,name,price\r\nA,Apple,2\r\nB,Bean,\r\n");
        assertThat(seed()).isEqualTo(seed);
        assertThat(database.rows(Shop.STAGED)).containsExactly("2|L|null|1.50");

        stage("products.csv", "sku\nS\n");
        assertThat(database.rows(Shop.STAGED)).containsExactly("2|L|null|1.50");

        database.execute("select dq_dataset_clear_fn(dq_dataset_id_fn('products'))");
        stage("products.csv", "sku\n" + "S\n".repeat(2500));
        assertThat(database.value("select count(*), max(dq_row_id) from dq_products_artefact_tbl"))
                .isEqualTo("2500|2501");
        assertThat(project.generate().warnings())
                .extracting(Diagnostic::message)
                .contains("the file has no column 'name', so a new row gets null and a live row keeps its value");

        stage("products.csv", "sku\n");
        assertThat(database.rows(Shop.STAGED)).isEmpty();
    }

    private String seed() {
        return project.generate().sql().stream()
                .filter(file -> file.archetype().equals("seed"))
                .findFirst()
                .orElseThrow()
                .text();
    }

    @Test
    void aConnectionCutDuringALoadChangesNothingAndARerunSucceeds() throws SQLException {
        String file = "sku,name\n" + "C,Cherry\n".repeat(20_000);
        AtomicBoolean cut = new AtomicBoolean();
        assertThatThrownBy(() -> load(file, rows -> {
                    if (rows > 10_000 && !cut.getAndSet(true)) {
                        assertThat(
                                        database.value(
                                                "select pg_terminate_backend(pid, 10000) from pg_stat_activity where datname = current_database() and query like 'copy %'"))
                                .isEqualTo("t");
                    }
                }))
                .isInstanceOf(SQLException.class);
        assertThat(database.rows(Shop.STAGED)).containsExactly("2|A|Apple|2.00", "3|B|Bean|1.50");

        assertThat(load(file, rows -> {}).rows()).isEqualTo(20_000);
    }

    @Test
    void loadsAFileInAnEncodingOfItsOwn() throws SQLException, IOException {
        Path file = Files.writeString(folder.resolve("new.csv"), "sku,name\n1,Müller\n", StandardCharsets.ISO_8859_1);
        try (Session session = Session.open(database.address())) {
            Load.run(session, project.generate().model(), "products", file, StandardCharsets.ISO_8859_1, rows -> {});
        }
        assertThat(database.rows("select name from dq_products_artefact_tbl")).containsExactly("Müller");
    }
}
