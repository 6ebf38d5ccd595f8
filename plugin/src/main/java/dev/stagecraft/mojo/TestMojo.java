package dev.stagecraft.mojo;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.database.Address;
import dev.stagecraft.database.Script;
import dev.stagecraft.database.embedded.EmbeddedServer;
import dev.stagecraft.database.pgtap.PgTap;
import dev.stagecraft.database.pgtap.TestRun;
import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.generate.Generation;
import dev.stagecraft.generate.Pipeline;
import dev.stagecraft.output.Header;
import dev.stagecraft.report.Table;
import java.io.File;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** Runs the generated pgTAP tests and your own on a scratch database. It fails if one fails, or if there is none. */
@Mojo(name = "test", defaultPhase = LifecyclePhase.TEST, threadSafe = true)
public final class TestMojo extends EmbeddedMojo {
    /** The folder of your own pgTAP files, which are plain SQL. It need not exist. */
    @Parameter(property = "stagecraft.tests", defaultValue = "src/test/sql")
    private File tests;

    /** pgTAP's SQL script. By default it is the server's extension, or else an install on this machine. */
    @Parameter(property = "stagecraft.pgtap")
    private @Nullable File pgtap;

    /** Skips this goal, as it skips Maven's other tests. */
    @Parameter(property = "skipTests", defaultValue = "false")
    private boolean skipTests;

    @Override
    void run() throws SQLException {
        if (skipTests) {
            getLog().info("Skipped: skipTests is set");
            return;
        }
        Generation generation = Pipeline.run(models(), templates());
        List<Script> files = files(generation);
        if (files.isEmpty()) {
            throw new Refusal(
                    "No test was found: no entity has a publish function, and " + tests + " holds no .sql file.");
        }
        TestRun run = new TestRun(schema(generation), files, pgtap == null ? null : pgtap.toPath());
        List<PgTap.Result> results = new ArrayList<>();
        Consumer<PgTap.Result> log = result -> {
            results.add(result);
            getLog().info((result.passed() ? "ok      " : "FAILED  ") + result.name());
        };
        Optional<Address> address = address();
        if (address.isPresent()) {
            run.run(address.get(), log);
        } else {
            try (EmbeddedServer server = startEmbedded()) {
                run.run(server.address("postgres"), log);
            }
        }
        conclude(results);
    }

    private List<Script> files(Generation generation) {
        List<Script> files = new ArrayList<>(scripts(generation.sql().stream()
                .filter(file -> file.path().startsWith("test/"))
                .toList()));
        Stream.of(tests, sql().resolve("test").toFile())
                .filter(File::isDirectory)
                .flatMap(folder -> FileUtils.listFiles(folder, new String[] {"sql"}, true).stream())
                .map(File::toPath)
                .filter(file -> !file.equals(setup()))
                .distinct()
                .sorted()
                .map(Script::read)
                .filter(script -> !Header.isGenerated(script.text()))
                .forEach(files::add);
        return files;
    }

    private void conclude(List<PgTap.Result> results) {
        List<PgTap.Result> failed =
                results.stream().filter(result -> !result.passed()).toList();
        if (!failed.isEmpty()) {
            throw new Refusal(failed.size() + " of " + Table.count(results.size(), "test file") + " failed:"
                    + failed.stream()
                            .map(result -> "\n" + result.name() + "\n    " + String.join("\n    ", result.failures()))
                            .collect(joining()));
        }
        getLog().info(Table.count(
                        results.stream().mapToLong(PgTap.Result::assertions).sum(), "assertion") + " passed in "
                + Table.count(results.size(), "file"));
    }
}
