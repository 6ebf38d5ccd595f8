package dev.stagecraft.existing;

import static dev.stagecraft.syntax.org.Org.codeAndName;
import static dev.stagecraft.syntax.org.Org.column;
import static dev.stagecraft.syntax.org.Org.entity;
import static dev.stagecraft.syntax.org.Org.heading;
import static dev.stagecraft.syntax.org.Org.passive;
import static dev.stagecraft.testing.Project.SYSTEM;
import static dev.stagecraft.testing.Project.TENANT;
import static dev.stagecraft.testing.SelfVersioned.LIVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.generate.Generation;
import dev.stagecraft.model.EntityId;
import dev.stagecraft.output.GeneratedFile;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.SelfVersioned;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Org models from their files to published rows, beside a registry that exists already. */
@Tag("sql")
class OrgPipelineTest {
    private static final String REGISTRY = "registry: {table: ores_dq_datasets_tbl, where: " + LIVE + "}\n";
    private static final String DATASET = "ores_dq_dataset_id_fn('set')";
    private static final String CURRENCY = entity("currency", "currencies", codeAndName());
    private static final String BOOK = entity(
            "book",
            "books",
            "* Columns\n",
            column("id", "uuid", "primary_key: true"),
            column("party_id", "uuid", "natural_key: true"),
            column("name", "text", "natural_key: true"),
            column("currency", "text"),
            "* Artefact columns\n",
            column("name", "text"),
            column("currency", "text"),
            "* Artefact indexes\n",
            heading("** identity", "columns: tenant_id, dataset_id, name", "unique: true"),
            "* Foreign keys\n",
            heading(
                    "** currency",
                    "table: ores_refdata_currencies_tbl",
                    "target_column: code",
                    "use_system_tenant: true"),
            heading("** party_id", "table: parties"));

    @TempDir
    Path folder;

    @Test
    void givesTheSameSqlAsTheYamlModelThatSaysTheSame() {
        Project org = new Project(folder.resolve("org"))
                .file(
                        "currency.org",
                        CURRENCY + column("units", "integer", "default: 2")
                                + "* SQL\n** Checks\n| expression |\n| units >= 0 |\n");
        Project yaml = Project.of(folder.resolve("yaml"), """
                entity: currency
                component: refdata
                key: code
                columns: {code: text, name: text, units: {type: integer, default: 2}}
                checks: [units >= 0]
                artefact:
                  columns: {code: text, version: {type: integer, default: 0}, name: text, units: {type: integer, default: 2}}
                store:
                  table: ores_refdata_currencies_tbl
                  triggers: true
                  open_end: public.ores_utility_infinity_timestamp_fn()
                  audit:
                    modified_by: {sql: current_user}
                    performed_by: {sql: current_user}
                    change_reason_code: system.external_data_import
                    change_commentary: Published from a staged dataset
                """).file("stagecraft.yaml", "product: ores");
        assertThat(org.generate().sql().stream().map(file -> file.text().replace("currency.org", "model.yaml")))
                .containsExactlyElementsOf(
                        yaml.generate().sql().stream().map(GeneratedFile::text).toList());
    }

