package dev.stagecraft.database.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.archetype.RegistryStamp;
import dev.stagecraft.database.Session;
import dev.stagecraft.database.staging.Load;
import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.generate.Generation;
import dev.stagecraft.generate.Modelled;
import dev.stagecraft.generate.Pipeline;
import dev.stagecraft.migration.Migrations;
import dev.stagecraft.plan.Stamp;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("sql")
class StalenessTest {
    private static final String MODELS = """
            {entity: item, component: c, key: sku, columns: {sku: text, price: integer}, artefact: true}
            ---
            {dataset: d, entity: item, file: d.csv}
            ---
            {entity: tag, component: c, key: name, columns: {name: text}, artefact: true}
            ---
            {dataset: tags, entity: tag}
            ---
            {bundle: all, datasets: [d]}
            """;
    private static final String RULED =
            MODELS.replace("integer},", "integer}, rules: {pos: {type: between, column: price, min: 0}},");
    private static final String MORE_ROWS = "sku,price\nA,-1\nB,2\n";

    @TempDir
    Path folder;

    private Path models;
    private Project project;
    private TestDatabase database;
    private Session session;
    private int checkoutMigration;

    @BeforeEach
    void create() {
        models = folder.resolve("models");
        project = Project.of(models, MODELS)
                .file("d.csv", "sku,price\nA,-1\n")
                .file("stagecraft.yaml", "grants: {c: [stale_service]}");
        database = TestDatabase.fresh();
        session = Session.open(database.address());
    }

    @AfterEach
    void drop() throws SQLException {
        session.close();
        database.close();
    }

    /** Why a role with the component's grant alone is refused; empty if it is not. */
    private String refusal(String code) throws SQLException, IOException {
        Modelled modelled = new Modelled(models, null, List.of(models), folder.resolve("target/agreed.txt"));
        session.execute("set role stale_service");
        try {
            new Gate(
                            session,
                            modelled.model(),
                            new Request(code.equals("all"), code, UUID.fromString(Project.TENANT), "upsert", ""))
                    .requireCurrent(RegistryStamp.TEXT, modelled::stamps, checkoutMigration, false);
            return "";
        } catch (Refusal refusal) {
            return refusal.getMessage();
        }
    }

    private void load() throws SQLException {
        Load.run(session, Pipeline.model(models), "d", null, null, rows -> {});
    }

    private void migrate() throws IOException {
        Generation generation = project.generate();
        database.execute(Files.readString(new Migrations(folder.resolve("migrations"))
                .write(
                        generation.plan(),
                        generation.installation(),
                        new dev.stagecraft.migration.Request(null, false, null),
                        folder.resolve("target"))
                .orElseThrow()
                .file()));
        checkoutMigration++;
    }

    @Test
    void refusesOldRulesAndSeedsUntilTheyAreApplied() throws SQLException, IOException {
        project.apply(database);
        project.file("model.yaml", RULED).file("d.csv", MORE_ROWS);
        assertThat(refusal("d"))
                .contains("entity c.item has other rules", "not seeded from d.csv", "stagecraft:apply")
                .isEqualTo(refusal("all"));
        assertThat(refusal("tags")).isEmpty();
        project.apply(database);
        assertThat(refusal("all")).isEmpty();

        project.file("model.yaml", RULED.replace("[d]", "[d, tags]").replace("d.csv}", "d.csv, depends_on: [tags]}"));
        assertThat(refusal("all")).contains("bundle all has other members", "d depends on other datasets");
    }

    @Test
    void letsPassWhatIsMeantOrDoesNotMatter() throws SQLException, IOException {
        project.file("model.yaml", RULED).apply(database);
        database.execute("select dq_rule_override_fn('items', 'pos', false), dq_datasets_upsert_fn('own', 'items')");
        project.file("model.yaml", "")
                .file("moved.yaml", "# A comment\n\n" + RULED.replace("name: text", "name: text, n: integer"));
        Files.delete(models.resolve("model.yaml"));
        assertThat(refusal("d") + refusal("own") + refusal("all")).isEmpty();

        project.file("d.csv", MORE_ROWS);
        load();
        assertThat(refusal("d")).isEmpty();
    }

    @Test
    void refusesTheRegistryOfAnotherVersionUntilThisOneIsApplied() throws SQLException, IOException {
        project.apply(database);
        database.execute("comment on table dq_entities_tbl is 'Stagecraft registry 0000000000000000'");
        assertThat(refusal("d")).contains("another version of Stagecraft", "stagecraft:apply");

        project.apply(database);
        assertThat(refusal("d")).isEmpty();
    }

