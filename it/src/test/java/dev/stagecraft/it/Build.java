package dev.stagecraft.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A test project as its script sees it: {@code new Build(binding.variables)} edits it and builds it again. */
public final class Build {
    private final Map<String, ?> script;
    private final Path folder;
    private final Map<String, String> environment =
            new HashMap<>(Map.of("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"));

    public Build(Map<String, ?> script) {
        this(script, ((File) script.get("basedir")).toPath());
    }

    private Build(Map<String, ?> script, Path folder) {
        this.script = script;
        this.folder = folder;
    }

    /** The build that is started in a subfolder. */
    public Build inside(String subfolder) {
        return new Build(script, folder.resolve(subfolder));
    }

    /** This build with one more environment variable. */
    public Build withEnvironment(String name, String value) {
        Build build = new Build(script, folder);
        build.environment.putAll(environment);
        build.environment.put(name, value);
        return build;
    }

    /** Runs Maven, which must succeed, and returns its log. */
    public String passes(String... arguments) throws IOException, InterruptedException {
        return run(true, List.of(arguments));
    }

    /** Runs Maven, which must fail with no stack trace, and returns its log. */
    public String fails(String... arguments) throws IOException, InterruptedException {
        String log = run(false, List.of(arguments));
        if (log.contains("\tat ")) {
            throw new AssertionError("a stack trace in:\n" + log);
        }
        return log;
    }

    /** The log of the builds that {@code invoker.properties} describes. */
    public String firstLog() throws IOException {
        return read(folder.resolve("build.log"));
    }

    public File file(String path) {
        return folder.resolve(path).toFile();
    }

    public void write(String path, String text) throws IOException {
        Files.createDirectories(folder.resolve(path).getParent());
        Files.writeString(folder.resolve(path), text);
    }

    /** Replaces a piece of a file, which must be there. */
    public void edit(String path, String piece, String replacement) throws IOException {
        String text = read(folder.resolve(path));
        if (!text.contains(piece)) {
            throw new AssertionError(path + " does not contain " + piece);
        }
        write(path, text.replace(piece, replacement));
    }

    /** Copies a folder into the project. A relative one is taken from the Stagecraft checkout. */
    public void copy(String fromCheckout, String to) throws IOException {
        Path from = Path.of(variable("checkout")).resolve(fromCheckout);
        for (String path : filesUnder(from)) {
            Path copy = folder.resolve(to).resolve(path);
            Files.createDirectories(copy.getParent());
            Files.copy(from.resolve(path), copy);
        }
    }

    /** The text of every file under a subfolder, by its path from there. */
    public Map<String, String> texts(String subfolder) throws IOException {
        Map<String, String> texts = new TreeMap<>();
        for (String path : filesUnder(folder.resolve(subfolder))) {
            texts.put(path, read(folder.resolve(subfolder).resolve(path)));
        }
        return texts;
    }

    private String run(boolean succeeds, List<String> arguments) throws IOException, InterruptedException {
        String launcher = File.separatorChar == '\\' ? "mvn.cmd" : "mvn";
        List<String> command = new ArrayList<>(List.of(
                Path.of(variable("mavenHome"), "bin", launcher).toString(), "--batch-mode", "--no-transfer-progress"));
        if (arguments.stream().noneMatch(argument -> argument.startsWith("-Dmaven.repo.local="))) {
            command.add("-Dmaven.repo.local=" + variable("localRepositoryPath"));
        }
        if (!arguments.contains("-s")) {
            command.addAll(List.of("-s", variable("mavenSettings")));
        }
        command.addAll(arguments);
        Path log = Files.createTempFile(Path.of(variable("basedir")), "build-", ".log");
        ProcessBuilder maven = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        maven.environment().putAll(environment);
        Process process = maven.start();
        if (!process.waitFor(10, TimeUnit.MINUTES)) {
            process.destroy();
            throw new AssertionError("mvn " + arguments + " did not end:\n" + read(log));
        }
        if ((process.exitValue() == 0) != succeeds) {
            throw new AssertionError("mvn " + arguments + (succeeds ? " failed:\n" : " passed:\n") + read(log));
        }
        return read(log);
    }

    private String variable(String name) {
        return String.valueOf(script.get(name));
    }

    private static String read(Path file) throws IOException {
        return new String(Files.readAllBytes(file), UTF_8);
    }

    private static List<String> filesUnder(Path root) throws IOException {
        try (Stream<Path> all = Files.walk(root)) {
            return all.filter(Files::isRegularFile)
                    .map(file -> root.relativize(file).toString().replace(File.separatorChar, '/'))
                    .toList();
        }
    }
}
