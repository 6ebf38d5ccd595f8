package dev.stagecraft.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.diagnostic.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterTest {
    private static final List<GeneratedFile> FILES = List.of(
            file("currency_store", "store", "refdata", "currency"),
            file("currency_test", "test", "refdata", "currency"),
            file("book_store", "store", "trading", "book"),
            file("refdata_list", "list", "refdata", null),
            file("create", "entry", null, null));

    @TempDir
    Path temp;

    private static GeneratedFile file(
            String path, String archetype, @Nullable String component, @Nullable String entity) {
        return new GeneratedFile(path, archetype, component, entity, Header.text("a.yaml", path));
    }

    private static List<String> words(@Nullable String text) {
        return text == null ? List.of() : List.of(text.split(" "));
    }

    @ParameterizedTest
    @CsvSource({
        "currency, , , currency_store currency_test",
        "trading.book, , , book_store",
        ", refdata, , currency_store currency_test refdata_list",
        ", , store entry, book_store create currency_store",
        "book currency, refdata, store, currency_store"
    })
    void changesOnlyMatchingFiles(String entities, String components, String archetypes, String expected)
            throws IOException {
        Files.writeString(temp.resolve("orphan"), Header.text("other.yaml", "orphan"));
        Filter filter = new Filter(words(entities), words(components), words(archetypes));
        filter.requireMatchIn(FILES);

        assertThat(new OutputFolder(temp).compare(FILES, filter).list())
                .map(Change::path)
                .isEqualTo(words(expected));
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '"',
            value = {
                "book curency, , , did you mean 'currency'?",
                ", sales, , the component filter 'sales' matches no file",
                ", , stor, did you mean 'store'?",
                "book, refdata, , no file matches all of the filters together"
            })
    void refusesAFilterThatMatchesNothing(String entities, String components, String archetypes, String message) {
        assertThatThrownBy(
                        () -> new Filter(words(entities), words(components), words(archetypes)).requireMatchIn(FILES))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message);
    }
}
