package dev.stagecraft.migration;

import static dev.stagecraft.migration.Evolving.PLAIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.generate.Generation;
import dev.stagecraft.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The migrations folder: numbering, the snapshot, and the check. */
class MigrationsTest {
    private static final String ITEM =
            "entity: item\ncomponent: shop\nkey: code\nartefact: true\ncolumns: {code: text}\n";

    private Evolving shop;
    private Project folder;

    @BeforeEach
    void start(@TempDir Path root) {
        shop = new Evolving(root).model(ITEM);
        folder = new Project(shop.migrations.folder());
    }

    private String change(String description, @Nullable String name) {
        return shop.model(ITEM + "description: " + description)
                .write(new Request(name, false, null))
                .orElseThrow()
                .getFileName()
                .toString();
    }

    private String snapshot() {
        return shop.files().get(Migrations.SNAPSHOT);
    }

    @Test
    void eachChangeAddsAFileAndNoneIsWrittenTwice() {
        assertThat(change("One", null)).isEqualTo("V1__create_schema.sql");
        String first = shop.files().get("V1__create_schema.sql");
        assertThat(change("Two", "describe items")).isEqualTo("V2__describe_items.sql");
        Map<String, String> files = shop.files();

        shop.project.file("model.yaml", "").file("moved/item.yaml", "# A comment\n" + ITEM + "description: Two");
        assertThat(shop.write(PLAIN)).isEmpty();
        assertThat(shop.files()).isEqualTo(files).containsEntry("V1__create_schema.sql", first);
    }

    @Test
    void numbersFollowHandWrittenAndRenamedFiles() throws IOException {
        folder.file("V9__a.sql", "")
                .file("old/V10.1__b.sql", "")
                .file("R__views.sql", "")
                .file("V99__notes.txt", "");
        assertThat(shop.check()).isFalse();
        assertThat(change("One", null)).isEqualTo("V11__create_schema.sql");

        Path written = shop.migrations.folder().resolve("V11__create_schema.sql");
        Files.move(written, written.resolveSibling("V0099__start.sql"));
        assertThat(change("Two", null)).isEqualTo("V0100__update_schema.sql");
    }

    @Test
    void aNameCannotLeaveTheFolder() {
        assertThat(shop.refusal(new Request("../x", false, null))).contains("cannot name a migration");
    }

    @Test
    void checkFailsOnceTheModelsAreAhead() throws IOException {
        assertThat(shop.check()).isFalse();
        shop.write(PLAIN);
        assertThat(shop.check()).isTrue();

        shop.model(ITEM + "---\n{dataset: items, entity: item}");
        assertThatThrownBy(shop::check)
                .hasMessageContainingAll(
                        "Since V1__create_schema.sql", "dq_datasets_populate.sql", "mvn stagecraft:migrate");
    }

    @Test
    void aCheckoutWithCrlfAndAByteOrderMarkIsTheSame() throws IOException {
        shop.write(PLAIN);
        shop.files().forEach((name, text) -> folder.file(name, "\uFEFF" + text.replace("\n", " \r\n") + "\r\n"));

        assertThat(shop.check()).isTrue();
        assertThat(shop.model(ITEM + "description: Two").next(PLAIN)).doesNotContain("alter table", "drop ");
    }

    @Test
    void theSnapshotReadsBackAsItWasWritten() {
        shop.model("""
                entity: item
                component: shop
                key: ["<<", "null"]
                description: "a: b\\n---\\n# \\u2028 \\U0001F600 \\x7f "
                columns: {"<<": text, "null": "numeric(5,2)", 'a "b"': {type: "text[]", default: "{x}", renamed_from: "~"}}
                indexes: [["null"]]
                artefact: true
                """);
        Generation generation = shop.generate();
        shop.write(PLAIN);

        assertThat(SnapshotFile.read("snapshot", snapshot()))
                .isEqualTo(Snapshot.EMPTY.next(generation.plan(), generation.installation()));
    }

    @Test
    void aSnapshotThatIsNotTheLatestMigrationsIsRefused() throws IOException {
        change("One", null);
        String first = snapshot();
        change("Two", null);
        String second = snapshot();

        for (String text : List.of(first, second.replace("\"text\"", "\"uuid\""), second.substring(0, 500))) {
            folder.file(Migrations.SNAPSHOT, text);
            assertThat(shop.refusal(PLAIN)).contains("is not the snapshot that was written with V2__update_schema.sql");
        }
        Files.delete(shop.migrations.folder().resolve(Migrations.SNAPSHOT));
        assertThatThrownBy(shop::check).hasMessageContaining("is missing");
    }

    @Test
    void twoBranchesMigrationsAreRefused() {
        change("One", null);
        Map<String, String> base = shop.files();
        change("Mine", "mine");
        String mine = shop.files().get("V2__mine.sql");
        assertThat(shop.migrations.folder().resolve("V2__mine.sql").toFile().delete())
                .isTrue();
        base.forEach(folder::file);
        change("Theirs", "theirs");
        folder.file("V3__mine.sql", mine);

        assertThatThrownBy(shop::check).hasMessageContainingAll("V2__theirs.sql", "V3__mine.sql", "two branches");
    }

    @ParameterizedTest
    @ValueSource(strings = {"format", "registry"})
    void whatALaterStagecraftWroteIsRefused(String key) {
        shop.write(PLAIN);
        String later = snapshot().replaceFirst(key + "\": \\d+,", key + "\": 99,");
        folder.file(Migrations.SNAPSHOT, later)
                .file("V1__create_schema.sql", Series.header(1, Migrations.checksum(later)));

        assertThat(shop.refusal(PLAIN)).contains(key, " 99", "Upgrade Stagecraft");
    }

    @ParameterizedTest
    @CsvSource({
        "'entity: item', 'entity: article\nplural: items'",
        "'a: text, b: text', 'a: {type: text, renamed_from: b}, b: {type: text, renamed_from: a}'"
    })
    void aRenameIsDueEvenIfTheGeneratedSqlStaysTheSame(String from, String to) throws IOException {
        String model = "entity: item\ncomponent: shop\nkey: code\ncolumns: {code: text, a: text, b: text}";
        shop.model(model).write(PLAIN);

        shop.model(model.replace(from, to));
        assertThatThrownBy(shop::check).hasMessageContaining("ahead of the migrations");
        assertThat(shop.write(PLAIN)).isPresent();
        assertThat(shop.check()).isTrue();
    }
}
