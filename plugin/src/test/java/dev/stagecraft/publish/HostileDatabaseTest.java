package dev.stagecraft.publish;

import static dev.stagecraft.testing.Project.TENANT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testing.HostileDatabase;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import dev.stagecraft.testing.TestServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The publish tests again on a {@link HostileDatabase}, and what only such a database shows. */
@Tag("sql")
@ExtendWith(HostileDatabase.class)
class HostileDatabaseTest {
    private static final String USERS = """
            entity: user
            component: crm
            key: name
            columns: {name: extensions.citext, pin: text, team: {type: text, default: a}}
            artefact: true
            rules:
              not_admin: {type: not_in_set, column: name, values: [admin]}
              digits: {type: matches, column: pin, pattern: '^\\d+$'}
            ---
            {dataset: users, entity: user}
            """;

    @TempDir
    Path directory;

    @Nested
    class Publish extends PublishTest {}

    @Nested
    class Bundle extends BundleTest {}

    @Nested
    class Mapping extends MappingTest {}

    @Nested
    class Verdict extends VerdictTest {}

    @Test
    void typesPatternsAndTriggersBehaveAsInTheUsersSession() {
        try (TestDatabase database = Project.of(directory, USERS).database()) {
            Staging users = new Staging(database, "users", "users");
            assertThat(users.rows("name, pin", "'ADMIN', '1'", "'Ann', '12'", "'Bo', 'd'")
                            .failures("{}"))
                    .containsExactly("1|not_admin", "3|digits");
            assertThat(users.rows("name, pin", "'Ann', '12'").publish("upsert")).isEqualTo("inserted 1");
            assertThat(users.rows("name, pin", "'ANN', '13'").publish("upsert")).isEqualTo("updated 1");
            assertThat(database.rows("select operation from audit.outbox order by id"))
                    .containsExactly("INSERT", "UPDATE");
            assertThat(database.value("show standard_conforming_strings")).isEqualTo(TestServer.getOddStringSyntax());
        }
    }

    @Test
    void defaultPrivilegesReachNoGeneratedObject() {
        try (TestDatabase database = Project.of(directory, USERS).database()) {
            assertThat(database.rows("""
                    select relname from pg_class where relnamespace = 'public'::regnamespace and has_table_privilege('%1$s', oid, 'select')
                    union all
                    select proname from pg_proc where pronamespace = 'public'::regnamespace and has_function_privilege('%1$s', oid, 'execute')""".formatted(HostileDatabase.BYSTANDER))).isEmpty();
        }
    }

    @Test
    void aRuleWhoseTableHidesRowsFromTheOwnerIsInError() {
        String models = USERS.replace(
                "rules:",
                "rules:\n  not_banned: {type: query, description: not banned, sql: 'select dq_row_id from {batch} join banned using (pin)'}");
        try (TestDatabase database = Project.of(directory, models).database()) {
            database.execute("""
                    create table banned (pin text primary key);
                    insert into banned values ('1');
                    alter table banned enable row level security, force row level security""");
            Staging users = new Staging(database, "users", "users").rows("name, pin", "'Ann', '1'");
            assertThatThrownBy(() -> users.publish("upsert"))
                    .hasMessageContainingAll("not_banned", "row-level security");
        }
    }

    @Test
    void refusesToPublishWhileTriggersAreDisabled() {
        try (TestDatabase database = Project.of(directory, USERS).database()) {
            Staging users = new Staging(database, "users", "users").rows("name, pin", "'Ann', '1'");
            database.execute("set role none; set session_replication_role = replica");
            assertThatThrownBy(() -> users.publish("upsert")).hasMessageContaining("session_replication_role");
        }
    }

    @Test
    void dumpsRestoresAndPublishesAgain() throws Exception {
        Project project = Project.of(directory.resolve("models"), USERS);
        try (TestDatabase database = project.database();
                TestDatabase restored = TestDatabase.fresh()) {
            Staging users = new Staging(database, "users", "users");
            users.rows("name, pin", "'Ann', '1'", "'Bo', '2'").publish("upsert");
            users.loadRows(TENANT, "name, pin", "'Ann', '3'");
            users.publish("upsert");
            database.execute("select dq_rule_override_fn('users', 'digits', p_severity => 'warning')");
            dumpAndRestore(database, restored);

            String history = "select name, pin, version, extract(epoch from valid_to) from crm_users_tbl order by 1, 3";
            assertThat(restored.rows(history)).isEqualTo(database.rows(history)).hasSize(3);
            restored.execute("grant create on schema public to %1$s; set role %1$s".formatted(HostileDatabase.OWNER));
            project.apply(restored);
            users = new Staging(restored, "users", "users");
            assertThat(users.publish("replace_all")).isEqualTo("deleted 1, skipped 1");
            users.loadRows(TENANT, "name, pin", "'ANN', 'x'");
            assertThat(users.publish("upsert")).isEqualTo("updated 1");
            assertThat(restored.value("select count(*) from audit.outbox")).isEqualTo("5");
        }
    }

    @Test
    void aMemberOfPgReadAllDataDumpsTheRegistry() throws Exception {
        try (TestDatabase database = Project.of(directory, USERS.replace("extensions.citext", "text"))
                        .apply(TestDatabase.fresh());
                TestDatabase restored = TestDatabase.fresh()) {
            new Staging(database, "users", "users")
                    .rows("name, pin", "'Ann', 'x'")
                    .failures("{}");
            dumpAndRestore(database, restored, "--role=pg_read_all_data");
            for (String table : List.of("rules_tbl", "runs_tbl", "results_tbl", "failures_vw")) {
                String rows = "select * from dq_validation_" + table;
                assertThat(restored.rows(rows)).isNotEmpty().containsExactlyInAnyOrderElementsOf(database.rows(rows));
            }
        }
    }

    private void dumpAndRestore(TestDatabase source, TestDatabase target, String... options) throws Exception {
        String dump = directory.resolve("dump.sql").toString();
        List<String> command = new ArrayList<>(List.of("pg_dump", "--file", dump));
        command.addAll(List.of(options));
        runClient(source, command);
        runClient(target, List.of("psql", "-X", "-q", "--set=ON_ERROR_STOP=1", "--file", dump));
    }

    private static void runClient(TestDatabase database, List<String> command) throws Exception {
        ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(command)).redirectErrorStream(true);
        builder.command().add(database.url().substring("jdbc:".length()));
        builder.environment().put("PGOPTIONS", "-c role=none");
        Process process;
        try {
            process = builder.start();
        } catch (IOException absent) {
            process = Assumptions.abort(command.getFirst() + " is not installed");
        }
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        Assumptions.assumeFalse(output.contains("server version mismatch"), "pg_dump is older than the server");
        assertThat(process.waitFor()).as(output).isZero();
    }
}
