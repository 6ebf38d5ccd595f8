package dev.stagecraft.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FilteredOrphansTest {
    private static final String MODEL =
            "{entity: %s, plural: %s, component: %s, key: a, columns: {a: text}, artefact: true}";

    @TempDir
    Path temp;

    private Project project;

    @BeforeEach
    void generateAndRenameTwo() {
        project = new Project(temp.resolve("models"))
                .file("book.yaml", MODEL.formatted("book", "books", "shop"))
                .file("pen.yaml", MODEL.formatted("pen", "pens", "shop"))
                .file("city.yaml", MODEL.formatted("city", "cities", "geo"));
        generate(Filter.ALL);
        project.file("book.yaml", MODEL.formatted("book", "volumes", "shop"))
                .file("city.yaml", MODEL.formatted("city", "towns", "geo"));
    }

    private Changes compare(Filter filter) {
        return new OutputFolder(temp.resolve("sql")).compare(project.generate().sql(), filter);
    }

    private Changes generate(Filter filter) {
        Changes changes = compare(filter);
        Writing.apply(List.of(changes), temp.resolve("target"));
        return changes;
    }

    @Test
    void anEntityLosesItsOwnOrphansAndEveryListStaysWhole() {
        Changes changes = generate(new Filter(List.of("book"), List.of(), List.of()));

        assertThat(changes.list())
                .filteredOn(Change.Orphaned.class::isInstance)
                .isNotEmpty()
                .allMatch(change -> change.path().contains("books"));
        assertThat(compare(Filter.ALL).list())
                .hasSize(changes.orphansLeft())
                .isNotEmpty()
                .allMatch(change ->
                        change instanceof Change.Orphaned && change.path().contains("cities"));
    }

    @Test
    void aComponentLosesThoseOfItsDeletedModelsToo() throws IOException {
        Files.delete(temp.resolve("models/pen.yaml"));
        generate(new Filter(List.of(), List.of("shop"), List.of()));

        assertThat(compare(Filter.ALL).list())
                .isNotEmpty()
                .allMatch(change ->
                        change instanceof Change.Orphaned && change.path().contains("cities"));
    }

    @Test
    void withNoOrphanOfItsOwnAFilterReachesNothingElse() {
        assertThat(compare(new Filter(List.of("pen"), List.of(), List.of())).list())
                .isEmpty();
        Changes ofArchetype = compare(new Filter(List.of(), List.of(), List.of("artefact")));
        assertThat(ofArchetype.list())
                .map(Change::path)
                .containsExactly("create/dq/dq_towns_artefact_create.sql", "create/dq/dq_volumes_artefact_create.sql");
        assertThat(ofArchetype.orphansLeft()).isPositive();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "columns: {a: text}, publish: {also: [{entity: book}]}",
                "columns: {a: {type: text, references: book}}",
                "columns: {a: text, b: text}, publish: {values: {b: {lookup: book.a, match: {a: staged.a}}}}"
            })
    void nothingGoesThatAFileOutsideTheFilterNeeds(String use) {
        project.file("pen.yaml", "{entity: pen, component: shop, key: a, artefact: true, " + use + "}");
        generate(Filter.ALL);
        project.file("book.yaml", MODEL.formatted("book", "Rare tomes", "shop"));

        assertThatThrownBy(() -> compare(new Filter(List.of("book"), List.of(), List.of())))
                .hasMessageContainingAll("nothing was written", "needs public.shop_volumes_tbl", "take in 'pen'");
        generate(new Filter(List.of("book", "pen"), List.of(), List.of()));
        assertThat(compare(Filter.ALL).list()).isEmpty();

        project.file("book.yaml", MODEL.formatted("book", "books", "shop"));
        assertThatThrownBy(() -> compare(new Filter(List.of("book"), List.of(), List.of())))
                .hasMessageContaining("needs public.\"shop_Rare tomes_tbl\"");
    }

    @Test
    void otherStaleFilesAreLeftAndNamed() {
        project.file("pen.yaml", MODEL.formatted("pen", "pens", "shop").replace("a: text", "a: text, b: text"));
        Changes changes = generate(new Filter(List.of("book"), List.of(), List.of()));

        assertThat(changes.writesLeft())
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(compare(Filter.ALL).list().stream()
                        .filter(Change.Write.class::isInstance)
                        .toList());
    }
}
