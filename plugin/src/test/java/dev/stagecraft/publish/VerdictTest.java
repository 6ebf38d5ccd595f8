package dev.stagecraft.publish;

import static dev.stagecraft.testing.Project.TENANT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a publish refuses, a dry run and a validation refuse too. */
@Tag("sql")
class VerdictTest {
    private static final String ITEMS = """
            entity: item
            component: shop
            key: code
            columns: {code: text}
            artefact: true
            rules: {upper: {type: matches, column: code, pattern: '^[A-Z]+$'}}
            ---
            {dataset: items, entity: item}
            """;
    private static final String OFFERS = ITEMS + """
            ---
            {entity: offer, component: shop, key: item, columns: {item: {type: text, references: item}}, artefact: true}
            ---
            {dataset: offers, entity: offer, depends_on: [items]}
            ---
            {bundle: all, datasets: [items, offers]}
            """;
    private static final String ITEMS_CALL = "dataset_fn(dq_dataset_id_fn('items')";
    private static final String BUNDLE_CALL = "bundle_fn('all'";

    @TempDir
    Path directory;

    private TestDatabase database;

    @AfterEach
    void closeDatabase() {
        database.close();
    }

    private Staging getStaging(String code) {
        return new Staging(database, code, code);
    }

    private void createDatabase(String models) {
        database = Project.of(directory, models).database();
    }

    private List<String> validate(String call, String mode, String params) {
        return database.rows("""
                select rule, observed from dq_validate_%s, '%s', '{"mode": "%s"}'::jsonb || '%s')
                where status <> 'passed'""".formatted(call, TENANT, mode, params));
    }

    private List<String> publish(String call, String mode, String params) {
        return database.rows("select * from dq_publish_%s, '%s', '%s', %s)".formatted(call, TENANT, mode, params));
    }

    private void assertRefusedByAll(String call, String mode, String params, String cause) {
        List<String> published = database.rows("select * from dq_publications_tbl");
        assertThat(validate(call, mode, params)).anyMatch(result -> result.contains(cause));
        assertThat(database.rows("select from dq_validation_results_tbl where blocks"))
                .isNotEmpty();
        for (String dryRun : List.of("true", "false")) {
            assertThatThrownBy(() -> publish(call, mode, "'{\"dry_run\": " + dryRun + "}'::jsonb || '" + params + "'"))
                    .hasMessageContaining(cause);
        }
        assertThat(database.rows("select * from dq_publications_tbl")).isEqualTo(published);
    }

    @Test
    void refusesAnEmptyOrWhollyRejectedReplaceAll() {
        createDatabase(ITEMS);
        getStaging("items").rows("code", "'A'").publish("upsert");
        getStaging("items").rows("code");
        assertRefusedByAll(ITEMS_CALL, "replace_all", "{}", "is empty");
        assertThat(validate(ITEMS_CALL, "replace_all", "{\"allow_empty\": true}"))
                .isEmpty();
        getStaging("items").rows("code", "'a'", "'b'");
        assertRefusedByAll(ITEMS_CALL, "replace_all", "{\"on_invalid\": \"skip\"}", "no valid row among its 2");
        assertThat(database.rows("select code from shop_items_vw")).containsExactly("A");
    }

    @Test
    void refusesToCloseAReferencedParent() {
        createDatabase(OFFERS);
        getStaging("items").rows("code", "'A'", "'B'");
        getStaging("offers").rows("item", "'B'");
        assertThat(validate(BUNDLE_CALL, "upsert", "{}")).isEmpty();
        assertThat(database.rows("select from shop_items_tbl")).isEmpty();
        publish(BUNDLE_CALL, "upsert", "'{}'");
        getStaging("items").rows("code", "'A'");
        assertRefusedByAll(ITEMS_CALL, "replace_all", "{}", "cannot be closed");
        assertRefusedByAll(BUNDLE_CALL, "replace_all", "{}", "model.references.item");
        getStaging("offers").rows("item", "'A'");
        assertThat(validate(BUNDLE_CALL, "replace_all", "{}")).isEmpty();
        database.execute("update shop_offers_tbl set dq_dataset_id = null");
        assertRefusedByAll(BUNDLE_CALL, "replace_all", "{}", "cannot be closed");
    }

    @Test
    void refusesADatasetWhoseDependencyIsUnpublished() {
        createDatabase(OFFERS);
        getStaging("items").rows("code", "'A'");
        getStaging("offers").rows("item", "'A'");
        assertRefusedByAll("dataset_fn(dq_dataset_id_fn('offers')", "upsert", "{}", "model.references.item");
    }

