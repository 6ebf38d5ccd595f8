package dev.stagecraft.resolve;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.diagnostic.Source;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.EntityId;
import dev.stagecraft.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each model under {@code errors} beside the report that it must give. {@code -Dgolden.update} rewrites the reports. */
class ModelErrorsTest {
    private static final Path CASES = Path.of("src/test/resources/errors");

    static List<String> cases() throws IOException {
        try (Stream<Path> folders = Files.list(CASES)) {
            return folders.map(folder -> folder.getFileName().toString())
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void reports(String name) throws IOException {
        Path expected = CASES.resolve(name).resolve("errors.txt");
        String errors = new Project(CASES.resolve(name)).errors() + "\n";
        if (Boolean.getBoolean("golden.update")) {
            Files.writeString(expected, errors);
        }
        assertThat(errors).isEqualToNormalizingNewlines(Files.readString(expected));
    }

    @Test
    void scalarsStayAsTypedAndATypeSurvivesItsComma(@TempDir Path folder) {
        Entity entity = Project.of(folder, """
                \uFEFFentity: box\r
                component: shop
                key: code
                columns:
                  code: {type: Character Varying(3), default: NO}
                  zip: {type: text, default: 010}
                  price: &money {type: numeric(10,2), nullable: true}
                  cost: {<<: *money, type: "DECIMAL (10, 2) []"}
                """).generate().model().entity(new EntityId("shop", "box"));
        assertThat(entity.plural()).isEqualTo("boxes");
        assertThat(entity.columns())
                .map(column -> column.type() + " " + column.defaultSql() + " " + column.nullable())
                .containsExactly(
                        "varchar(3) 'NO' false",
                        "text '010' false",
                        "numeric(10,2) null true",
                        "numeric(10,2)[] null true");
    }

    @Test
    void aFilePastALimitIsRefused(@TempDir Path folder) {
        String aliases = IntStream.range(0, 30)
                .mapToObj(i -> "a%d: &a%1$d [%s]\n".formatted(i, i == 0 ? "x" : "*a%d, *a%1$d".formatted(i - 1)))
                .collect(joining());
        Project project = new Project(folder)
                .file("aliases.yaml", aliases)
                .file("deep.yaml", "[".repeat(10_000))
                .file("loop.yaml", "a: &a [*a]")
                .file("large.yaml", "#".repeat(Source.MAX_BYTES + 1))
                .file(
                        "wide.yaml",
                        "entity: e\ncomponent: c\nkey: c1\ncolumns:\n"
                                + IntStream.range(0, 1001)
                                        .mapToObj(i -> "  c" + i + ": text\n")
                                        .collect(joining()));
        assertThat(project.errors())
                .contains(
                        "the file has more than 250000 values once aliases are expanded",
                        "deep.yaml:1:1: not valid YAML: Nesting Depth",
                        "loop.yaml:1:1: not valid YAML: too deep",
                        "large.yaml:1:1: the file is larger than 8 MiB",
                        "expected 1 to 1000 columns");
    }

    @Test
    void noFunctionTakesTheNameOfAStep(@TempDir Path folder) {
        String model =
                "{entity: a, component: c, key: k, columns: {k: text}, artefact: true, publish: {values: {k: {sql: upper(staged.k)}}%s}}";
        assertThat(Project.of(folder, model.formatted(""))
                        .generate()
                        .plan()
                        .entity(new EntityId("c", "a"))
                        .functions())
                .isNotEmpty()
                .allSatisfy(step -> assertThat(Project.of(folder, model.formatted(", function: " + step.name()))
                                .errors())
                        .contains("both need the name " + step));
    }

    @Test
    void noNameLeavesTheOutputFolder(@TempDir Path folder) {
        String model = "{entity: ../../up, component: '..', key: a, columns: {a: text}, artefact: true}";
        assertThat(Project.of(folder, model).generate().sql())
                .allMatch(file -> file.path().matches("([\\w-]+/)*[\\w-]+\\.\\w+"));
    }
}
