package dev.stagecraft.database.embedded;

import dev.stagecraft.database.Address;
import dev.stagecraft.diagnostic.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;

/** A PostgreSQL server of our own. It listens on loopback, needs a password, and ends with this JVM at the latest. */
public final class EmbeddedServer implements AutoCloseable {
    private static final String HOST = "127.0.0.1";
    private static final String DATA = "data";
    private static final String PASSWORD = "password";
    private static final int ATTEMPTS = 10;
    private static final Duration LONGEST_START = Duration.ofMinutes(5);

    private final FileChannel lock;
    private final Process process;
    private final int port;
    private final String password;

    private EmbeddedServer(FileChannel lock, Process process, int port, String password) {
        this.lock = lock;
        this.process = process;
        this.port = port;
        this.password = password;
    }

    /**
     * Starts the server whose data is in the folder, which is set up on first use.
     *
     * @param settings lines of {@code postgresql.conf}
     */
    public static EmbeddedServer start(Binaries binaries, Path home, List<String> settings) {
        Launcher launcher = new Launcher(binaries, home.toAbsolutePath());
        try {
            Files.createDirectories(home);
            FileChannel lock =
                    FileChannel.open(home.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            try {
                if (lock.tryLock() == null) {
                    throw new OverlappingFileLockException();
                }
                if (!Files.exists(home.resolve(DATA))) {
                    initialise(launcher);
                }
                launcher.reclaim(home.resolve(DATA));
                configure(launcher, settings);
                return serve(launcher, lock);
            } catch (IOException | InterruptedException | RuntimeException e) {
                lock.close();
                throw e;
            }
        } catch (OverlappingFileLockException e) {
            throw new Refusal("Another build is using the embedded database in " + home + ". Wait for it to end.");
        } catch (IOException e) {
            throw new Refusal("The embedded database in " + home + " cannot start: " + e.getMessage()
                    + "\n    hint: delete that folder to start again from the models and their seed files");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Refusal("Interrupted while the embedded database was starting.");
        }
    }

    /** The cluster gets its name last, so that a build that is killed meanwhile leaves no half of one. */
    private static void initialise(Launcher launcher) throws IOException, InterruptedException {
        Path draft = launcher.home().resolve("draft");
        FileUtils.deleteDirectory(draft.toFile());
        launcher.handOver(Files.createDirectory(draft));
        Path password = launcher.home().resolve(PASSWORD);
        Files.deleteIfExists(password);
        launcher.handOver(Files.createFile(password));
        Files.writeString(password, UUID.randomUUID().toString());
        if (launcher.initdb("draft", PASSWORD).waitFor() != 0) {
            throw failure(launcher);
        }
        Files.move(draft, launcher.home().resolve(DATA));
    }

    private static void configure(Launcher launcher, List<String> settings) throws IOException {
        List<String> lines = new ArrayList<>(settings);
        lines.add("listen_addresses = '" + HOST + "'");
        lines.add("unix_socket_directories = ''");
        Files.write(launcher.home().resolve(DATA).resolve("postgresql.auto.conf"), lines);
    }

    /** Tries again when the port was taken meanwhile, or the server of a killed build is still shutting down. */
    private static EmbeddedServer serve(Launcher launcher, FileChannel lock) throws IOException, InterruptedException {
        String password = Files.readString(launcher.home().resolve(PASSWORD));
        for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
            int port = freePort();
            Process process = launcher.serve(DATA, port);
            if (becomesReady(process, launcher)) {
                return new EmbeddedServer(lock, process, port, password);
            }
            Thread.sleep(100L * attempt);
        }
        throw failure(launcher);
    }

    private static boolean becomesReady(Process process, Launcher launcher) throws IOException, InterruptedException {
        long start = System.nanoTime();
        boolean ready = false;
        try {
            while (!ready && !process.waitFor(10, TimeUnit.MILLISECONDS)) {
                if (System.nanoTime() - start > LONGEST_START.toNanos()) {
                    throw failure(launcher);
                }
                ready = printed(launcher).contains("ready to accept connections");
            }
            return ready;
        } finally {
            if (!ready) {
                process.getOutputStream().close();
            }
        }
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private static String printed(Launcher launcher) throws IOException {
        return new String(Files.readAllBytes(launcher.log()), StandardCharsets.UTF_8);
    }

    private static IOException failure(Launcher launcher) throws IOException {
        return new IOException("PostgreSQL said:\n" + printed(launcher).strip());
    }

    /** How the superuser reaches one of this server's databases. {@code postgres} always exists. */
    public Address address(String database) {
        return new Address("jdbc:postgresql://" + HOST + ":" + port + "/" + database, "postgres", password);
    }

    /** Stops the server and waits until its data is on disk. */
    @Override
    public void close() {
        try (lock) {
            process.getOutputStream().close();
            process.onExit().join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
