package dev.stagecraft.database.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.database.Schema;
import dev.stagecraft.database.Script;
import dev.stagecraft.database.Session;
import dev.stagecraft.database.staging.Load;
import dev.stagecraft.generate.Generation;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.ReleasedProject;
import dev.stagecraft.testing.Shop;
import dev.stagecraft.testing.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("sql")
class WorkspaceTest {
    private final List<String> said = new ArrayList<>();

    @TempDir
    Path folder;

    private Session prepare(EmbeddedServer server, Project project, Script... setup) throws SQLException {
        Generation generation = project.generate();
        Function<String, List<Script>> scripts = entry -> generation.script(entry).stream()
                .map(file -> new Script(file.path(), file.text()))
                .toList();
        said.clear();
        Schema schema = new Schema(
                generation.model(), List.of(setup), scripts.apply("create.sql"), scripts.apply("populate.sql"));
        return Session.open(new Workspace(server, schema, said::add, said::add).prepare());
    }

    @Test
    void upgradesTheDatabaseOfSchemaVersion1() throws SQLException, IOException {
        ReleasedProject released = ReleasedProject.extract(folder, false);
        Script setup = new Script("setup.sql", released.getSetupSql());
        try (EmbeddedServer server =
                EmbeddedServer.start(TestServer.binaries(), folder.resolve("target"), List.of("fsync = off"))) {
            try (Session admin = Session.open(server.address("postgres"))) {
                admin.execute("create database stagecraft");
            }
            List<String> expected;
            try (Session session = Session.open(server.address("stagecraft"))) {
                for (String sql : List.of(
                        setup.text(),
                        released.read("create.sql"),
                        released.read("populate.sql"),
                        ReleasedProject.WORKLOAD)) {
                    session.execute(sql);
                }
                expected = session.execute(ReleasedProject.USER_DATA);
            }
            try (Session session = prepare(server, released.project(), setup)) {
                assertThat(said).singleElement().asString().contains("moving the embedded database's rows");
                assertThat(session.execute(ReleasedProject.USER_DATA)).isEqualTo(expected);
                assertThat(session.execute("select action from dq_publish_dataset_fn(dq_dataset_id_fn('countries'), '"
                                + Project.TENANT + "')"))
                        .containsExactly("skipped");
                assertThat(session.execute("select datname from pg_database where datname ~ '^stagecraft'"))
                        .containsExactly("stagecraft");
            }
        }
    }

    @Test
    void asksForExistingTablesAndTakesThemFromADump() throws SQLException {
        Project project = Project.of(folder, """
                {entity: tag, component: shop, key: name, columns: {name: text}, tenant: false, history: false,
                 store: {table: tags}, artefact: true}
                """).file("setup.sql", """
                \\restrict Key1
                SELECT pg_catalog.set_config('search_path', '', false);
                CREATE TABLE public.tags (name text PRIMARY KEY);
                \\unrestrict Key1
                """);
        try (EmbeddedServer server =
                EmbeddedServer.start(TestServer.binaries(), folder.resolve("target"), List.of("fsync = off"))) {
            assertThatThrownBy(() -> prepare(server, project)).hasMessageContainingAll("tags", "setup.sql");
            try (Session session = prepare(server, project, Script.read(folder.resolve("setup.sql")))) {
                assertThat(session.execute("select count(*) from tags")).containsExactly("0");
            }
        }
    }

    @Test
    void keepsOverridesAndNamesAllThatItLeavesBehind() throws SQLException {
        Project project = Shop.in(folder).file("in/products.csv", "sku,name,specs\nL,Lime,{}\n");
        Script setup =
                new Script("setup.sql", "create table log as select 1 as n; create table fixed as select 1 as n");
        try (EmbeddedServer server =
                EmbeddedServer.start(TestServer.binaries(), folder.resolve("target"), List.of("fsync = off"))) {
            try (Session session = prepare(server, project, setup)) {
                Load.run(
                        session,
                        project.generate().model(),
                        "products",
                        folder.resolve("in/products.csv"),
                        null,
                        rows -> {});
                session.execute("""
                        select dq_rule_override_fn('products', 'cheap', false, 'info'), dq_rule_override_fn('products', 'named', false);
                        insert into log values (2)""");
            }
            project.file(
                    "model.yaml",
                    Shop.MODELS
                            .replace("specs:", "details:")
                            .replace("season:", "period:")
                            .replace("named:", "titled:"));
            try (Session session = prepare(server, project, setup)) {
                assertThat(said)
                        .map(line -> line.replaceFirst(" are gone.*", ""))
                        .containsExactly(
                                "The models have changed: moving the embedded database's rows into new tables",
                                "The values of public.dq_products_artefact_tbl.specs",
                                "The rows of public.log",
                                "The overrides of named");
                assertThat(session.execute(
                                "select rule || ' ' || severity from dq_validation_rules_tbl where not enabled"))
                        .containsExactly("cheap info");
                assertThat(session.execute("select sku from dq_products_artefact_tbl"))
                        .containsExactly("L");
            }

            try (Session session = prepare(server, project.file("products.csv", "sku\nN\n"), setup)) {
                assertThat(said).singleElement().asString().contains("seed file products.csv was not staged");
                assertThat(session.execute("select sku from dq_products_artefact_tbl"))
                        .containsExactly("L");
            }
        }
    }

