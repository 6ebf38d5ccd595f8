package dev.stagecraft.database.embedded;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Runs PostgreSQL's programs on the files in one folder. Under root they run as {@code nobody}, and reach the folder
 * through an open descriptor, because that account may be barred from the folders above it.
 */
record Launcher(Binaries binaries, Path home) {
    private static final String ACCOUNT = "nobody";

    // The server stops when its standard input ends, which the system sees to however this JVM ends.
    private static final String SERVE = "exec 4<&0; (read -r _ <&4; kill -INT $$) & exec ./postgres";
    private static final String SERVE_ON_WINDOWS = "pg_ctl start && (set /p line= & pg_ctl stop -m fast)";

    /** Creates a cluster in the named folder, with the password in the named file. */
    Process initdb(String data, String passwordFile) throws IOException {
        String options = " --username=postgres --auth=scram-sha-256 --encoding=UTF8 --no-sync --locale=C --lc-ctype="
                + Platform.current().characterLocale;
        return start(
                isWindows()
                        ? "initdb" + options + " --pwfile=\"%PGPWFILE%\""
                        : "exec ./initdb" + options + " --pwfile=\"$PGPWFILE\"",
                Map.of("PGDATA", reach(data), "PGPWFILE", reach(passwordFile)));
    }

    /** Serves the cluster until the process's standard input is closed. */
    Process serve(String data, int port) throws IOException {
        return start(
                isWindows() ? SERVE_ON_WINDOWS : SERVE,
                Map.of("PGDATA", reach(data), "PGPORT", Integer.toString(port)));
    }

    /** What the latest program printed. */
    Path log() {
        return home.resolve("server.log");
    }

    /** Makes a file or folder private to the account that runs the server. */
    void handOver(Path file) throws IOException {
        if (!isWindows()) {
            Files.setPosixFilePermissions(
                    file, PosixFilePermissions.fromString(Files.isDirectory(file) ? "rwx------" : "rw-------"));
        }
        if (Platform.isRoot()) {
            Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxr-xr-x"));
            Files.setOwner(
                    file, file.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(ACCOUNT));
        }
    }

    /** Takes back a cluster that was copied, and so has the owner and the permissions that the copier gave it. */
    void reclaim(Path data) throws IOException {
        if (Platform.isRoot() && Files.getOwner(data).getName().equals("root")) {
            try (Stream<Path> files = Files.walk(data)) {
                // The folder itself comes last, so a killed build leaves it to be taken again.
                for (Path file : files.filter(path -> !Files.isSymbolicLink(path))
                        .sorted(Comparator.reverseOrder())
                        .toList()) {
                    handOver(file);
                }
            }
        }
        handOver(data);
    }

    private String reach(String name) {
        return Platform.isRoot()
                ? "/proc/self/fd/3/" + name
                : home.resolve(name).toString();
    }

    private Process start(String script, Map<String, String> variables) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(shell(script))
                .directory(binaries.folder().resolve("bin").toFile())
                .redirectErrorStream(true)
                .redirectOutput(log().toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
        builder.environment().putAll(variables);
        builder.environment().putAll(Map.of("LC_ALL", "C", "TZ", "UTC"));
        return builder.start();
    }

    private List<String> shell(String script) {
        if (Platform.isRoot()) {
            return List.of(
                    "/bin/sh", "-c", "exec su -s /bin/sh " + ACCOUNT + " -c \"$0\" 3<\"$1\"", script, home.toString());
        }
        return isWindows() ? List.of("cmd", "/c", script) : List.of("/bin/sh", "-c", script);
    }

    private static boolean isWindows() {
        return Platform.current() == Platform.WINDOWS;
    }
}
