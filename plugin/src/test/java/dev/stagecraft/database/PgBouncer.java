package dev.stagecraft.database;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/**
 * PgBouncer in transaction mode, on loopback, in front of a test server. It has one server connection for each database,
 * and resets it after every transaction, so no session state lasts. Without PgBouncer the test is skipped, or fails if
 * {@code stagecraft.requirePgBouncer} is set.
 */
final class PgBouncer implements AutoCloseable {
    private final Process process;
    private final Address address;

    PgBouncer(Address server, Path directory) throws IOException {
        Optional<Path> program = Stream.of("/usr/sbin", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin")
                .map(bin -> Path.of(bin, "pgbouncer"))
                .filter(Files::isExecutable)
                .findFirst();
        assertThat(program.isEmpty() && Boolean.getBoolean("stagecraft.requirePgBouncer"))
                .as("PgBouncer is required, but not installed")
                .isFalse();
        Assumptions.assumeTrue(program.isPresent(), "PgBouncer is not installed");

        URI backend = URI.create(server.url().substring("jdbc:".length()));
        int port;
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = socket.getLocalPort();
        }
        Path users = Files.writeString(
                directory.resolve("users.txt"), "\"%s\" \"%s\"\n".formatted(server.user(), server.password()));
        Path configuration = Files.writeString(
                directory.resolve("pgbouncer.ini"), """
                [databases]
                * = host=%s port=%s
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %s
                unix_socket_dir =
                auth_type = scram-sha-256
                auth_file = %s
                pool_mode = transaction
                default_pool_size = 1
                server_reset_query_always = 1
                log_connections = 0
                log_disconnections = 0
                """.formatted(backend.getHost(), backend.getPort(), port, users));
        List<String> command = new ArrayList<>(List.of(program.orElseThrow().toString(), configuration.toString()));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--user=nobody");
        }
        process = new ProcessBuilder(command).redirectErrorStream(true).start();
        address = new Address(
                "jdbc:postgresql://127.0.0.1:" + port + backend.getPath(), server.user(), server.password());
        assertThat(process.inputReader().lines().anyMatch(line -> line.contains("process up")))
                .as("PgBouncer has started")
                .isTrue();
    }

    Address getAddress() {
        return address;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
