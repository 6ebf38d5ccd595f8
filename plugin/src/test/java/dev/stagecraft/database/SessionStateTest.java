package dev.stagecraft.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.archetype.RegistryStamp;
import dev.stagecraft.database.gate.FileGate;
import dev.stagecraft.database.gate.Gate;
import dev.stagecraft.database.gate.Outcome;
import dev.stagecraft.database.gate.Request;
import dev.stagecraft.database.importing.Import;
import dev.stagecraft.database.pgtap.PgTap;
import dev.stagecraft.database.pgtap.TestRun;
import dev.stagecraft.database.staging.Load;
import dev.stagecraft.database.staging.LoadRequest;
import dev.stagecraft.database.staging.Profile;
import dev.stagecraft.generate.Generation;
import dev.stagecraft.generate.Pipeline;
import dev.stagecraft.model.Model;
import dev.stagecraft.output.GeneratedFile;
import dev.stagecraft.report.Report;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.TestDatabase;
import dev.stagecraft.testing.TestPgTap;
import dev.stagecraft.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The work of every goal, for a role with unusual default settings, directly and through PgBouncer. */
@Tag("sql")
class SessionStateTest {
    private static final UUID TENANT = UUID.fromString(Project.TENANT);
    private static final String MODELS = """
            entity: reading
            component: lab
            key: path
            columns: {path: text, ratio: double precision, taken: timestamptz, duration: interval}
            artefact: true
            rules:
              has_digit: {type: matches, column: path, pattern: '\\d'}
            ---
            {dataset: readings, entity: reading, file: seed.csv}
            """;
    private static final String HEADER = "path,ratio,taken,duration\n";
    private static final String VALUES = ",0.30000000000000004,2025-03-04 05:06:07,-1 day 2:00:00\n";
    private static final List<String> ROLE_SETTINGS = List.of(
            "standard_conforming_strings = " + TestServer.getOddStringSyntax(),
            "extra_float_digits = 0",
            "datestyle = 'German, DMY'",
            "intervalstyle = sql_standard",
            "timezone = 'Asia/Tokyo'",
            "search_path = ''",
            "default_transaction_isolation = serializable",
            "quote_all_identifiers = on",
            "client_min_messages = error",
            "row_security = off");

    @TempDir
    Path directory;

    @AutoClose
    private final TestDatabase database = TestDatabase.fresh();

    private Generation generation;
    private Schema schema;
    private Address direct;

    @BeforeEach
    void createRole() {
        generation = Project.of(directory.resolve("models"), MODELS)
                .file("seed.csv", HEADER + "C:\\seed1" + VALUES)
                .generate();
        schema = new Schema(
                generation.model(),
                List.of(),
                toScripts(generation.script("create.sql")),
                toScripts(generation.script("populate.sql")));
        String role = "owner_of_" + database.value("select current_database()");
        database.execute("create role %1$s login createdb password 'secret'; grant create on schema public to %1$s"
                .formatted(role));
        ROLE_SETTINGS.forEach(setting -> database.execute("alter role " + role + " set " + setting));
        direct = new Address(database.address().url(), role, "secret");
    }

    private static List<Script> toScripts(List<GeneratedFile> files) {
        return files.stream().map(file -> new Script(file.path(), file.text())).toList();
    }

    @Test
    void goalsIgnoreTheRolesDefaults() throws SQLException, IOException {
        assertGoalsWork(direct);
    }

    @Test
    void goalsWorkThroughPgBouncer() throws SQLException, IOException {
        try (PgBouncer pooler = new PgBouncer(direct, directory)) {
            assertGoalsWork(pooler.getAddress());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void pgTapTestsPass(boolean isPooled) throws SQLException, IOException {
        new TestPgTap(database).close();
        List<Script> tests = toScripts(generation.sql().stream()
                .filter(file -> file.path().startsWith("test/"))
                .toList());
        List<PgTap.Result> results = new ArrayList<>();
        try (PgBouncer pooler = isPooled ? new PgBouncer(direct, directory) : null) {
            new TestRun(schema, tests, null).run(pooler == null ? direct : pooler.getAddress(), results::add);
        }
        assertThat(results).isNotEmpty().flatMap(PgTap.Result::failures).isEmpty();
    }

    private void assertGoalsWork(Address address) throws SQLException, IOException {
        Model model = generation.model();
        Request request = new Request(false, "readings", TENANT, "upsert", "{\"for_a_body\": \"\\\\\"}");
        LoadRequest invalid = writeFile("invalid.csv", "C:\\none");
        LoadRequest valid = writeFile("valid.csv", "C:\\new2");
        try (Session session = Session.open(address)) {
            schema.apply(session);
            // The driver prepares a statement under a name from its fifth execution on.
            for (int i = 0; i < 6; i++) {
                Load.prepare(session, model, invalid).run(_ -> {});
            }
            Gate gate = new Gate(session, model, request);
            gate.requireCurrent(
                    RegistryStamp.TEXT, recorded -> Pipeline.stamps(model, null, recorded.keySet()), 0, false);
            Report.write(session, model, gate.publish(false), directory);
            assertThat(directory.resolve("failures.csv"))
                    .content()
                    .contains(
                            "has_digit",
                            "C:\\none",
                            "0.30000000000000004",
                            "2025-03-04 05:06:07+00",
                            "-1 days +02:00:00");
            assertThat(Profile.of(session, model, "readings", TENANT).columns())
                    .extracting(Profile.OfColumn::max)
                    .contains("0.30000000000000004", "2025-03-04T05:06:07+00:00");

            FileGate fileGate = new FileGate(session, model, request, valid);
            assertThat(fileGate.run(opened -> opened.publish(true), _ -> {}, _ -> {})
                            .changes())
                    .extracting(Outcome.Change::key)
                    .containsExactly("C:\\new2");
            fileGate.run(opened -> opened.publish(false), _ -> {}, _ -> {});
            assertThat(database.value("select path, ratio, taken, duration from lab_readings_vw"))
                    .isEqualTo("C:\\new2|0.30000000000000004|2025-03-04 05:06:07+00|-1 days +02:00:00");

            database.execute("create table paths (name text primary key check (name ~ '\\d'))");
            new Import("public", List.of("paths"), "old").run(session, directory.resolve("models"), model, directory);
            assertThat(directory.resolve("models/old/path.yaml")).content().contains("name ~ '\\\\d'");
        }
    }

    private LoadRequest writeFile(String name, String path) throws IOException {
        return new LoadRequest(
                "readings", TENANT, Files.writeString(directory.resolve(name), HEADER + path + VALUES), null);
    }
}
