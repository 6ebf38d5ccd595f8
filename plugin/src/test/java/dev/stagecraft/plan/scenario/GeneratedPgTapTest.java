package dev.stagecraft.plan.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.database.Session;
import dev.stagecraft.database.pgtap.PgTap;
import dev.stagecraft.output.GeneratedFile;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import dev.stagecraft.testing.TestPgTap;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The generated pgTAP files pass as generated, and fail when the publish is broken. */
@Tag("sql")
class GeneratedPgTapTest {
    private static final String ITEM = "entity: item\ncomponent: shop\nkey: code\nartefact: true\n";

    @TempDir
    Path folder;

    private static List<GeneratedFile> tests(Project project) {
        return project.generate().sql().stream()
                .filter(file -> file.path().startsWith("test/"))
                .toList();
    }

    private static String test(Project project, String entity) {
        return tests(project).stream()
                .filter(file -> entity.equals(file.entity()))
                .findFirst()
                .orElseThrow()
                .text();
    }

    private static List<String> failures(Project project, TestDatabase database) throws SQLException {
        return failures(project, database, GeneratedFile::text);
    }

    /** The test, with a failure in place of each skip. */
    private static String skippingNothing(GeneratedFile test) {
        String text = test.text().replace("select skip(reason, 1)", "select fail(reason)");
        assertThat(text).doesNotContain("skip(");
        return text;
    }

    private static List<String> failures(Project project, TestDatabase database, Function<GeneratedFile, String> text)
            throws SQLException {
        List<String> failures = new ArrayList<>();
        try (TestPgTap pgTap = new TestPgTap(database)) {
            List<GeneratedFile> tests = tests(project);
            assertThat(tests).isNotEmpty();
            for (GeneratedFile test : tests) {
                pgTap.run(text.apply(test)).failures().forEach(failure -> failures.add(test.entity() + ": " + failure));
            }
        }
        return failures;
    }

    /** The distinct reasons for which steps are skipped. pgTAP must be installed. */
    private static List<String> skips(String test, TestDatabase database) throws SQLException {
        try (Session session = Session.open(database.address())) {
            return session.execute(test).stream()
                    .filter(line -> line.contains("# SKIP"))
                    .map(line -> line.replaceFirst(".*# SKIP ", ""))
                    .distinct()
                    .toList();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "types", "rules", "parents", "mappings"})
    void everyShapePassesWithNothingSkippedAndNothingLeft(String shape) throws SQLException {
        Project project = Shapes.project(folder, shape);
        try (TestDatabase database = Shapes.database(project, shape)) {
            assertThat(failures(project, database, GeneratedPgTapTest::skippingNothing))
                    .isEmpty();
            assertThat(database.rows(
                            "select code from dq_datasets_tbl union all select dataset_code from dq_publications_tbl"))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"product: acme", "registry: {table: datasets, where: retired is not true}"})
    void existingStoresPassWithNothingSkipped(String settings) throws SQLException {
        Project project = Shapes.project(folder, "existing").file("stagecraft.yaml", settings);
        try (TestDatabase database = Shapes.database(project, "existing")) {
            assertThat(failures(project, database, GeneratedPgTapTest::skippingNothing))
                    .isEmpty();
        }
    }

    @Test
    void aSchemaOfItsOwnMayHoldTheModelsTypes() throws SQLException {
        Project project =
                Project.of(folder, ITEM + "columns: {code: text, size: size}").file("stagecraft.yaml", "schema: data");
        try (TestDatabase database = TestDatabase.fresh()) {
            database.execute("create schema data; set search_path = data; create type size as enum ('s', 'm')");
            assertThat(failures(project, project.apply(database))).isEmpty();
        }
    }

