package dev.stagecraft.database.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.database.Session;
import dev.stagecraft.database.staging.Load;
import dev.stagecraft.model.Model;
import dev.stagecraft.report.Summary;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Shop;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("sql")
class GateTest {
    private static final String RUNS = "select count(*) from dq_validation_runs_tbl";
    private static final String LIVE = "select sku, price from shop_products_vw order by 1";

    private Model model;
    private TestDatabase database;
    private Session session;

    @BeforeEach
    void create(@TempDir Path folder) {
        Project project = Shop.in(folder).file("stagecraft.yaml", "grants: {shop: [shop_service]}");
        model = project.generate().model();
        database = project.database();
        database.execute(
                "insert into dq_offers_artefact_tbl (dataset_id, sku) values (dq_dataset_id_fn('offers'), 'A')");
        session = Session.open(database.address());
    }

    @AfterEach
    void drop() throws SQLException {
        session.close();
        database.close();
    }

    private Gate gate(String code, String mode, String params) throws SQLException {
        return new Gate(
                session, model, new Request(code.equals("all"), code, UUID.fromString(Project.TENANT), mode, params));
    }

    private static String shown(Outcome outcome) {
        return String.join("\n", new Summary(outcome).lines()).replaceAll(" +", " ");
    }

    @Test
    void aGrantedRoleLoadsAndPublishesAndValidatesOnce() throws SQLException {
        session.execute("set role shop_service");
        Load.run(session, model, "products", null, null, rows -> {});
        Outcome outcome = gate("all", "upsert", "").publish(false);

        assertThat(outcome.findings().datasets())
                .extracting(Findings.Checked::code)
                .containsExactly("products", "offers");
        assertThat(outcome.counts())
                .containsExactly(
                        new Outcome.Count("products", "inserted", 2), new Outcome.Count("offers", "inserted", 1));
        assertThat(database.value(RUNS)).isEqualTo("2");
    }

    @Test
    void aRefusedPublishKeepsItsResults() throws SQLException {
        database.execute("update dq_products_artefact_tbl set price = 500, name = null where sku = 'B'");
        Outcome refused = gate("all", "upsert", "").publish(false);

        assertThat(refused.refusal()).contains("failed validation", "cheap");
        assertThat(shown(refused)).contains("products cheap critical failed 1 2", "products named warning failed 1 2");
        assertThat(refused.blocking()).isEqualTo(1);
        assertThat(database.rows("select dq_row_id, rule from dq_validation_failures_vw order by 2"))
                .containsExactly("3|cheap", "3|named");
        assertThat(database.rows(LIVE)).isEmpty();

        assertThat(gate("products", "upsert", "").validate("named").blocking()).isZero();
        assertThat(shown(gate("products", "upsert", "on_invalid = skip").publish(false)))
                .contains("products 1 0 0 0 1");
    }

    @Test
    void validateAndPublishAgreeOnAnUnpublishedDependency() throws SQLException {
        assertThat(gate("offers", "upsert", "").validate(null).blocking()).isEqualTo(1);
        assertThat(gate("offers", "upsert", "").publish(false).blocking()).isEqualTo(1);
    }

