package dev.stagecraft.report;

import static dev.stagecraft.testing.Project.OTHER_TENANT;
import static dev.stagecraft.testing.Project.TENANT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.database.gate.Findings;
import dev.stagecraft.database.gate.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The report's files, as a spreadsheet and a CI server read them. */
@Tag("sql")
class ReportTest {
    @TempDir
    Path folder;

    @Test
    void everyFailureHasItsFileLineAndStagedValues() throws Exception {
        try (Shop shop = new Shop(folder)) {
            shop.validate("shop");
            assertThat(shop.report.toFile().list())
                    .containsExactlyInAnyOrder("index.html", "failures.csv", "rules.csv", "junit.xml");
            assertThat(shop.sheet(
                            "failures.csv",
                            "dataset",
                            "file",
                            "line",
                            "rule",
                            "severity",
                            "column",
                            "value",
                            "staged.code",
                            "staged.balance",
                            "staged.id"))
                    .containsExactly(
                            "customers|customers.csv|3|named|critical|name||B|-12.50|",
                            "customers|customers.csv|3|email_shape|warning|email|nowhere|B|-12.50|",
                            "customers|customers.csv|3|in_credit|critical|balance|-12.50|B|-12.50|",
                            "customers|customers.csv|5|in_credit|critical|balance|-1|C|-1|",
                            "orders|orders.csv||enough|info||1|||");
            assertThat(shop.sheet(
                            "rules.csv",
                            "rule",
                            "description",
                            "status",
                            "stops_publish",
                            "evaluated",
                            "failed",
                            "note",
                            "sql"))
                    .contains(
                            "named|name has a value|failed|yes|4|1|Ask the account manager.|name is null",
                            "retired|email has a value|off|no|0|0||email is null")
                    .anyMatch(line -> line.startsWith("short_code|the length of code is at most 5|passed|no|4|0|"));
        }
    }

    @Test
    void aLookupByAnExpressionShowsTheStagedValueThatItReads() throws Exception {
        String model = Shop.MODEL.replace(
                "columns: {id: integer, customer: {type: text, references: customer}}\nartefact: true", """
                columns: {id: integer, buyer: text}
                artefact: {columns: {id: integer, customer: text}}
                publish: {values: {buyer: {lookup: customer.code, match: {code: lower(staged.customer)}}}}""");
        try (Shop shop = new Shop(folder, model, "")) {
            shop.validate("orders");
            assertThat(shop.sheet("failures.csv", "rule", "column", "value")).contains("model.lookup.buyer|customer|A");
        }
    }

    @Test
    void aPublishedFamilyShowsEachDatasetAsItsOwnPublishFoundIt() throws Exception {
        String model = Shop.MODEL
                .replace(
                        "  retired:",
                        "  orders_valid: {type: children_valid, entity: order, match: {customer: code}}\n  retired:")
                .replace(
                        "rules:\n  enough",
                        "rules:\n  buyer_valid: {type: parent_valid, entity: customer, match: {code: customer}}\n  enough")
                .replace("  retired:", "  sole: {type: check, expression: \"code <> 'A'\", tier: 2}\n  retired:");
        try (Shop shop = new Shop(folder, model, "")) {
            shop.validate("shop");
            List<String> validated = customers(shop);
            shop.publish("on_invalid=skip");

            assertThat(customers(shop))
                    .isEqualTo(validated)
                    .contains("customers|sole|2")
                    .noneMatch(line -> line.contains("orders_valid"));
            assertThat(shop.sheet("failures.csv", "dataset", "rule", "line")).contains("orders|buyer_valid|2");
        }
    }

    private static List<String> customers(Shop shop) throws Exception {
        return shop.sheet("failures.csv", "dataset", "rule", "line").stream()
                .filter(line -> line.startsWith("customers"))
                .toList();
    }

