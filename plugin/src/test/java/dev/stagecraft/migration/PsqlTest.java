package dev.stagecraft.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.output.GeneratedFile;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.TestDatabase;
import dev.stagecraft.testing.TestServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Migrations and entry points under psql, with no option that starts a transaction. Skipped where there is no psql. */
@Tag("sql")
class PsqlTest {
    private static final String ITEM =
            "entity: item\ncomponent: shop\nkey: code\nartefact: true\ndescription: Größen ${x} :y \\q\n";

    @Test
    void aMigrationRunsWholeOrNotAtAll(@TempDir Path folder) throws Exception {
        try (Evolving shop = new Evolving(folder)) {
            TestDatabase database = shop.database();
            Path first = shop.model(ITEM + "columns: {code: text, name: text}")
                    .write(Evolving.PLAIN)
                    .orElseThrow();
            assertThat(psql(database, first)).isEqualTo("0: ");
            shop.assertLikeFresh();
            database.execute(
                    "insert into shop_items_tbl (tenant_id, code, name) values ('" + Project.TENANT + "', 'A', '')");
            List<String> before = Catalog.EXACT.of(database);
            Path second = shop.model(
                            ITEM
                                    + "columns: {code: text, title: {type: text, renamed_from: name}}\nchecks: [\"title <> ''\"]")
                    .write(Evolving.PLAIN)
                    .orElseThrow();

            assertThat(psql(database, second)).contains("is violated by some row");
            assertThat(psql(database, second, "--set=ON_ERROR_STOP=1")).startsWith("3: ");
            assertThat(Catalog.EXACT.of(database)).isEqualTo(before);

            database.execute("update shop_items_tbl set name = 'apple'");
            assertThat(psql(database, second)).isEqualTo("0: ");
            shop.assertLikeFresh();
        }
    }

    @Test
    void aCheckMeansTheSameInEveryZone(@TempDir Path folder) throws Exception {
        Project project = Project.of(
                folder.resolve("models"),
                ITEM + "columns: {code: text, at: timestamptz}\nchecks: [\"at >= '2020-01-01'\"]");
        for (GeneratedFile file : project.generate().sql()) {
            new Project(folder).file(file.path(), file.text());
        }
        try (TestDatabase database = TestDatabase.fresh()) {
            assertThat(psql(database, folder.resolve("create.sql"))).isEqualTo("0: ");
            database.execute("set timezone = 'UTC'");
            assertThat(
                            database.value(
                                    "select pg_get_constraintdef(oid) from pg_constraint where pg_get_constraintdef(oid) like '%at >=%'"))
                    .contains("2020-01-01 00:00:00+00");
        }
    }

    @Test
    void backslashesAreLiteralWhateverTheDatabaseSets(@TempDir Path folder) throws Exception {
        try (Evolving shop = new Evolving(folder);
                TestDatabase created = TestDatabase.fresh()) {
            shop.model(ITEM + "columns: {code: text}\nchecks: [\"code ~ '^\\\\d$'\"]");
            for (GeneratedFile file : shop.generate().sql()) {
                new Project(folder).file(file.path(), file.text());
            }
            for (TestDatabase database : List.of(shop.database(), created)) {
                database.execute("alter database " + database.value("select current_database()")
                        + " set standard_conforming_strings = " + TestServer.getOddStringSyntax());
            }

            assertThat(psql(shop.database(), shop.write(Evolving.PLAIN).orElseThrow()))
                    .isEqualTo("0: ");
            assertThat(psql(created, folder.resolve("create.sql"))).isEqualTo("0: ");
            assertThat(psql(created, folder.resolve("populate.sql"))).isEqualTo("0: ");

            shop.assertLikeFresh();
            Evolving.assertSame(Catalog.EXACT.of(created), Catalog.EXACT.of(shop.database()));
            assertThat(created.value("select obj_description('shop_items_tbl'::regclass)"))
                    .endsWith("\\q");
            for (String entryPoint : List.of("drop.sql", "drop_stores.sql")) {
                assertThat(psql(created, folder.resolve(entryPoint))).isEqualTo("0: ");
            }
        }
    }

    /** The exit code and the output, on a terminal that is set neither to UTF-8 nor to UTC. */
    private static String psql(TestDatabase database, Path file, String... options)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("psql", "-X", "-q", "-f", file.toString()));
        command.addAll(List.of(options));
        command.add(database.url().substring("jdbc:".length()));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("PGCLIENTENCODING", "LATIN1");
        builder.environment().put("PGTZ", "Asia/Tokyo");
        Process process;
        try {
            process = builder.start();
        } catch (IOException absent) {
            return Assumptions.abort("psql is not installed");
        }
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        return process.waitFor() + ": " + output;
    }
}