    @Test
    void remembersAnAgreementOnlyWhileNeitherSideChanges() throws SQLException, IOException {
        project.apply(database);
        assertThat(refusal("d") + refusal("d")).isEmpty();
        assertThat(folder.resolve("target/agreed.txt")).content().contains("c.item");

        project.file("model.yaml", RULED);
        assertThat(refusal("d")).contains("has other rules").isEqualTo(refusal("d"));

        project.apply(database);
        project.file("model.yaml", MODELS);
        assertThat(refusal("d")).contains("has other rules");
    }

    @Test
    void noticesAChangedFileOutsideTheModelsFolder() throws SQLException, IOException {
        String suite = "{\"expectations\": [{\"type\": \"expect_column_values_to_be_between\","
                + " \"kwargs\": {\"column\": \"price\", \"min_value\": 0}}]}";
        Files.writeString(folder.resolve("suite.json"), suite);
        project.file("model.yaml", MODELS.replace("integer},", "integer}, suites: [../suite.json],"))
                .apply(database);
        assertThat(refusal("d")).isEmpty();

        Files.writeString(folder.resolve("suite.json"), suite.replace("0", "1"));
        assertThat(refusal("d")).contains("has other rules");
    }

    @Test
    void anEntityRenderedAloneHasTheStampOfItsRulesFile() {
        Generation all = Pipeline.run(Path.of("../models/src/main/models"), null);
        assertThat(all.model().staged()).isNotEmpty().allSatisfy(entity -> {
            Stamp alone =
                    Pipeline.stamps(all.model(), null, Set.of(entity.id())).get(entity.id());
            assertThat(all.sql())
                    .anyMatch(file -> entity.id().name().equals(file.entity())
                            && file.text().contains("'" + alone.shape() + "'")
                            && file.text().contains("'" + alone.sql() + "'"));
        });
    }

    @Test
    void saysWhichSideIsNewerAndAdvisesNoDowngrade() throws SQLException, IOException {
        migrate();
        project.file("model.yaml", RULED);
        migrate();

        project.file("model.yaml", MODELS);
        checkoutMigration = 1;
        assertThat(refusal("d"))
                .contains("The database is newer", "at migration 2", "at migration 1")
                .doesNotContain("stagecraft:apply");

        project.file("model.yaml", RULED.replace("min: 0", "min: 1"));
        checkoutMigration = 3;
        assertThat(refusal("d")).contains("the checkout is newer: it is at migration 3, and the database at 2");

        database.execute("update dq_registry_tbl set version = 99; comment on table dq_entities_tbl is 'later'");
        assertThat(refusal("d"))
                .contains("the database is newer", "Upgrade Stagecraft")
                .doesNotContain("stagecraft:apply");
    }

    @Test
    void ignoresAChangedSeedThatTheTenantsLoadReplaces() throws SQLException, IOException {
        project.apply(database);
        project.file("d.csv", MORE_ROWS);
        database.execute("select dq_begin_load_fn('d', '%s')".formatted(Project.OTHER_TENANT));
        assertThat(refusal("d")).contains("not seeded from d.csv");

        database.execute("select dq_begin_load_fn('d', '%s')".formatted(Project.TENANT));
        assertThat(refusal("d")).isEmpty();
    }

    @Test
    void followsMigrationsAndAsksForOneWhereTablesDiffer() throws SQLException, IOException {
        migrate();
        assertThat(refusal("d")).isEmpty();

        String wider = RULED.replace("integer},", "integer, note: {type: text, nullable: true}},");
        project.file("model.yaml", wider);
        assertThat(refusal("d")).contains("entity c.item has other tables", "stagecraft:migrate");
        migrate();
        assertThat(refusal("d")).isEmpty();

        project.file("model.yaml", wider.replace("item, component", "item, plural: goods, component"));
        assertThat(refusal("d")).contains("'goods' of entity c.item", "stagecraft:migrate");
        assertThatThrownBy(this::load).hasMessageContainingAll("No model describes 'items'", "stagecraft:migrate");
        migrate();
        assertThat(refusal("d")).isEmpty();
        assertThat(database.value("select seeded from dq_loads_tbl")).isEqualTo("t");
    }
}
