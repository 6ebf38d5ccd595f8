package dev.stagecraft.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.plan.SeedPlan;
import dev.stagecraft.testing.Project;
import java.nio.file.Path;
import java.util.UUID;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SeedPlanTest {
    private static final String MODEL = """
            entity: item
            component: s
            key: code
            columns: {code: text, name: text, note: {type: text, nullable: true}}
            artefact: true
            ---
            {dataset: x, entity: item}
            ---
            {dataset: items, entity: item, file: items.csv%s}
            """;

    @TempDir
    Path directory;

    private SeedPlan planSeed(String settings, String text) {
        Project project = Project.of(directory, MODEL.formatted(settings)).file("items.csv", text);
        return requireNonNull(project.generate().plan().seeds().get("items"));
    }

    @Test
    void generatesForDatasetAndComponentOfOneLetter() {
        Project project = Project.of(directory, MODEL.formatted(""))
                .file("items.csv", "code,name\na,A\n")
                .file("other.yaml", "{entity: tag, component: other, key: code, columns: {code: text}}")
                .file("stagecraft.yaml", "grants: {other: [reader]}");

        assertThat(project.script("populate.sql")).contains("'x'", "(2, 'a', 'A')");
    }

    @Test
    void digestsIgnoreLineEndsAndMatchThoseInExistingDatabases() {
        // Rows of 7 bytes put a CRLF across some chunk boundary, for any chunk size that is a power of two.
        String text = "code,name\n" + "€,A\n".repeat(20_000) + "b,\"B\rb\"\n";
        String storedDefinition = "UTF-8\nnull\nnull\n" + new String(text.getBytes(UTF_8), ISO_8859_1);

        SeedPlan seed = planSeed("", text.replace("\n", "\r\n"));

        assertThat(seed.hash()).isEqualTo("items:" + UUID.nameUUIDFromBytes(storedDefinition.getBytes(UTF_8)));
        assertThat(seed.sha256()).isEqualTo(DigestUtils.sha256Hex(text));
        assertThat(seed.absentColumns()).containsExactly("note");
    }

    @Test
    void quoteSettingChangesRowsAndHash() {
        String text = "code,name\na,\"A\"\n";
        SeedPlan unquoted = planSeed(", quote: none", text);

        assertThat(unquoted.batches().getFirst().rows()).containsExactly("(2, 'a', '\"A\"')");
        assertThat(unquoted.hash()).isNotEqualTo(planSeed("", text).hash());
    }

    @ParameterizedTest
    @ValueSource(strings = {"','", "' '", "ab", "''"})
    void rejectsInvalidQuoteSetting(String quote) {
        Project project =
                Project.of(directory, MODEL.formatted(", quote: " + quote)).file("items.csv", "code,name\n");

        assertThat(project.errors()).contains("is no quote character", "or none");
    }

    @Test
    void dateFormatTakesBaseYear() {
        assertThat(planSeed(", date_format: 'dd/MM/yy{1930}'", "code,name\na,A\n")
                        .batches())
                .hasSize(1);
    }
}
