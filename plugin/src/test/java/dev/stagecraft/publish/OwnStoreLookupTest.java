package dev.stagecraft.publish;

import static dev.stagecraft.testing.Project.SYSTEM;
import static dev.stagecraft.testing.Project.TENANT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A lookup into a store that the same publish writes sees that store as the publish will leave it. */
@Tag("sql")
class OwnStoreLookupTest {
    private static final String ROW = "code, name, up";
    private static final String SKIP = "{\"on_invalid\": \"skip\"}";
    private static final String TREE = """
            columns: {code: text, name: text, up: {type: text, nullable: true}}
            artefact: true
            publish: {values: {up: {lookup: item.%s, match: {%s: staged.up}, %s}}}
            """;
    private static final String TAGGED = """
            columns: {code: text, name: text}
            artefact: {columns: {code: text, name: text, up: {type: text, nullable: true}}}
            rules: {late: {type: between, column: name, max: Z, tier: 2}}
            publish: {also: [{entity: tag, values: {up: {lookup: item.code, match: {name: staged.%s}}}}]}
            ---
            {entity: tag, component: shop, key: code, columns: {code: text, up: {type: text, nullable: true}}}
            """;

    @TempDir
    Path folder;

    private final TestDatabase database = TestDatabase.fresh();

    @AfterEach
    void close() {
        database.close();
    }

    private Staging start(String shape) {
        Project.of(folder, "entity: item\ncomponent: shop\nkey: code\n" + shape).apply(database);
        return Staging.of(database, "items", "items");
    }

    private static List<String> failures(Staging items, String mode) {
        return items.failures("{\"mode\": \"" + mode + "\"}");
    }

    @ParameterizedTest
    @CsvSource({"true, model.lookup.up", "false, model.also.tag.lookup.up"})
    void anOldNameIsGoneAndASharedOneIsAmbiguous(boolean tree, String rule) {
        Staging items = start(tree ? TREE.formatted("code", "name", "") : TAGGED.formatted("up"));
        items.rows(ROW, "'a', 'A', null").publish("upsert");

        items.rows(ROW, "'a', 'N', null", "'b', 'B', 'A'");
        assertThat(failures(items, "upsert")).containsExactly("2|" + rule);
        assertThat(failures(items, "insert_only")).isEmpty();

        items.rows(ROW, "'b', 'B', 'A'");
        assertThat(failures(items, "upsert")).isEmpty();
        assertThat(failures(items, "replace_all")).containsExactly("1|" + rule);

        items.rows(ROW, "'c', 'A', null", "'b', 'B', 'A'");
        assertThat(failures(items, "upsert")).containsExactly("2|" + rule);
        assertThat(failures(items, "replace_all")).isEmpty();

        items.rows(ROW, "'a', 'A', null", "'b', 'B', 'A'");
        assertThat(failures(items, "insert_only")).isEmpty();

        items.rows(ROW, "'a', 'N', null", "'c', 'A', null", "'b', 'B', 'A'").publish("upsert");
        assertThat(items.publish("upsert")).isEqualTo(tree ? "skipped 3" : "skipped 6");
        assertThat(database.value("select up from shop_" + (tree ? "items" : "tags") + "_vw where code = 'b'"))
                .isEqualTo("c");
    }

    @ParameterizedTest
    @CsvSource({
        "code, ''",
        "name, ''",
        "code, 'history: false\nstore: {table: items}'",
        "name, 'history: false\nstore: {table: items}'"
    })
    void aParentThatIsClosedIsMissingAtOnce(String by, String store) {
        database.execute("create table items (tenant_id uuid, code text, name text, up text)");
        Staging items = start(TREE.formatted("code", by, "on_missing: null") + store);
        items.rows(ROW, "'a', 'a', null", "'b', 'b', 'a'").publish("upsert");

        assertThat(items.rows(ROW, "'b', 'b', 'a'").publish("replace_all")).isEqualTo("deleted 1, updated 1");
        assertThat(items.publish("replace_all")).isEqualTo("skipped 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'Nope'", "'late'"})
    void aRowThatIsRejectedKeepsItsOldName(String up) {
        Staging items = start(TREE.formatted("code", "name", "")
                + "rules: {late: {type: not_in_set, column: up, values: [late], tier: 2}}");
        items.rows(ROW, "'a', 'A', null", "'b', 'B', null", "'l', 'late', null").publish("upsert");

        items.rows(ROW, "'a', 'N', " + up, "'b', 'A', null", "'c', 'C', 'A'");
        assertThat(items.publish(TENANT, "upsert", SKIP)).isEqualTo("rejected 2, updated 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"code", "name"})
    void rowsOfOtherDatasetsAndOfTheSystemStay(String by) {
        Staging items = start(TREE.formatted("code", by, "shared: true"));
        items.rows(ROW, "'s', 's', null").publish(SYSTEM, "upsert", "{}");
        Staging.of(database, "more", "items").rows(ROW, "'m', 'm', null").publish("upsert");

        assertThat(items.rows(ROW, "'a', 'a', 's'", "'b', 'b', 'm'").publish("replace_all"))
                .isEqualTo("inserted 2");
    }

    @Test
    void aRowThatIsRejectedLateKeepsItsName() {
        Staging items = start(TAGGED.formatted("name"));
        items.rows(ROW, "'a', 'A', null").publish("upsert");

        items.rows(ROW, "'a', 'ZZ', null", "'b', 'A', null", "'c', 'C', null");
        assertThat(items.publish(TENANT, "upsert", SKIP)).isEqualTo("inserted 2, rejected 2");
    }

    @Test
    void aChildThatIsClosedIsNoParentOfItsSiblings() {
        Staging items = start("""
                columns: {code: text}
                artefact: {columns: {code: text, tags: 'text[]'}}
                publish:
                  also:
                    - entity: tag
                      each: {tag: staged.tags}
                      values: {up: {lookup: tag.tag, match: {tag: "left(each.tag, -1)"}, on_missing: null}}
                ---
                {entity: tag, component: shop, key: tag, columns: {tag: text, code: text, up: {type: text, nullable: true}}}
                """);
        items.rows("code, tags", "'a', '{x,xy}'", "'b', '{z}'").publish("upsert");

        items.rows("code, tags", "'a', '{xy,zy}'").publish("upsert");
        assertThat(database.rows("select tag, up from shop_tags_vw order by 1"))
                .containsExactly("xy|null", "z|null", "zy|z");
        assertThat(items.publish("upsert")).isEqualTo("skipped 3");
    }

    @Test
    void aRowThatInsertOnlySkipsGivesItsLiveValueOfTheMatchedColumn() {
        Staging items = start(TREE.formatted("name", "name", ""));
        items.rows(ROW, "'a', 'A', null").publish("upsert");

        items.rows(ROW, "'a', 'N', null", "'b', 'B', 'N'").publish("insert_only");
        assertThat(database.value("select up from shop_items_vw where code = 'b'"))
                .isEqualTo("A");
    }

    @Test
    void aHierarchyCannotCopyAnIgnoredColumn() {
        String tree = TREE.formatted("name", "code", "").replace("publish: {", "publish: {ignore_changes: [name], ");
        assertThat(Project.of(folder, "entity: item\ncomponent: shop\nkey: code\n" + tree)
                        .errors())
                .contains("model.yaml:1:", "'up' looks up 'item.name', which is in 'ignore_changes'");
    }
}