    @Test
    void onlyTheRulesThatCannotBeWorkedOutAreSwitchedOff() {
        assertThat(Pattern.compile("'(\\w+)', false\\)")
                        .matcher(test(Shapes.project(folder, "rules"), "account"))
                        .results()
                        .map(rule -> rule.group(1)))
                .containsExactly("checksum", "many", "mean_age");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "columns: {code: text, hash: text}\nchecks: [hash = md5(code)]",
                "columns: {code: text, secret: secret}",
                "columns: {code: text}\npublish: {where: md5(staged.code) = 'x'}"
            })
    void whatCannotBeMetAsksForExamples(String model) throws SQLException {
        Project project = Project.of(folder, ITEM + model);
        try (TestDatabase database = TestDatabase.fresh()) {
            database.execute("create domain secret as text check (value = 'sesame')");
            assertThat(failures(project, project.apply(database)))
                    .singleElement()
                    .asString()
                    .contains("the sample rows do not fit", "`examples` of 'item' in model.yaml");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'tenant: true', a, ''",
        "'tenant: false', other, ''",
        "'tenant: false', a, holds the sample rows already",
        "'publish: {system_only: true, replace_scope: tenant}', other, could close other rows"
    })
    void aPopulatedDatabaseIsLeftAlone(String setting, String code, String skip) throws SQLException {
        Project project = Project.of(
                folder, ITEM + setting + "\ncolumns: {code: text, name: text}\nexamples: [{code: a, name: A}]");
        try (TestDatabase database = project.database()) {
            Staging.of(database, "items", "items")
                    .rows("code, name", "'" + code + "', 'Real'")
                    .publish(Project.SYSTEM, "upsert", "{}");
            String everything =
                    "select t::text from shop_items_tbl t union all select a::text from dq_items_artefact_tbl a";
            List<String> before = database.rows(everything);

            assertThat(failures(project, database)).isEmpty();
            assertThat(String.join("", skips(test(project, "item"), database)))
                    .contains(skip)
                    .matches(skip.isEmpty() ? "" : ".+");
            assertThat(database.rows(everything)).isEqualTo(before);
        }
    }

    /** A way to break an entity's publish: a pattern in a function's text, and what takes its place. */
    private record Fault(String entity, String function, String sound, String broken) {}

    @Test
    void aBrokenPublishFailsTheTest() throws SQLException {
        String changes = "refdata_currencies_changes_fn";
        String missing = "refdata_currencies_missing_fn";
        String write = "refdata_currencies_write_fn";
        List<Fault> faults = List.of(
                new Fault("currency", changes, "dq_run.mode <> 'insert_only'", "true"),
                new Fault("currency", changes, "is distinct from", "is not distinct from"),
                new Fault("currency", missing, "dq_run.mode <> 'replace_all'", "false"),
                new Fault("currency", missing, "dq_run.mode <> 'replace_all'", "true"),
                new Fault("currency", changes, "tenant_id = (\\(select dq_run.tenant_id\\)|dq_run.tenant_id)", "true"),
                new Fault("currency", missing, "tenant_id = dq_run.tenant_id", "true"),
                new Fault("currency", missing, "l.dq_dataset_id = dq_run.dataset_id", "true"),
                new Fault("currency", write, "\\bname = c.name", "name = l.name"),
                new Fault("currency", write, "c.symbol, c.minor_units", "null, c.minor_units"),
                new Fault(
                        "currency", "dq_archive_fn", "where n.version is distinct from o.version[^']*", "where false"),
                new Fault("currency", "dq_execute_steps_fn", "perform public.dq_gate_fn\\([^)]*\\)", "null"),
                new Fault("currency", "dq_execute_steps_fn", "raise sqlstate 'SC002'", "exit"),
                new Fault("currency", "dq_check_options_fn", "p_mode not in", "null in"),
                new Fault("setting", "dq_gate_fn", "v_entity.system_only", "false"),
                new Fault("account", "dq_run_rules_fn", "v_status = 'failed' and", "v.rule like 'model.%' and $0"),
                new Fault("item", "shop_items_write_fn", "c.site, c.amount", "c.site, 9"));
        Project project = Shapes.project(folder, "plain", "rules", "mappings");
        Map<String, String> tests =
                tests(project).stream().collect(Collectors.toMap(GeneratedFile::entity, GeneratedFile::text));
        try (TestDatabase database = project.database();
                TestPgTap pgTap = new TestPgTap(database)) {
            for (Fault fault : faults) {
                String definition = database.value("select pg_get_functiondef('" + fault.function() + "'::regproc)");
                assertThat(definition).as("%s", fault).containsPattern(fault.sound());
                database.execute(definition.replaceAll(fault.sound(), fault.broken()));
                PgTap.Result result = pgTap.run(tests.get(fault.entity()));
                database.execute(definition);

                assertThat(result.failures()).as("%s", fault).anyMatch(failure -> failure.startsWith("not ok"));
            }
        }
    }
}
