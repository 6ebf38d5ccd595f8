package dev.stagecraft.mojo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.generate.Generation;
import dev.stagecraft.javagen.JavaSources;
import dev.stagecraft.output.Change;
import dev.stagecraft.output.Changes;
import dev.stagecraft.output.Drift;
import dev.stagecraft.output.Filter;
import dev.stagecraft.output.Fingerprint;
import dev.stagecraft.output.LastRun;
import dev.stagecraft.output.OutputFolder;
import dev.stagecraft.output.Resource;
import dev.stagecraft.output.Writing;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import javax.inject.Inject;
import org.apache.commons.io.FileUtils;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.codehaus.plexus.build.BuildContext;

/**
 * Generates SQL from the models, and Java if <code>java_package</code> is set. Writes only the files that change,
 * removes its own orphans, and writes nothing if any model has an error.
 */
@Mojo(name = "generate", defaultPhase = LifecyclePhase.GENERATE_SOURCES, threadSafe = true)
public final class GenerateMojo extends OutputMojo {
    private static final List<String> BRING_JUNIT = List.of(
            "junit-jupiter", "junit-jupiter-api", "junit-jupiter-engine", "spring-boot-starter-test", "quarkus-junit5");
    private static final String SCHEMA = "stagecraft.schema.json";

    private final BuildContext ide;

    @Inject
    public GenerateMojo(BuildContext ide) {
        this.ide = ide;
    }

    @Override
    void run() throws IOException {
        Path record = scratch().resolve("last-run");
        String inputs = Fingerprint.of(inputs());
        Optional<LastRun> same = LastRun.read(record)
                .filter(last ->
                        filter().equals(Filter.ALL) && last.fingerprint().startsWith(inputs))
                .filter(last -> last.fingerprint().equals(inputs + Fingerprint.of(outputs())));
        if (same.isPresent()) {
            repeat(same.get());
            return;
        }
        Generation generation = generation();
        boolean hasJava = generation.model().settings().javaPackage() != null;
        write(generation, hasJava);
        // A file that a model names outside the models folder is no part of the fingerprint.
        if (filter().equals(Filter.ALL)
                && generation.namedFiles().stream().allMatch(file -> file.startsWith(models().normalize()))) {
            String warnings =
                    generation.warnings().stream().map(Object::toString).collect(joining("\n"));
            new LastRun(inputs + Fingerprint.of(outputs()), hasJava, warnings).write(record);
        }
    }

    private void write(Generation generation, boolean hasJava) throws IOException {
        Changes sql = compareSql(generation);
        Changes java = new OutputFolder(target(), List.of(JavaSources.MAIN, JavaSources.TEST))
                .compare(generation.java(), filter());
        if (!sql.isEmpty()) {
            rememberMended(Drift.describe(sql));
        }
        Writing.apply(List.of(sql, java), scratch());
        offerSchema();
        report(sql);
        if (!sql.writesLeft().isEmpty()) {
            getLog().warn(shown(sql()) + " still differs from the models outside the filters:\n"
                    + Drift.names(sql.writesLeft()) + "\nTo mend it, run: " + mendingCommand());
        }
        if (hasJava) {
            addSourceRoots();
            report(java);
        }
    }

    private void repeat(LastRun last) {
        if (!last.warnings().isEmpty()) {
            getLog().warn(last.warnings());
        }
        if (last.hasJava()) {
            addSourceRoots();
        }
        getLog().info(shown(sql()) + ": up to date, as the last build left it");
    }

    private List<Path> outputs() {
        return List.of(
                sql(),
                target().resolve(JavaSources.MAIN),
                target().resolve(JavaSources.TEST),
                scratch().resolve(SCHEMA));
    }

    private void addSourceRoots() {
        project.addCompileSourceRoot(target().resolve(JavaSources.MAIN).toString());
        if (hasJUnit()) {
            project.addTestCompileSourceRoot(target().resolve(JavaSources.TEST).toString());
        }
    }

    /** Without JUnit 5 the generated tests would not compile. Dependencies are not resolved yet, so their names tell. */
    private boolean hasJUnit() {
        return project.getDependencies().stream()
                .anyMatch(dependency -> BRING_JUNIT.contains(dependency.getArtifactId()));
    }

    private void report(Changes changes) {
        long written =
                changes.list().stream().filter(Change.Write.class::isInstance).count();
        String outcome = changes.isEmpty()
                ? "up to date"
                : written + " written, " + (changes.list().size() - written) + " removed";
        getLog().info(shown(changes.root()) + ": " + outcome);
        if (changes.orphansLeft() > 0) {
            getLog().warn(shown(changes.root()) + ": " + changes.orphansLeft()
                    + " orphaned outside the filters; run without filters to remove them");
        }
        if (!changes.isEmpty()) {
            ide.refresh(changes.root().toFile());
        }
    }

    /** Puts this version's JSON Schema where an editor can be pointed at it. */
    private void offerSchema() throws IOException {
        File file = scratch().resolve(SCHEMA).toFile();
        String schema = Resource.text(SCHEMA);
        if (!file.exists() || !FileUtils.readFileToString(file, UTF_8).equals(schema)) {
            FileUtils.write(file, schema, UTF_8);
        }
    }
}