    @Test
    void aBundlesValidationGoesOnAfterARefusedStep() {
        createDatabase(OFFERS);
        database.execute("alter table shop_items_tbl add constraint not_b check (code <> 'B')");
        getStaging("items").rows("code", "'A'", "'B'");
        getStaging("offers").rows("item", "'A'", "'Z'");
        assertRefusedByAll(BUNDLE_CALL, "upsert", "{}", "not_b");
        assertThat(database.rows("select dq_row_id, rule from dq_validation_failures_vw"))
                .containsExactly("2|model.references.item");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "alter table shop_items_tbl add constraint own_rule check (code <> 'B')",
                "create unique index own_rule on shop_items_tbl (length(code))",
                """
                create table known (code text primary key);
                alter table shop_items_tbl add constraint own_rule foreign key (code) references known deferrable initially deferred""",
                """
                create function refuse() returns trigger language plpgsql as $$ begin raise 'own_rule'; end $$;
                create trigger refuse after insert on shop_items_tbl execute function refuse()"""
            })
    void refusesWhatAUsersObjectOnTheStoreRefuses(String ddl) {
        createDatabase(ITEMS);
        database.execute(ddl);
        getStaging("items").rows("code", "'A'", "'B'");
        assertRefusedByAll(ITEMS_CALL, "upsert", "{}", "own_rule");
    }

    @Test
    void refusesABundleWithAnInvalidTerminalMember() {
        createDatabase(ITEMS + """
                ---
                entity: note
                component: dq
                key: code
                columns: {code: text}
                artefact: {terminal: true}
                ---
                {dataset: notes, entity: note}
                ---
                {bundle: all, datasets: [items, notes]}
                """);
        getStaging("items").rows("code", "'A'");
        getStaging("notes").rows("code", "'x'", "'x'");
        assertRefusedByAll(BUNDLE_CALL, "upsert", "{}", "model.key_unique");
        getStaging("notes").rows("code");
        assertThat(publish(BUNDLE_CALL, "replace_all", "'{}'")).containsExactly("items|inserted|1");
    }

    /** The customers' step comes before that of the products, which makes the account invalid. */
    @Test
    void rejectsAFamilyWholeWhenALaterStepInvalidatesItsChild() {
        createDatabase("""
                entity: product
                component: bank
                key: code
                columns: {id: {type: uuid, generated: true}, code: text, name: text}
                artefact: true
                ---
                entity: customer
                component: bank
                key: code
                columns: {code: text}
                artefact: true
                rules: {accounts_valid: {type: children_valid, entity: account, match: {customer: code}}}
                ---
                entity: account
                component: bank
                key: code
                columns: {code: text, customer: {type: text, references: customer}, product_id: uuid}
                artefact: {columns: {code: text, customer: text, product: text}}
                publish: {values: {product_id: {lookup: product.id, match: {name: staged.product}}}}
                ---
                {dataset: products, entity: product}
                ---
                {dataset: customers, entity: customer}
                ---
                {dataset: accounts, entity: account, depends_on: [customers, products]}
                ---
                {bundle: all, datasets: [products, customers, accounts]}
                """);
        getStaging("products").rows("code, name", "'P', 'Old'").publish("upsert");
        getStaging("products").rows("code, name", "'P', 'New'");
        getStaging("customers").rows("code", "'stale'", "'sound'");
        getStaging("accounts").rows("code, customer, product", "'1', 'stale', 'Old'", "'2', 'sound', 'New'");
        String skip = "{\"on_invalid\": \"skip\"}";
        assertThat(validate(BUNDLE_CALL, "upsert", skip)).contains("accounts_valid|null");
        assertThat(publish(BUNDLE_CALL, "upsert", "'" + skip + "'"))
                .containsExactly(
                        "customers|inserted|1",
                        "customers|rejected|1",
                        "products|updated|1",
                        "accounts|inserted|1",
                        "accounts|rejected|1");
        assertThat(database.rows("select code from bank_customers_vw")).containsExactly("sound");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"dry_rn": true}         | misspelt dry_run
            {"DryRun": true}         | misspelt dry_run
            {"dyr_run": true}        | misspelt dry_run
            {"dry_run": null}        | dry_run in p_params is null
            {"Mode": "insert_only"}  | misspelt mode
            {"mode": "insert_only"}  | but p_mode is "upsert"
            {"on_invalide": "fail"}  | misspelt on_invalid
            {"storeNo": 7}           | misspelt store_no
            {"store_nr": 7}          | misspelt store_no
            """)
    void refusesANearMissInTheParameters(String params, String cause) {
        createDatabase(ITEMS.replace("artefact: true", """
                artefact: true
                publish: {params: {store_no: {type: integer, default: 1}}}""") + "---\n{bundle: all, datasets: [items]}");
        getStaging("items").rows("code", "'A'");
        for (String call : List.of(ITEMS_CALL, BUNDLE_CALL)) {
            assertThatThrownBy(() -> publish(call, "upsert", "'" + params + "'"))
                    .hasMessageContaining(cause);
        }
        assertThat(publish(ITEMS_CALL, "upsert", "'{\"code\": 1, \"role\": 2, \"party_id\": 3, \"mode\": \"upsert\"}'"))
                .containsExactly("inserted|1");
    }
}
