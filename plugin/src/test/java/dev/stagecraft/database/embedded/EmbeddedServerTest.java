package dev.stagecraft.database.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.database.Address;
import dev.stagecraft.database.Session;
import dev.stagecraft.testing.TestDatabase;
import dev.stagecraft.testing.TestServer;
import java.io.BufferedReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("sql")
class EmbeddedServerTest {
    @TempDir
    Path folder;

    @Test
    void speaksUtf8OnLoopbackAndNeedsItsPassword() {
        try (TestDatabase database = TestDatabase.fresh()) {
            assertThat(database.value("select upper('é'), length('😀'), current_setting('listen_addresses'), null"))
                    .isEqualTo("É|1|127.0.0.1|null");
            assertThatThrownBy(() -> new Address(database.address().url(), "postgres", "wrong").connect())
                    .hasMessageContaining("password authentication failed");
            assertThatThrownBy(() -> database.execute("select 1; do $$ begin raise 'no' using detail = 'why'; end $$"))
                    .hasMessageContainingAll("no", "why");
        }
    }

    @Test
    void endsWithAKilledJvmAndKeepsItsDataInAPrivateFolder() throws Exception {
        Path home = folder.resolve("a project's target/postgres");
        Process jvm = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Build.class.getName(),
                        home.toString())
                .redirectError(folder.resolve("errors").toFile())
                .start();
        List<ProcessHandle> server;
        try (BufferedReader output = jvm.inputReader(StandardCharsets.UTF_8)) {
            assertThat(output.readLine())
                    .as(Files.readString(folder.resolve("errors")))
                    .isEqualTo("started");
            assertThatThrownBy(() -> EmbeddedServer.start(TestServer.binaries(), home, List.of()))
                    .hasMessageContaining("Another build is using");
            server = jvm.descendants().toList();
        } finally {
            jvm.destroyForcibly().waitFor();
        }
        assertThat(server).isNotEmpty();
        for (ProcessHandle process : server) {
            process.onExit().get(60, TimeUnit.SECONDS);
        }

        try (EmbeddedServer again = EmbeddedServer.start(TestServer.binaries(), home, List.of());
                Connection connection = again.address("postgres").connect();
                Statement statement = connection.createStatement()) {
            assertThat(statement.executeUpdate("delete from kept")).isEqualTo(1);
        }
    }

    @Test
    void startsFromACopyOfItsFolderAndSaysWhatToDoWithABrokenOne() throws Exception {
        Path home = folder.resolve("first");
        Path copy = folder.resolve("copy");
        try (EmbeddedServer server = EmbeddedServer.start(TestServer.binaries(), home, List.of("fsync = off"));
                Session session = Session.open(server.address("postgres"))) {
            session.execute("create table kept as select 7 as n");
        }
        FileUtils.copyDirectory(home.toFile(), copy.toFile());
        try (EmbeddedServer server = EmbeddedServer.start(TestServer.binaries(), copy, List.of("fsync = off"));
                Session session = Session.open(server.address("postgres"))) {
            assertThat(session.execute("update kept set n = n + 1 returning n")).containsExactly("8");
        }

        Files.delete(copy.resolve("password"));
        assertThatThrownBy(() -> EmbeddedServer.start(TestServer.binaries(), copy, List.of()))
                .hasMessageContainingAll("password", "hint: delete that folder");
    }

    /** A build that is killed while its server runs. */
    static final class Build {
        public static void main(String[] arguments) throws Exception {
            try (EmbeddedServer server = EmbeddedServer.start(TestServer.binaries(), Path.of(arguments[0]), List.of());
                    Connection connection = server.address("postgres").connect();
                    Statement statement = connection.createStatement()) {
                statement.execute("create table kept as select 1");
                System.out.println("started");
                Thread.sleep(120_000);
            }
        }
    }
}
