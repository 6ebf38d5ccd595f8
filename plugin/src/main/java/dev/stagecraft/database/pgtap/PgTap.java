package dev.stagecraft.database.pgtap;

import dev.stagecraft.database.Script;
import dev.stagecraft.database.ServerError;
import dev.stagecraft.database.Session;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Runs pgTAP files. pgTAP itself is the server's extension, or a script on this machine. */
public final class PgTap {
    private static final Pattern PLAN = Pattern.compile("1\\.\\.(\\d{1,9})\\b.*");
    private static final Pattern ASSERTION = Pattern.compile("(not )?ok\\b.*");

    /** The TAP protocol's directive for an assertion that is expected to fail, which pgTAP's {@code todo()} prints. */
    private static final Pattern EXPECTED_TO_FAIL = Pattern.compile("(?i)not ok\\b.*# todo\\b.*");

    /** A role's {@code search_path} may name no schema of a scratch database. */
    private static final String APPEND_PUBLIC_SCHEMA =
            "select set_config('search_path', concat_ws(', ', nullif(current_setting('search_path'), ''), 'public'), true)";

    /** Where packages put PostgreSQL's extensions. */
    private static final List<String> INSTALLS = List.of(
            "/usr/share/postgresql",
            "/usr/share/pgsql",
            "/usr/local/share/postgresql",
            "/opt/homebrew/share/postgresql");

    /**
     * How one file did.
     *
     * @param failures the output of failed assertions, and whatever else went wrong
     */
    public record Result(String name, int assertions, List<String> failures) {
        public boolean passed() {
            return failures.isEmpty();
        }
    }

    private final Session session;

    private PgTap(Session session) {
        this.session = session;
    }

    /** Installs the given script, else the server's extension, else a local install. Empty if there is none. */
    public static Optional<PgTap> install(Session session, @Nullable Path script) throws SQLException {
        return session.transaction(() -> {
            session.execute(APPEND_PUBLIC_SCHEMA);
            if (script == null && session.hasRows("pg_available_extensions where name = 'pgtap'")) {
                session.execute("create extension if not exists pgtap");
                return Optional.of(new PgTap(session));
            }
            Optional<Path> source = Optional.ofNullable(script).or(PgTap::localInstall);
            source.ifPresent(file -> Script.read(file).run(session));
            return source.map(installed -> new PgTap(session));
        });
    }

    /** pgTAP's script, if a package has put it on this machine. */
    public static Optional<Path> localInstall() {
        return INSTALLS.stream()
                .map(Path::of)
                .filter(Files::isDirectory)
                .flatMap(folder -> FileUtils.listFiles(folder.toFile(), new String[] {"sql"}, true).stream())
                .filter(file -> file.getName().matches("pgtap(--[\\d.]+)?\\.sql"))
                .map(File::toPath)
                .max(Comparator.naturalOrder());
    }

    /** Runs one file, and undoes whatever it has not committed. */
    public Result run(Script test) throws SQLException {
        return session.transaction(
                () -> {
                    session.execute(APPEND_PUBLIC_SCHEMA);
                    try {
                        List<String> output = session.execute(test.text());
                        return judge(
                                test.name(),
                                output.stream().flatMap(String::lines).toList());
                    } catch (SQLException e) {
                        return new Result(test.name(), 0, List.of(new ServerError(e).toString()));
                    }
                },
                _ -> false);
    }

    private static Result judge(String name, List<String> output) {
        List<String> failures = new ArrayList<>();
        int planned = -1;
        int assertions = 0;
        boolean failing = false;
        for (String line : output) {
            Matcher plan = PLAN.matcher(line);
            if (plan.matches()) {
                planned = Integer.parseInt(plan.group(1));
            } else if (ASSERTION.matcher(line).matches()) {
                assertions++;
                failing = line.startsWith("not")
                        && !EXPECTED_TO_FAIL.matcher(line).matches();
            }
            if (failing && (line.startsWith("not ok") || line.startsWith("#"))) {
                failures.add(line);
            }
        }
        if (assertions == 0) {
            failures.add("it made no assertion");
        } else if (planned != assertions) {
            failures.add(
                    planned < 0 ? "it has no plan" : "it planned " + planned + " assertions, but made " + assertions);
        }
        return new Result(name, assertions, failures);
    }
}