    @Test
    void publishesFromAnExistingRegistryAndLeavesItAsItWas() {
        Project project = new Project(folder).file("currency.org", CURRENCY).file("stagecraft.yaml", REGISTRY + """
                grants: {refdata: [org_service]}
                audit: {change_commentary: {sql: "'From ' || dataset.name"}}
                """);
        try (TestDatabase database = existing("currencies")) {
            String objects = "select relname from pg_class where relname like 'ores%' union all "
                    + "select proname from pg_proc where proname like 'ores%' order by 1";
            List<String> before = database.rows(objects);
            project.run(database, "create.sql", "populate.sql", "create.sql", "populate.sql");
            assertThat(columns(database, "currencies")).isEqualTo("dataset_id tenant_id code version name dq_row_id");

            database.execute("set role org_service");
            database.execute(
                    "insert into ores_dq_currencies_artefact_tbl values (%s, '%s', 'EUR', 0, 'Euro'), (%1$s, '%2$s', 'EUR', 0, 'Twice')"
                            .formatted(DATASET, SYSTEM));
            assertThat(database.rows("select failed from ores_dq_validate_dataset_fn(%s, '%s') where status <> 'passed'"
                            .formatted(DATASET, TENANT)))
                    .containsExactly("2");
            assertThatThrownBy(() -> publish(database, "currencies", "{}"))
                    .hasMessageContainingAll("failed validation", "EUR");
            database.execute("delete from ores_dq_currencies_artefact_tbl where name = 'Twice'");
            assertThat(publish(database, "currencies", "{}")).containsExactly("inserted|1");
            database.execute("reset role");
            assertThat(database.value("select change_reason_code, change_commentary from ores_refdata_currencies_tbl"))
                    .isEqualTo("system.external_data_import|From The set");

            database.execute(dataset(TENANT, "currencies"));
            assertThatThrownBy(() -> publish(database, "currencies", "{}"))
                    .hasMessageContaining("2 datasets have the code \"set\"");
            String id = database.value("select id from ores_dq_datasets_tbl where tenant_id = '" + SYSTEM + "'");
            database.execute("delete from ores_dq_datasets_tbl");
            assertThatThrownBy(() -> database.rows(
                            "select ores_refdata_publish_currencies_from_dq_fn('%s', '%s')".formatted(id, TENANT)))
                    .hasMessageContaining("unknown dataset");

            project.run(database, "drop.sql", "drop_stores.sql");
            assertThat(database.rows(objects)).isEqualTo(before);
            assertThat(database.value("select count(*) from ores_refdata_currencies_tbl"))
                    .isEqualTo("1");
        }
    }

    @Test
    void stagesAModelWhoseMappingIsIncompleteAndPublishesItOnceExtended() {
        Project project = new Project(folder)
                .file("book.org", BOOK)
                .file("stagecraft.yaml", REGISTRY)
                .file("currency.org", passive("currency", "currencies", codeAndName()));
        assertThat(project.generate().warnings())
                .singleElement()
                .asString()
                .contains("book.org:5:20", "gets no publish function", "extends: org", "party_id: {sql: ...}");
        try (TestDatabase database = project.apply(existing("books"))) {
            assertThat(columns(database, "books")).isEqualTo("dataset_id tenant_id name currency dq_row_id");
            String seed = "insert into ores_dq_books_artefact_tbl values (" + DATASET + ", '" + SYSTEM
                    + "', 'FX', '%s') on conflict (tenant_id, dataset_id, name) do update set currency = excluded.currency";
            database.execute(seed.formatted("EUR"));

            project.file("book.yaml", """
                    entity: book
                    extends: org
                    publish:
                      params: {party_id: uuid}
                      scope: [party_id]
                      values: {party_id: {sql: params.party_id}}
                    rules:
                      short_name: {type: length, column: name, max: 5}
                    """).apply(database);
            String party = "{\"party_id\": \"" + TENANT + "\"}";
            assertThatThrownBy(() -> publish(database, "books", party))
                    .hasMessageContainingAll("party_id", "currency", "EUR");

            database.execute(
                    "insert into parties values ('%s'); ".formatted(TENANT) + "insert into ores_refdata_currencies_tbl "
                            + "select '%s', code, code, 0, '', '', '', '' from unnest('{EUR, USD}'::text[]) code"
                                    .formatted(SYSTEM));
            assertThat(publish(database, "books", party)).containsExactly("inserted|1");
            database.execute(seed.formatted("USD"));
            assertThat(publish(database, "books", party)).containsExactly("updated|1");
            assertThat(database.value("select count(distinct id), max(version) from ores_refdata_books_tbl"))
                    .isEqualTo("1|2");
        }
    }

    @Test
    void appliesTheChecksOfYamlAtPlacesInTheOrgFile() {
        assertThat(new Project(folder)
                        .file(
                                "currency.org",
                                CURRENCY
                                        + column("rate", "numeric(")
                                        + column("ctid", "integer")
                                        + heading("* Artefact columns", "key: cod")
                                        + column("code", "text"))
                        .errors())
                .contains(
                        "3 errors",
                        "currency.org:22:8: 'numeric(' is no PostgreSQL type",
                        "currency.org:24:4: the name 'ctid' is taken",
                        "currency.org:30:7: unknown column 'cod'",
                        "did you mean 'code'?");
    }