    @Test
    void aRefusedBundleShowsWhatFailedOnAnEarlierDatasetsChanges() throws SQLException {
        gate("all", "upsert", "").publish(false);
        database.execute("delete from dq_products_artefact_tbl where sku = 'A'");
        Outcome refused = gate("all", "replace_all", "").publish(false);

        assertThat(shown(refused)).contains("offers model.references.sku critical failed 1 1");
        assertThat(database.rows("select rule from dq_validation_failures_vw")).containsExactly("model.references.sku");
        assertThat(database.rows(LIVE)).containsExactly("A|2.00", "B|1.50");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"products|true|''", "all|true|{\"dry_run\": false}", "products|false|dry_run=true"})
    void aDryRunShowsOldBesideNew(String code, boolean dryRun, String params) throws SQLException {
        gate("products", "upsert", "").publish(false);
        database.execute("update dq_products_artefact_tbl set price = 3, sku = replace(sku, 'B', 'C')");
        Outcome outcome = gate(code, "replace_all", params).publish(dryRun);

        assertThat(outcome.dryRun()).isTrue();
        assertThat(outcome.findings().datasets()).isNotEmpty();
        assertThat(shown(outcome))
                .contains("products 1 1 0 1 0", "updated A price 2.00 3.00", "deleted B", "inserted C", "name=Bean");
        assertThat(database.rows(LIVE)).containsExactly("A|2.00", "B|1.50");
    }

    @Test
    void aDryRunShowsChildrenAndGrandchildrenToo(@TempDir Path folder) throws SQLException {
        Project project = Project.of(folder, """
                entity: item
                component: c
                key: sku
                columns: {id: {type: uuid, generated: true}, sku: text}
                artefact: {columns: {sku: text, size: text, amount: integer}}
                publish: {also: [{entity: variant}, {entity: price}]}
                ---
                {entity: variant, component: c, key: size, columns: {size: text, sku: {type: text, references: item}}}
                ---
                {entity: price, component: c, key: size, columns: {size: {type: text, references: variant}, amount: integer}}
                """);
        model = project.generate().model();
        project.apply(database);
        Staging items = Staging.of(database, "items", "items");
        items.rows("sku, size, amount", "'A', 'a', 1", "'B', 'b', 2").publish("upsert");
        items.rows("sku, size, amount", "'A', 'a', 100", "'C', 'c', 3");

        assertThat(shown(gate("items", "replace_all", "").publish(true)))
                .contains("c_prices_tbl updated a amount 1 100", "c_prices_tbl deleted b", "c_variants_tbl deleted b")
                .contains("c_variants_tbl inserted c", "c_items_tbl inserted C sku=C, id=")
                .doesNotContain("tbl skipped");
    }

    @Test
    void aRelativeOutsideTheBundleIsNotReportedAsPassed(@TempDir Path folder) throws SQLException {
        Project project = Project.of(folder, """
                entity: firm
                component: c
                key: code
                columns: {code: text}
                artefact: true
                rules: {has_site: {type: has_children, entity: site, match: {firm: code}}}
                ---
                {entity: site, component: c, key: firm, columns: {firm: text}, artefact: true}
                ---
                {dataset: firms, entity: firm}
                ---
                {dataset: sites, entity: site, depends_on: firms}
                ---
                {bundle: all, datasets: firms}
                """);
        model = project.generate().model();
        project.apply(database);
        Staging.of(database, "sites", "sites").rows("firm", "'twice'", "'twice'");

        assertThat(shown(gate("all", "upsert", "").validate(null)))
                .contains("firms")
                .doesNotContain("sites");
    }

    @Test
    void namesWhatIsMistyped() {
        assertThatThrownBy(() -> gate("product", "upsert", "")).hasMessageEndingWith("did you mean 'products'?");
        assertThatThrownBy(() -> gate("all", "upsert", "dryrun=true")).hasMessageContaining("did you mean 'dry_run'?");
        assertThatThrownBy(() -> gate("all", "upsert", "{\"dryRun\": true}"))
                .hasMessageContaining("did you mean 'dry_run'?");
        assertThatThrownBy(() -> gate("all", "upsert", "{\"mode\": \"insert_only\"}"))
                .hasMessageContaining("-Dstagecraft.mode");
        assertThatCode(() -> gate("all", "upsert", "{\"for_a_body\": 1}")).doesNotThrowAnyException();
        assertThatThrownBy(() -> gate("all", "upsert", "{dry_run: true}"))
                .hasMessageContainingAll("stagecraft.params", "json");
        assertThatThrownBy(() -> gate("all", "upsert", "opted_in_datasets=offers, nil,sample=1")
                        .validate(null))
                .hasMessageContaining("\"nil\"");
        assertThatThrownBy(() -> gate("all", "merge", "").publish(false)).hasMessageContaining("unknown mode");
        database.execute("drop view dq_known_datasets_vw cascade");
        assertThatThrownBy(() -> gate("all", "upsert", "")).hasMessageContaining("stagecraft:apply");
    }

    @Test
    void aPublishWhoseClientIsGoneIsNotCommitted() throws Exception {
        Gate gate = gate("all", "upsert", "");
        database.execute("begin; lock table shop_offers_tbl");
        FutureTask<Outcome> publish = new FutureTask<>(() -> gate.publish(false));
        new Thread(publish).start();
        while (database.rows("select from pg_locks where not granted and relation = 'shop_offers_tbl'::regclass")
                        .isEmpty()
                && !publish.isDone()) {
            Thread.sleep(10);
        }
        session.close();
        assertThatThrownBy(publish::get).hasCauseInstanceOf(SQLException.class);
        database.execute("commit");

        database.execute("begin; lock table shop_products_tbl; commit");
        assertThat(database.rows(LIVE)).isEmpty();
    }

    @Test
    void aConnectionCutDuringABundleChangesNothingAndARerunSucceeds() throws SQLException {
        database.execute("""
                create function cut() returns trigger language plpgsql as $$ begin
                    assert (select count(*) from shop_products_tbl) = 2;
                    perform pg_terminate_backend(pg_backend_pid()), pg_sleep(10);
                    return new;
                end $$;
                create trigger cut before insert on shop_offers_tbl execute function cut()""");
        assertThatThrownBy(() -> gate("all", "upsert", "").publish(false))
                .hasMessageContaining("terminating connection");
        assertThat(database.value(
                        "select (select count(*) from shop_products_tbl), (select count(*) from dq_publications_tbl)"))
                .isEqualTo("0|0");

        database.execute("drop trigger cut on shop_offers_tbl");
        session = Session.open(database.address());
        assertThat(gate("all", "upsert", "").publish(false).refusal()).isNull();
        assertThat(database.rows(LIVE)).containsExactly("A|2.00", "B|1.50");
    }
}
