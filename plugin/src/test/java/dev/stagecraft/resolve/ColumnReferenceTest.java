package dev.stagecraft.resolve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.testing.Project;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A column's {@code references} is held to the same as a rule's. */
class ColumnReferenceTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            text    | book                                  | use a rule of type 'references'
            integer | book.title                            | book (integer) cannot be matched with title (text)
            text[]  | book.title                            | an array cannot refer to an entity
            text    | {entity: book.title, table: books}    | either 'entity' or 'table'
            text    | {entity: book.title, open_end: now()} | 'open_end' is for a 'table'
            """)
    void isRefusedWithItsCause(String type, String references, String cause, @TempDir Path folder) {
        assertThat(Project.of(folder, """
                {entity: book, component: c, key: [author, title], columns: {author: text, title: text}}
                ---
                {entity: loan, component: c, key: id, columns: {id: text, book: {type: '%s', references: %s}}}
                """.formatted(type, references)).errors())
                .startsWith("1 error")
                .contains(cause);
    }
}
