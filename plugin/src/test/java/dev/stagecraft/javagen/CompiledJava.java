package dev.stagecraft.javagen;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.output.GeneratedFile;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.TestDatabase;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.apiguardian.api.API;
import org.junit.jupiter.api.Test;
import org.junit.platform.commons.annotation.Testable;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;
import org.opentest4j.TestAbortedException;
import org.postgresql.PGConnection;

/** A project's generated Java, compiled as strictly as javac can, with a user's own classes on top. */
public final class CompiledJava implements AutoCloseable {
    private static final List<String> STRICT =
            List.of("--release", "17", "-Xlint:all", "-Xdoclint:all/protected", "-Werror", "-encoding", "US-ASCII");

    private final Path folder;
    private final List<GeneratedFile> files;
    private final URLClassLoader loader;

    /** Compiles the main sources, against the driver and nothing else. */
    public CompiledJava(Project project, Path folder) throws IOException {
        this.folder = Files.createDirectories(folder);
        files = project.generate().java();
        compile(sources("generated-sources/"), STRICT, jar(PGConnection.class));
        loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, CompiledJava.class.getClassLoader());
    }

    /** Compiles a class of the unnamed package, which sees the test's libraries too. */
    public Class<?> with(String name, String source) throws IOException, ClassNotFoundException {
        compile(Map.of(name + ".java", source), List.of("-encoding", "UTF-8"), System.getProperty("java.class.path"));
        return loader.loadClass(name);
    }

    /** Compiles the generated tests. */
    List<Class<?>> tests() throws IOException, ClassNotFoundException {
        Map<String, String> sources = sources("generated-test-sources/");
        compile(
                sources,
                STRICT,
                jar(PGConnection.class),
                jar(Test.class),
                jar(API.class),
                jar(Testable.class),
                jar(TestAbortedException.class));
        List<Class<?>> tests = new ArrayList<>();
        for (String path : sources.keySet()) {
            if (path.endsWith("Test.java")) {
                tests.add(loader.loadClass(
                        path.replaceAll("^.*?/stagecraft/|\\.java$", "").replace('/', '.')));
            }
        }
        return tests;
    }

    /** Runs JUnit classes, for which {@code stagecraft.test.url} names the database if there is one. */
    static TestExecutionSummary run(List<Class<?>> tests, Optional<TestDatabase> database) {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        database.ifPresent(given -> System.setProperty("stagecraft.test.url", given.url()));
        try {
            LauncherFactory.create()
                    .execute(
                            LauncherDiscoveryRequestBuilder.request()
                                    .selectors(tests.stream()
                                            .map(DiscoverySelectors::selectClass)
                                            .toList())
                                    .build(),
                            listener);
        } finally {
            System.clearProperty("stagecraft.test.url");
        }
        return listener.getSummary();
    }

    static List<String> failures(TestExecutionSummary summary) {
        return summary.getFailures().stream()
                .map(failure -> failure.getTestIdentifier().getUniqueId() + ": " + failure.getException())
                .toList();
    }

    private Map<String, String> sources(String root) {
        return files.stream()
                .filter(file -> file.path().startsWith(root))
                .collect(Collectors.toMap(GeneratedFile::path, GeneratedFile::text));
    }

    private static String jar(Class<?> member) {
        return Path.of(URI.create(member.getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toString()))
                .toString();
    }

    private void compile(Map<String, String> sources, List<String> flags, String... classPath) throws IOException {
        List<Path> paths = new ArrayList<>();
        for (Map.Entry<String, String> source : sources.entrySet()) {
            Path path = folder.resolve(source.getKey());
            Files.createDirectories(path.getParent());
            paths.add(Files.writeString(path, source.getValue()));
        }
        List<String> options = new ArrayList<>(flags);
        options.addAll(List.of(
                "-proc:none",
                "-d",
                folder.toString(),
                "-cp",
                folder + File.pathSeparator + String.join(File.pathSeparator, classPath)));
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        StringWriter output = new StringWriter();
        try (StandardJavaFileManager manager =
                javac.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8)) {
            boolean compiled = javac.getTask(
                            output, manager, null, options, null, manager.getJavaFileObjectsFromPaths(paths))
                    .call();
            assertThat(output.toString()).isEmpty();
            assertThat(compiled).isTrue();
        }
    }

    @Override
    public void close() throws IOException {
        loader.close();
    }
}