    @Test
    void keepsEverythingUnderAnotherPluralOrComponent() throws SQLException {
        String item = """
                {entity: item, plural: %s, component: %s, key: sku, columns: {sku: text}, artefact: true,
                 rules: {named: {type: not_null, column: sku}}}
                ---
                {dataset: d, entity: item, file: d.csv}
                """;
        String stage = "insert into dq_%s_artefact_tbl (dataset_id, sku) values (dq_dataset_id_fn('d'), '%s')";
        String publish = "select action || record_count from dq_publish_dataset_fn(dq_dataset_id_fn('d'), '"
                + Project.TENANT + "') order by 1";
        Project project = Project.of(folder, item.formatted("items", "c")).file("d.csv", "sku\nA\n");
        try (EmbeddedServer server =
                EmbeddedServer.start(TestServer.binaries(), folder.resolve("target"), List.of("fsync = off"))) {
            try (Session session = prepare(server, project)) {
                session.execute(stage.formatted("items", "B"));
                session.execute(publish);
                session.execute("select dq_rule_override_fn('items', 'named', false)");
            }
            try (Session session = prepare(server, project.file("model.yaml", item.formatted("goods", "c")))) {
                assertThat(said).hasSize(1);
                session.execute(stage.formatted("goods", "C"));
                assertThat(session.execute(publish)).containsExactly("inserted1", "skipped2");
                assertThat(session.execute(
                                "select artefact_type || rule from dq_validation_rules_tbl where not enabled"))
                        .containsExactly("goodsnamed");
                assertThat(session.execute("select count(distinct dq_row_id) from dq_goods_artefact_tbl"))
                        .containsExactly("3");
            }
            try (Session session = prepare(server, project.file("model.yaml", item.formatted("goods", "e")))) {
                assertThat(said).hasSize(1);
                assertThat(session.execute(publish)).containsExactly("skipped3");
            }
        }
    }

    @Test
    void followsTheModelsAndKeepsWhatFits() throws SQLException {
        Project project = Shop.in(folder).file("new.csv", "sku,name,price\nL,Lime,1.25\n");
        String publish = "select action from shop_publish_products_from_dq_fn(dq_dataset_id_fn('products'), '"
                + Project.TENANT + "')";
        try (EmbeddedServer server =
                EmbeddedServer.start(TestServer.binaries(), folder.resolve("target"), List.of("fsync = off"))) {
            try (Session session = prepare(server, project)) {
                Load.run(session, project.generate().model(), "products", folder.resolve("new.csv"), null, rows -> {});
                session.execute(publish);
            }
            prepare(server, project).close();
            assertThat(said).isEmpty();

            project.file("model.yaml", Shop.MODELS.replace("sku <> 'BAD'", "no_such_function(sku)"));
            assertThatThrownBy(() -> prepare(server, project))
                    .hasMessageContainingAll("artefact_create.sql", "no_such_function");

            String wider = Shop.MODELS
                    .replace("  specs:", "  stock: {type: integer, default: 7}\n  specs:")
                    .replace("  name: {", "  title: {renamed_from: name, ")
                    .replace("column: name", "column: title")
                    .replace("(6,2)", "(9,3)")
                    .replace("file: products.csv", "");
            try (Session session = prepare(server, project.file("model.yaml", wider))) {
                assertThat(said).hasSize(1);
                assertThat(session.execute("select concat_ws('|', title, price, stock) from dq_products_artefact_tbl"))
                        .containsExactly("Lime|1.250|7");
                assertThat(session.execute(publish)).containsExactly("skipped");
            }

            project.file("model.yaml", Shop.MODELS.replace("(6,2)", "(6,1)"))
                    .file("stagecraft.yaml", "defaults: {history: false}");
            try (Session session = prepare(server, project)) {
                assertThat(said)
                        .anyMatch(line ->
                                line.contains("dq_products_artefact_tbl") && line.contains("price would change"));
                assertThat(said).anyMatch(line -> line.contains("shop_products_tbl") && line.contains("closed rows"));
                assertThat(session.execute("select sku from dq_products_artefact_tbl order by 1"))
                        .containsExactly("A", "B");
            }
        }
    }
}
