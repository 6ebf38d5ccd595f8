package dev.stagecraft.existing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Existing tables that have no key, index or default to lean on. */
@Tag("sql")
class LegacyTableTest {
    private static final String ITEM = "entity: item\ncomponent: shop\nkey: code\n";

    @TempDir
    Path folder;

    private final TestDatabase database = TestDatabase.fresh();

    @AfterEach
    void close() {
        database.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"history: false", "history: true"})
    void anExistingTableIsPublishedInto(String history) {
        database.execute(
                "create table legacy (tenant_id uuid, code text, name text, extra text, version integer, valid_from timestamptz, valid_to timestamptz)");
        Project.of(
                        folder,
                        ITEM + history + "\ncolumns: {code: text, name: text}\nartefact: true\nstore: {table: legacy}")
                .apply(database);
        Staging items = Staging.of(database, "items", "items");
        assertThat(items.rows("code, name", "'a', '1'", "'b', '1'").publish("upsert"))
                .isEqualTo("inserted 2");
        database.execute("update legacy set extra = 'kept'");
        assertThat(items.rows("code, name", "'a', '2'").publish("replace_all")).isEqualTo("deleted 1, updated 1");
        assertThat(database.rows(
                        "select code, name, extra from legacy where valid_to is null or valid_to = 'infinity'"))
                .containsExactly("a|2|kept");
    }

    @Test
    void rowsSwapAValueThatADeferrableConstraintKeepsUnique() {
        database.execute("create table legacy (tenant_id uuid, code text, name text unique deferrable)");
        Project.of(
                        folder,
                        ITEM
                                + "history: false\ncolumns: {code: text, name: {type: text, unique: true}}\nartefact: true\nstore: {table: legacy}")
                .apply(database);
        Staging items = Staging.of(database, "items", "items");
        items.rows("code, name", "'a', '1'", "'b', '2'").publish("upsert");
        assertThat(items.rows("code, name", "'a', '2'", "'b', '1'").publish("upsert"))
                .isEqualTo("updated 2");
    }

    @Test
    void withNoIdARowThatWasInsertedAgainCountsAsUpdated() {
        database.execute("create table legacy (tenant_id uuid, code text)");
        Project.of(folder, ITEM + "history: false\ncolumns: {code: text}\nartefact: true\nstore: {table: legacy}")
                .apply(database);
        Staging items = Staging.of(database, "items", "items");
        items.rows("code", "'a'", "'b'").publish("upsert");
        database.execute("""
                update legacy set code = code where code = 'a';
                with gone as (delete from legacy where code = 'b' returning *) insert into legacy table gone""");
        assertThat(database.rows("select distinct xmin::text, xmax::text from legacy"))
                .hasSize(1);
        assertThat(items.rows("code", "'c'").publish("replace_all")).isEqualTo("deleted 2, inserted 1");
    }
}
