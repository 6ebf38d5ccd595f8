package dev.stagecraft.resolve;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypeSlipsTest {
    @TempDir
    Path folder;

    private List<String> warnings(List<String> types) {
        Project.of(
                folder,
                IntStream.range(0, types.size())
                        .mapToObj(i -> "  c" + i + ": '" + types.get(i) + "'\n")
                        .collect(joining(
                                "", "entity: a\ncomponent: b\nkey: k\nartefact: true\ncolumns:\n  k: text\n", "")));
        Diagnostics diagnostics = new Diagnostics();
        Resolver.resolve(folder, diagnostics);
        diagnostics.refuseOnErrors();
        return diagnostics.warnings().stream().map(Object::toString).toList();
    }

    @ParameterizedTest
    @CsvSource({
        "txt, text",
        "intger, integer",
        "varchr(20), varchar",
        "timestampz, timestamptz",
        "TETX[], text",
        "uiid, uuid"
    })
    void aSlipIsNamedAtItsLine(String typed, String meant) {
        assertThat(warnings(List.of(typed)))
                .singleElement()
                .asString()
                .contains("model.yaml:7:7", "did you mean '" + meant + "'?");
    }

    @Test
    void ownTypesAndOtherSpellingsPass() {
        assertThat(warnings(List.of(
                        "public.txt",
                        "\"Txt\"",
                        "state",
                        "title",
                        "mood",
                        "citext",
                        "ltree",
                        "posint",
                        "email",
                        "int",
                        "dec",
                        "nchar(2)",
                        "double precision",
                        "interval day")))
                .isEmpty();
    }

    @Tag("sql")
    @Test
    void everyTypeOfPostgresPasses() {
        try (TestDatabase database = TestDatabase.fresh()) {
            List<String> types = database.rows(
                    "select typname from pg_type where typnamespace = 'pg_catalog'::regnamespace and typtype <> 'p' and typname !~ '^_?pg_'");
            assertThat(types).contains("inet", "_text");
            assertThat(warnings(types)).isEmpty();
        }
    }
}
