package dev.stagecraft.publish;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.output.GeneratedFile;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** create.sql, populate.sql, drop.sql and drop_stores.sql. */
@Tag("sql")
class EntryPointTest {
    private static final String MODEL = BundleTest.MODEL + """
            ---
            {entity: note, component: dq, key: text, columns: {text: text}, artefact: {terminal: true}}
            """;
    private static final String OBJECTS = """
            select name from (
                select relname, relnamespace from pg_class where relkind in ('r', 'v') union all select proname, pronamespace from pg_proc
            ) o (name, schema) where schema::regnamespace::text not in ('pg_catalog', 'information_schema') order by 1""";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{}",
                "{product: a_product_of_24_letters_, schema: Reference Data, system_tenant: 00000000-0000-0000-0000-000000000000}"
            })
    void eachRunsTwiceAndTogetherTheyLeaveNothing(String settings) {
        Project project = Project.of(folder, MODEL).file("stagecraft.yaml", settings);
        try (TestDatabase database = project.database()) {
            List<String> created = database.rows(OBJECTS);
            project.run(
                    database,
                    "create.sql",
                    "populate.sql",
                    "drop.sql",
                    "drop.sql",
                    "create.sql",
                    "drop_stores.sql",
                    "create.sql");
            assertThat(database.rows(OBJECTS))
                    .isEqualTo(created)
                    .allMatch(name -> settings.equals("{}") || name.startsWith("a_product"));
            project.run(database, "drop.sql", "drop_stores.sql", "drop_stores.sql");
            assertThat(database.rows(OBJECTS)).isEmpty();
        }
    }

    @Test
    void noEntityCanTakeTheNameOfATableOrViewOfTheRegistry() {
        try (TestDatabase database = Project.of(folder, PublishTest.CURRENCY).database()) {
            List<String> plurals = database.rows("""
                    select distinct substring(relname from '^dq_(.*)_') from pg_class
                    where relname ~ '^dq_.*_(tbl|vw)$' and relname !~ 'currencies'""");
            String models = plurals.stream()
                    .map("{entity: e_%1$s, plural: %1$s, component: dq, key: a, columns: {a: text}}"::formatted)
                    .collect(joining("\n---\n"));
            assertThat(plurals).hasSizeGreaterThan(20);
            assertThat(Project.of(folder, models).errors())
                    .contains(plurals.stream()
                            .map("'dq.e_%s' and the registry"::formatted)
                            .toList());
        }
    }

    @Test
    void dropLeavesPublishedDataWithWhatGuardsIt() {
        Project project = Project.of(folder, MODEL);
        try (TestDatabase database = project.database()) {
            new Staging(database, "z.countries", "countries")
                    .rows("code", "'NO'")
                    .publish("upsert");
            Staging.of(database, "notes", "notes").rows("text", "'kept'");
            assertThat(database.value(
                            "select target_table, target_subject from dq_artefact_types_tbl where code = 'notes'"))
                    .isEqualTo("null|null");
            project.run(database, "drop.sql");
            database.execute("update geo_countries_vw set code = 'SE'");
            assertThat(database.rows("select code from geo_countries_tbl order by 1"))
                    .containsExactly("NO", "SE");
            assertThat(database.value("select text from dq_notes_artefact_tbl")).isEqualTo("kept");
            assertThatThrownBy(
                            () -> database.execute(
                                    "insert into crm_cities_tbl (tenant_id, name, country) select tenant_id, 'Oslo', 'NO' from geo_countries_vw"))
                    .hasMessageContaining("would refer to \"NO\"");
        }
    }

    @Test
    void theRegistryAndTheArtefactTablesNeedNoStore() {
        try (TestDatabase database = TestDatabase.fresh()) {
            Project.of(folder, MODEL).run(database, "create/dq/dq_create.sql");
            assertThat(database.rows(OBJECTS))
                    .contains("dq_cities_artefact_tbl", "dq_datasets_tbl")
                    .doesNotContain("crm_cities_tbl");
        }
    }

    @Test
    void longNamesStayApartWithin63Bytes() {
        String stem = "é".repeat(5) + "x".repeat(54);
        String model = Stream.of("a", "b")
                .map(end -> PublishTest.CURRENCY.replace("currency", stem + end) + "unique: [note]\n")
                .collect(joining("---\n"));
        try (TestDatabase database = Project.of(folder, model).database()) {
            assertThat(database.rows("select artefact_table::regclass from dq_entities_tbl"))
                    .hasSize(2)
                    .doesNotHaveDuplicates();
            assertThat(database.rows(
                            "select proname from pg_proc where proname like 'refdata\\_publish%\\_from\\_dq\\_fn'"))
                    .hasSize(2);
        }
    }

    @Test
    void onlyIncludeListsHoldPsqlCommandsAndNothingCascades() {
        for (GeneratedFile file : Project.of(folder, MODEL).generate().sql()) {
            assertThat(file.text().contains("\n\\"))
                    .as(file.path())
                    .isEqualTo(file.text().contains("\n\\ir "));
            assertThat(file.text()).doesNotContainPattern("drop [^;]*cascade;").doesNotContain("${");
        }
    }
}