    @Test
    void theFileIsNamedOnlyWhileTheRowsAreItsLines() throws Exception {
        try (Shop shop = new Shop(folder)) {
            shop.publishCountries();
            shop.load("march.csv", "E,,,1,NO\nF,Fay,,1,NO\n");
            shop.database.execute("delete from dq_customers_artefact_tbl where code = 'F'");
            shop.validate("customers");
            assertThat(shop.sheet("failures.csv", "file", "line", "row_id")).containsExactly("march.csv|2|2");

            shop.database.execute("""
                    select dq_dataset_clear_fn(dq_dataset_id_fn('customers'));
                    insert into dq_customers_artefact_tbl (dataset_id, dq_row_id, code, balance, country)
                    values (dq_dataset_id_fn('customers'), 7, 'G', 1, 'NO'), (dq_dataset_id_fn('customers'), default, 'H', 1, 'NO')""");
            shop.validate("customers");
            assertThat(shop.sheet("failures.csv", "file", "line", "row_id")).containsExactly("|7|7", "||1000000000000");
        }
    }

    @Test
    void aCaseFailsExactlyWhenItsRuleStopsAPublish() throws Exception {
        String broken = "  broken: {type: check, sql: \"name::integer > 0\"}\n  retired:";
        try (Shop shop = new Shop(folder, Shop.MODEL.replace("  retired:", broken), "")) {
            shop.publish("");
            assertThat(xml(shop, "concat(/*/@failures, /*/@errors, /*/@skipped)"))
                    .isEqualTo("311");
            assertThat(xml(shop, "/*/@tests = count(//testcase)")).isEqualTo("true");
            assertThat(xml(shop, "//testcase[@classname='customers'][@name='in_credit']/failure"))
                    .isEqualTo("""
                    balance is at least 0: broken by 2 of 4 rows (critical, failed)
                    customers.csv:3: code = B, balance = -12.50
                    customers.csv:5: code = C, balance = -1""");
            assertThat(xml(shop, "//*[@name='enough']/system-out")).contains("observed 1 (info, failed)");
            assertThat(xml(shop, "//*[@name='broken']/error/@message")).contains("could not run: invalid input syntax");
            assertThat(xml(shop, "//*[@name='publish']/failure")).contains("failed validation");
            assertThat(shop.sheet("failures.csv", "rule", "value"))
                    .anyMatch(line -> line.startsWith("broken|invalid input"));
        }
    }

    @Test
    void aQueryWhoseRowsHaveNoIdFaultsTheDataset() throws Exception {
        String rule =
                "  lost: {type: query, description: none is lost, sql: 'select null::bigint as dq_row_id from {batch} b'}\n  enough:";
        try (Shop shop = new Shop(folder, Shop.MODEL.replace("  enough:", rule), "")) {
            shop.validate("orders");
            assertThat(shop.sheet("failures.csv", "rule", "row_id", "value"))
                    .contains("lost||1 unexpected rows, some with no dq_row_id");
        }
    }

    @Test
    void stagedTextStaysText() throws Exception {
        try (Shop shop = new Shop(folder)) {
            shop.publishCountries();
            shop.load("odd.csv", """
                    A,=1+1,]]></failure>&amp;\u0001\uFFFE😀,1,NO
                    B,-2+3,@SUM(A1),1,NO
                    C,"\t=cmd","a,""b""
                    c",1,NO
                    D,'quoted,+4712345678,1,NO
                    E,-1.5e3,"",1,NO
                    """);
            shop.validate("customers");
            assertThat(shop.sheet("failures.csv", "staged.name", "value"))
                    .containsExactly(
                            "'=1+1|]]></failure>&amp;\u0001\uFFFE😀",
                            "'-2+3|'@SUM(A1)",
                            "'\t=cmd|a,\"b\"\nc",
                            "''quoted|'+4712345678",
                            "-1.5e3|");
            assertThat(xml(shop, "//*[@name='email_shape']/system-out"))
                    .contains("email = ]]></failure>&amp;[U+0001][U+FFFE]😀", "email = a,\"b\"[U+000A]c");
        }
    }

