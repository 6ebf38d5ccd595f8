package dev.stagecraft.report;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** The page in a real browser, used as a steward uses it. */
class PageTest {
    private static Browser browser;

    private Shop shop;

    @BeforeAll
    static void startBrowser() throws IOException {
        browser = new Browser();
    }

    @AfterAll
    static void stopBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    @BeforeEach
    void openShop(@TempDir Path folder) {
        shop = new Shop(folder);
    }

    @AfterEach
    void nothingWentWrong() throws SQLException {
        shop.close();
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void statusRollsUpFromRuleToColumnDatasetAndBundle() throws Exception {
        browser.open(shop.validate("shop"));
        assertThat(browser.texts(".subject, #verdict h2, .totals dd"))
                .startsWith("shop Failed", "Not ready to publish", "7")
                .contains("2 28.6%");
        assertThat(browser.texts("#datasets tbody tr"))
                .containsExactly(
                        "Passed countries countries.csv 2 0 0",
                        "Failed customers customers.csv 4 2 3",
                        "Failed orders orders.csv 1 0 1");

        browser.click("customers");
        assertThat(groups())
                .contains("Passed customers › code", "Uncertain customers › email", "Failed customers › balance");

        browser.choose("grouping", "Dataset");
        browser.choose("status", "Passed");
        assertThat(groups()).as("a filter hides no failure from a group").containsExactly("Failed customers");
    }

    @Test
    void namesTheRowsUsedAndARefusalThatNoRuleExplains() throws Exception {
        shop.database.execute("alter table geo_countries_tbl add constraint never check (false)");
        browser.open(shop.validate("countries"));
        assertThat(browser.texts("#loads tbody tr"))
                .singleElement()
                .asString()
                .matches("countries the shared rows \\S{36} countries.csv");
        assertThat(browser.texts("#verdict h2")).containsExactly("Not ready to publish");

        browser.click("the database accepts the publish");
        assertThat(browser.texts(".details")).singleElement().asString().contains("never", "This stops a publish");
    }

    @Test
    void rulesAreSortedFilteredAndGrouped() throws Exception {
        browser.open(shop.validate("shop"));
        assertThat(rules()).containsExactly("in_credit", "named", "email_shape", "enough");
        assertThat(browser.texts("[data-rule=in_credit]"))
                .containsExactly("Failed Stops a publish balance is at least 0 in_credit balance Critical 2 of 4 50%");

        browser.choose("grouping", "Nothing");
        assertThat(groups()).isEmpty();
        browser.click("Rule");
        assertThat(rules()).containsExactly("in_credit", "email_shape", "named", "enough");
        browser.click("Rule");
        assertThat(rules()).containsExactly("enough", "named", "email_shape", "in_credit");
        assertThat(browser.texts("[aria-sort=descending]")).containsExactly("Rule");
        browser.click("Failing");
        assertThat(rules()).startsWith("in_credit");

        browser.choose("grouping", "Severity");
        assertThat(groups()).containsExactly("Failed Critical", "Uncertain Warning", "Failed Info");
        browser.choose("severity", "Warning");
        assertThat(rules()).containsExactly("email_shape");

        browser.click("Show all");
        assertThat(rules()).contains("short_code", "retired", "model.key_unique");
        browser.find("#search").sendKeys("MANAGER ask");
        assertThat(rules()).containsExactly("named");
        browser.choose("dataset", "orders");
        assertThat(browser.texts(".rules tbody")).containsExactly("No rule matches.");
    }

    @Test
    void aRuleAndARowOpenByKeyboard() throws Exception {
        browser.open(shop.validate("shop"));
        browser.find("[data-rule=named] button").sendKeys(Keys.ENTER);
        assertThat(browser.find(".details").getText())
                .contains(
                        "1 of 4 rows broke this rule (25%). This stops a publish.",
                        "Ask the account manager.", "name is null");
        assertThat(browser.texts(".rows tbody tr"))
                .containsExactly("customers.csv, line 3 B no value nowhere -12.50 NO 3");

        press(Keys.TAB);
        press(Keys.ENTER);
        assertThat(browser.texts("dialog h2, .broken li"))
                .containsExactly(
                        "customers.csv, line 3",
                        "Critical name has a value",
                        "Warning email matches ^\\S+@\\S+$",
                        "Critical balance is at least 0");
        press(Keys.ESCAPE);
        assertThat(focused().getText()).isEqualTo("customers.csv, line 3");

        press(Keys.ENTER);
        browser.find(".broken li:last-child button").sendKeys(Keys.ENTER);
        assertThat(focused().getText()).isEqualTo("balance is at least 0");
        assertThat(focused().getDomAttribute("aria-expanded")).isEqualTo("true");
    }

    @Test
    void aTrendHasOneRunForEachCallAndManyRowsAreSampled() throws Exception {
        shop.validate("shop");
        shop.publish("");
        shop.load(
                "many.csv",
                IntStream.range(0, 150).mapToObj(i -> i + ",Al,,-1,NO\n").collect(joining()));
        browser.open(shop.validate("shop"));
        assertThat(browser.find("[data-rule=in_credit] .trend").getAccessibleName())
                .isEqualTo("Oldest first: 2 of 4; 2 of 4; 150 of 150");
        assertThat(browser.find("[data-rule=in_credit]").getText()).endsWith("148 more");

        browser.click("balance is at least 0");
        assertThat(browser.texts(".runs tbody .figure")).containsExactly("150 of 150", "2 of 4", "2 of 4");
        browser.click("Show 90 more");
        assertThat(focused().getText()).isEqualTo("many.csv, line 12");
        assertThat(browser.texts(".samples p")).containsExactly("Showing 100 of 150. All are in failures.csv.");
    }

    @Test
    void aPublishShowsItsCountsOrItsRefusal() throws Exception {
        Path refused = shop.publish("");
        assertThat(refused).content().contains("<pre>Nothing was published: dataset");
        browser.open(refused);
        assertThat(browser.texts("#verdict h2, #publication")).containsExactly("Nothing was published");

        browser.open(shop.publish("on_invalid=skip,dry_run=true"));
        assertThat(browser.texts("#verdict h2, #publication h2"))
                .containsExactly("Dry run: ready to publish, leaving out 2 invalid rows", "What a publish would do");

        browser.open(shop.publish("on_invalid=skip"));
        assertThat(browser.texts("#verdict h2")).containsExactly("Published, leaving out 2 invalid rows");
        assertThat(browser.texts(".counts tbody tr"))
                .containsExactly(
                        "countries 2 0 0 0 0", "customers 2 0 0 0 2", "orders 1 0 0 0 0", "All datasets 5 0 0 0 2");
    }

    @Test
    void theGraphPutsEachDatasetAfterThoseItNeeds() throws Exception {
        browser.open(shop.validate("orders"));
        assertThat(browser.texts(".node .name")).containsExactly("countries", "customers", "orders");
        assertThat(browser.texts(".node .state")).containsExactly("Not in this report", "Not in this report", "Failed");
        assertThat(browser.driver.findElements(By.cssSelector(".node rect")))
                .map(box -> box.getRect().x)
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(browser.find("#graph svg").getAccessibleName())
                .isEqualTo("customers needs countries; orders needs countries; orders needs customers");

        shop.database.execute("select dq_dataset_dependencies_upsert_fn('countries', 'orders')");
        browser.open(shop.validate("countries"));
        assertThat(browser.texts(".node .name")).as("a cycle").hasSize(3);
    }

    @Test
    void stagedTextStaysText() throws Exception {
        String markup = "</script><!--<script>document.title='x'</script><img src=x onerror=alert(1)>&amp;${data}";
        shop.load("a&b.csv", "<b>," + markup + ",a\u202Eb\u0007,-1,NO\n");
        shop.database.execute(
                "update dq_validation_rules_tbl set note = '<i>note</i>', description = '<u>' || description");
        browser.open(shop.publish(""));
        browser.find("[data-rule=in_credit]").click();
        browser.click("a&b.csv, line 2");
        assertThat(browser.texts(".values td")).containsExactly("<b>", markup, "aU+202EbU+0007", "-1", "NO");
        assertThat(browser.texts(".facts dd")).containsExactly("<i>note</i>");
        assertThat(browser.texts("img, b, i, u")).isEmpty();
        assertThat(browser.texts("script")).hasSize(2);
        assertThat(browser.driver.getTitle()).isEqualTo("shop: data quality report");
    }

    private static List<String> rules() {
        return browser.driver.findElements(By.cssSelector(".rule")).stream()
                .map(row -> row.getDomAttribute("data-rule"))
                .toList();
    }

    private static List<String> groups() {
        return browser.texts(".group").stream()
                .map(text -> text.replaceFirst(" ?\\d+ of .*", ""))
                .toList();
    }

    private static WebElement focused() {
        return browser.driver.switchTo().activeElement();
    }

    private static void press(Keys key) {
        focused().sendKeys(key);
    }
}
