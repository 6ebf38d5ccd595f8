package dev.stagecraft.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;

/** Whole Maven builds, with this checkout's plugin in a local repository of their own. */
record Maven(Path home, String version) {
    /** Builds a copy of the checkout, and installs its plugin under the folder. */
    static Maven install(Path home) throws IOException {
        Path checkout = home.resolve("checkout");
        FileUtils.copyDirectory(
                new File(".."), checkout.toFile(), file -> !file.getName().matches("target|\\.git"));
        String outerRepository =
                Path.of(System.getProperty("localRepository")).toUri().toString();
        Files.writeString(
                home.resolve("settings.xml"),
                Files.readString(checkout.resolve("it/settings.xml")).replace("@localRepositoryUrl@", outerRepository));
        Maven maven =
                new Maven(home, Files.readString(checkout.resolve("pom.xml")).split("</?version>", -1)[1]);
        assertThat(maven.run(checkout, 512, "install", "-pl", "plugin", "-am", "-Dmaven.test.skip"))
                .contains("BUILD SUCCESS");
        return maven;
    }

    /** A new project that uses the plugin, and has no models yet. */
    Path project() throws IOException {
        Path project = Files.createTempDirectory(home, "project");
        Files.writeString(project.resolve("pom.xml"), buildPom());
        return project;
    }

    /** Runs a build in a heap of so many megabytes, and gives its log. */
    String run(Path project, int heap, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                "mvn",
                "-B",
                "-gs",
                home.resolve("settings.xml").toString(),
                "-Dmaven.repo.local=" + home.resolve("repository")));
        command.addAll(List.of(arguments));
        ProcessBuilder maven = new ProcessBuilder(command).directory(project.toFile());
        maven.environment().put("MAVEN_OPTS", "-Xmx" + heap + "m");
        return Bench.output(maven);
    }

    private String buildPom() {
        return """
                <project>
                  <modelVersion>4.0.0</modelVersion>
                  <groupId>com.example</groupId><artifactId>bench</artifactId><version>1</version>
                  <build><plugins><plugin>
                    <groupId>dev.stagecraft</groupId><artifactId>stagecraft-maven-plugin</artifactId>
                    <executions><execution><goals><goal>generate</goal></goals></execution></executions>
                    <version>%s</version>
                  </plugin></plugins></build>
                </project>
                """.formatted(version);
    }
}