    @Test
    void anotherTenantsResultsStayOut() throws Exception {
        try (Shop shop = new Shop(folder)) {
            shop.gate("countries", TENANT, "").publish(false);
            Outcome ours = shop.gate("customers", TENANT, "on_invalid=skip").publish(false);
            // The other tenant has no countries, so there every customer breaks the reference.
            shop.write(shop.gate("customers", OTHER_TENANT, "").publish(false));
            assertThat(shop.text("failures.csv")).contains("model.references.country");

            shop.write(ours);
            assertThat(shop.sheet("failures.csv", "rule"))
                    .containsExactly("named", "email_shape", "in_credit", "in_credit");
            assertThat(shop.text("index.html")).contains(TENANT).doesNotContain(OTHER_TENANT);
            shop.validate("customers");
            Outcome again = shop.gate("customers", TENANT, "").validate("model.references.country");
            assertThat(again.findings().datasets().get(0).rules().get(0).trend())
                    .map(Findings.Point::failed)
                    .containsExactly(0L, 0L, 0L);
        }
    }

    @Test
    void rowsThatWereStagedSinceAreNotBlamed() throws Exception {
        try (Shop shop = new Shop(folder)) {
            Outcome outcome = shop.gate("customers", TENANT, "").validate(null);
            shop.load("later.csv", "X,Xi,,1,NO\nY,Yu,,1,NO\n");
            shop.write(outcome);
            assertThat(shop.sheet("failures.csv", "rule")).isEmpty();
            assertThat(shop.text("index.html"))
                    .contains("\"superseded\":[\"customers\"]")
                    .doesNotContain("later.csv");
        }
    }

    @Test
    void oneRuleCanBeReportedAlone() throws Exception {
        try (Shop shop = new Shop(folder)) {
            shop.write(shop.gate("shop", TENANT, "").validate("in_credit"));
            assertThat(shop.sheet("rules.csv", "rule")).containsExactly("in_credit");
            assertThat(shop.sheet("failures.csv", "line", "rule")).containsExactly("3|in_credit", "5|in_credit");
        }
    }

    @Test
    void aRoleWithAGrantCanWriteItUnderAnyNames() throws Exception {
        String settings = "{product: acme, schema: Odd Place, grants: {geo: [report_steward], crm: [report_steward]}}";
        try (Shop shop = new Shop(folder, Shop.MODEL, settings)) {
            shop.session.execute("set role report_steward");
            shop.validate("shop");
            assertThat(shop.sheet("failures.csv", "file", "line", "staged.code"))
                    .contains("customers.csv|5|C");
        }
    }

    @Test
    void thePageHoldsSamplesAndTheSpreadsheetAll() throws Exception {
        try (Shop shop = new Shop(folder)) {
            shop.publishCountries();
            shop.database.execute("""
                    insert into dq_customers_artefact_tbl (dataset_id, code, name, balance, country)
                    select dq_dataset_id_fn('customers'), n, repeat('long ', 200), -1, 'NO' from generate_series(1, 6000) n""");
            assertThat(Files.size(shop.validate("customers"))).isLessThan(150_000);
            assertThat(shop.sheet("failures.csv", "staged.name"))
                    .hasSize(6004)
                    .last()
                    .isEqualTo("long ".repeat(200));
        }
    }

    @Test
    void aReportThatCannotBeWrittenLeavesNoOlderOne() throws Exception {
        try (Shop shop = new Shop(folder)) {
            shop.validate("shop");
            Outcome outcome = shop.gate("shop", TENANT, "").validate(null);
            shop.database.execute("drop view dq_validation_failures_vw");
            assertThatThrownBy(() -> shop.write(outcome)).isInstanceOf(SQLException.class);
            assertThat(shop.report).isEmptyDirectory();
        }
    }

    private static String xml(Shop shop, String path) throws Exception {
        return XPathFactory.newDefaultInstance()
                .newXPath()
                .evaluate(
                        path,
                        DocumentBuilderFactory.newDefaultInstance()
                                .newDocumentBuilder()
                                .parse(shop.report.resolve("junit.xml").toFile()));
    }
}