    @Test
    void buildsBesideOddModelsThatDidNotOptIn() {
        String key =
                "* Foreign keys\n" + heading("** name", "table: ores_refdata_currencies_tbl", "target_column: code");
        Project project = new Project(folder)
                .file(
                        "currency.org",
                        CURRENCY + "* Foreign keys\n"
                                + heading("** name", "table: ores_refdata_odds_tbl", "target_column: code"))
                .file("a.org", passive("odd", "odds", codeAndName(), column("data", "std::vector<int>")))
                .file("b.org", passive("currency", "currencies", codeAndName()))
                .file(
                        "c.org",
                        passive("currency", "currencies", codeAndName(), key)
                                .replace("component: refdata", "component: currency")
                                .replace("tenant_id: true", "tenant_id: false"))
                .file(
                        "d.org",
                        passive("dataset", "datasets", codeAndName().replace("text", "uuid"), key)
                                .replace("component: refdata", "component: dq")
                                .replace("product: ores", "product: other"))
                .file("e.org", "#+type: ores.codegen.junction");
        Generation generation = project.generate();
        assertThat(generation.warnings())
                .map(warning -> warning.position().source().name())
                .containsExactly("a.org", "b.org", "e.org");
        assertThat(generation.model().entities().keySet())
                .map(EntityId::toString)
                .containsExactly("currency.currency", "dq.dataset", "refdata.currency");
        assertThat(generation.model().settings().product()).isEqualTo("ores");
    }

    @Test
    void needsTheSettingsToChooseBetweenTwoProducts() {
        Project project = new Project(folder)
                .file("a.org", CURRENCY)
                .file("b.org", entity("tag", "tags", codeAndName()).replace("product: ores", "product: acme"));
        assertThat(project.errors()).contains("b.org:7:12: the product 'acme' differs from 'ores' at a.org:7:12");
        assertThat(project.file("stagecraft.yaml", "product: ores")
                        .generate()
                        .model()
                        .settings()
                        .product())
                .isEqualTo("ores");
        assertThat(project.file("c.yaml", "{entity: tag, extends: tag}").errors())
                .contains("c.yaml:1:24: only an org model can be extended");
    }

    /** The stores and the registry, with a dataset {@code set} and namesakes of objects that Stagecraft would create. */
    private static TestDatabase existing(String artefactType) {
        TestDatabase database = TestDatabase.fresh();
        SelfVersioned.create(
                database,
                "ores_dq_datasets_tbl",
                "id",
                "id uuid, code text, name text, artefact_type text",
                "current_timestamp");
        SelfVersioned.create(
                database, "ores_refdata_currencies_tbl", "code", "code text, name text", "current_timestamp");
        SelfVersioned.create(
                database,
                "ores_refdata_books_tbl",
                "id",
                "id uuid, party_id uuid, name text, currency text",
                "clock_timestamp()");
        database.execute("""
                create table parties (id uuid);
                create table ores_dq_artefact_types_tbl (); create table ores_dq_publications_tbl (); create table ores_dq_dataset_bundles_tbl ();
                create function ores_dq_datasets_upsert_fn() returns integer return 1;
                """ + dataset(SYSTEM, artefactType));
        return database;
    }

    private static String dataset(String tenant, String artefactType) {
        return "insert into ores_dq_datasets_tbl values ('%s', gen_random_uuid(), 'set', 'The set', '%s', 0, '', '', '', '')"
                .formatted(tenant, artefactType);
    }

    private static List<String> publish(TestDatabase database, String plural, String params) {
        return database.rows("select * from ores_refdata_publish_%s_from_dq_fn(%s, '%s', 'replace_all', '%s')"
                .formatted(plural, DATASET, TENANT, params));
    }

    private static String columns(TestDatabase database, String plural) {
        return database.value("select string_agg(attname, ' ' order by attnum) from pg_attribute where attnum > 0 "
                + "and attrelid = 'ores_dq_" + plural + "_artefact_tbl'::regclass");
    }
}
