package dev.stagecraft.publish;

import static dev.stagecraft.testing.Project.OTHER_TENANT;
import static dev.stagecraft.testing.Project.SYSTEM;
import static dev.stagecraft.testing.Project.TENANT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which rows of a further target a publish closes, and which it leaves. */
@Tag("sql")
class ChildrenTest {
    private static final String EXISTING = "store: {table: tags}";
    private static final String SKIP = "{\"on_invalid\": \"skip\"}";

    @TempDir
    Path folder;

    private final TestDatabase database = TestDatabase.fresh();
    private String tags = "shop_tags_tbl";

    @AfterEach
    void close() {
        database.close();
    }

    /** Items, whose tags name them by {@code item}. */
    private Staging start(String item, String store) {
        if (store.contains(EXISTING)) {
            tags = "tags";
            database.execute("""
                    create table tags (tenant_id uuid, item text, tag text, version integer default 1,
                                       valid_from timestamptz default now(), valid_to timestamptz default 'infinity')""");
        }
        Project.of(folder, """
                entity: item
                component: shop
                key: code
                columns: {code: text, label: {type: text, nullable: true, unique: true}, unit: {type: text, nullable: true}}
                artefact:
                  columns: {code: text, label: {type: text, nullable: true}, like: {type: text, nullable: true}, tags: 'text[]'}
                publish:
                  where: staged.label is distinct from 'draft'
                  values: {unit: {lookup: unit.name, match: {code: "'kg'"}, shared: true, on_missing: null}}
                  also:
                    - {entity: tag, each: {tag: staged.tags}, values: {item: %s}}
                ---
                {entity: unit, component: shop, key: code, columns: {code: text, name: text}}
                ---
                entity: tag
                component: shop
                key: [item, tag]
                columns: {item: text, tag: text}
                %s
                """.formatted(item, store)).apply(database);
        return Staging.of(database, "items", "items");
    }

    private Staging start(String store) {
        return start("{lookup: item.code, match: {code: staged.code}}", store);
    }

    /** Items with a shape of the test's own. */
    private Staging items(String shape) {
        Project.of(folder, "entity: item\ncomponent: shop\nkey: code\n" + shape).apply(database);
        return Staging.of(database, "items", "items");
    }

    private List<String> live() {
        return database.rows("select item || tag from " + tags + " where valid_to = 'infinity' order by 1");
    }

    @ParameterizedTest
    @CsvSource({"true, false, ''", "false, false, ''", "false, true, ''", "false, true, '" + EXISTING + "'"})
    void childrenOfRejectedAndLeftOutRowsStayHoweverTheStoresAreRead(boolean dense, boolean probed, String store) {
        Staging items = start(store);
        database.execute("""
                create or replace function dq_choose_reads_fn(p_run dq_validation_runs_tbl, out dense boolean, out probed text[])
                language sql as $$ select %s, array(select label from dq_entity_probes_tbl where %s) $$;
                insert into shop_units_tbl (tenant_id, code, name) values ('%s', 'kg', 'shared'), ('%s', 'kg', 'own')""".formatted(dense, probed, SYSTEM, OTHER_TENANT));
        items.rows("code, tags", "'a', '{1,2}'", "'b', '{1}'", "'c', '{1}'", "'d', '{1}'")
                .publish("upsert");
        items.rows("code, tags", "'a', '{7}'", "'d', '{7}'").publish(OTHER_TENANT, "upsert", "{}");

        items.rows(
                "code, label, tags", "'a', null, '{2,3}'", "'b', null, '{}'", "'b', null, '{}'", "'c', 'draft', '{}'");
        assertThat(items.publish(TENANT, "replace_all", SKIP))
                .isEqualTo("deleted 3, inserted 1, rejected 2, skipped 3");
        assertThat(live()).containsExactly("a2", "a3", "a7", "b1", "c1", "d7");
        assertThat(database.rows("select unit from shop_items_vw where code = 'a' order by tenant_id"))
                .containsExactly("shared", "own");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", EXISTING})
    void aChildThatAnotherEntitysDatasetWroteStaysWhileItsParentDoes(String store) {
        Staging items = start("artefact: true\n" + store);
        items.rows("code, tags", "'a', '{1}'", "'b', '{}'").publish("upsert");
        Staging.of(database, "extra", "tags")
                .rows("item, tag", "'a', '9'", "'b', '9'")
                .publish("upsert");

        assertThat(items.publish("upsert")).isEqualTo("skipped 3");
        Staging.of(database, "newer", "items").rows("code, tags", "'a', '{2}'").publish("upsert");
        assertThat(live()).containsExactly("a2", "a9", "b9");

        items.rows("code, tags", "'a', '{2}'").publish("replace_all");
        assertThat(live()).containsExactly("a2", "a9");
    }

    @Test
    void aRowThatWhereLeavesOutKeepsItsUniqueValue() {
        Staging items = start("");
        items.rows("code, label, tags", "'a', 'x', '{}'").publish("upsert");
        assertThat(items.rows("code, label, tags", "'a', 'draft', '{}'", "'b', 'x', '{}'")
                        .failures("{}"))
                .containsExactly("2|model.free.label");
        assertThat(items.rows("code, label, tags", "'a', 'y', '{}'", "'b', 'x', '{}'")
                        .publish("upsert"))
                .isEqualTo("inserted 1, updated 1");
    }

    @Test
    void aRowThatNamesAnotherRowThanTheOneThatFedItIsNoChild() {
        Staging items = start("{lookup: item.code, match: {code: staged.like}}", "");
        items.rows("code, tags", "'a', '{}'").publish("upsert");
        Staging.of(database, "more", "items")
                .rows("code, \"like\", tags", "'b', 'a', '{1}'")
                .publish("upsert");

        assertThat(items.publish("upsert")).isEqualTo("skipped 1");
        assertThat(live()).containsExactly("a1");
    }

    @Test
    void aValueThatSeveralRowsMayHaveNamesNoParent() {
        Staging items = start("{lookup: item.unit, match: {code: staged.code}}", "");
        database.execute("insert into shop_units_tbl (tenant_id, code, name) values ('" + SYSTEM + "', 'kg', 'kilo')");
        items.rows("code, tags", "'a', '{1}'", "'b', '{2}'").publish("upsert");
        items.rows("code, tags", "'a', '{1}'").publish("upsert");
        assertThat(live()).containsExactly("kilo1", "kilo2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "on delete cascade"})
    void existingTablesWithForeignKeysLoseTheirChildrenFirst(String action) {
        database.execute("""
                create table items (code text primary key);
                create table tags (id uuid primary key, code text references items %1$s, tag text);
                create table notes (tag_id uuid references tags %1$s, note text)""".formatted(action));
        Project.of(folder, """
                entity: item
                component: shop
                key: code
                columns: {code: text}
                store: {table: items}
                artefact: {columns: {code: text, tags: 'text[]'}}
                publish:
                  also:
                    - {entity: tag, each: {tag: staged.tags}}
                    - entity: note
                      each: {note: staged.tags}
                      values: {tag_id: {lookup: tag.id, match: {code: staged.code, tag: each.note}}}
                ---
                entity: tag
                component: shop
                key: [code, tag]
                columns: {id: {type: uuid, generated: true}, code: text, tag: text}
                store: {table: tags}
                ---
                {entity: note, component: shop, key: [tag_id, note], columns: {tag_id: uuid, note: text}, store: {table: notes}}
                """)
                .file("stagecraft.yaml", "defaults: {tenant: false, history: false}")
                .apply(database);
        Staging items = Staging.of(database, "items", "items");
        items.rows("code, tags", "'a', '{1,2}'", "'b', '{3}'").publish("upsert");

        assertThat(items.rows("code, tags", "'a', '{1,4}'").publish("replace_all"))
                .isEqualTo("deleted 5, inserted 2, skipped 3");
        assertThat(database.rows("select note from notes join shop_notes_ledger_tbl using (tag_id, note) order by 1"))
                .containsExactly("1", "4");
        assertThat(database.rows("select tag from shop_tags_ledger_tbl order by 1"))
                .containsExactly("1", "4");
    }

    @Test
    void aChildMayNameItsParentInOtherWords() {
        Staging items = start("{lookup: item.code, match: {code: trim(staged.code)}}", "");
        items.rows("code, tags", "'a', '{1}'").publish("upsert");
        items.rows("code, tags", "'a', '{2}'").publish("upsert");
        assertThat(live()).containsExactly("a2");
    }

    @Test
    void aRowThatAllTenantsShareIsNoChildOfOneTenantsRow() {
        Staging items = start("{lookup: item.code, match: {code: staged.code}, shared: true}", "tenant: false");
        items.rows("code, tags", "'a', '{1}'").publish("upsert");
        items.rows("code, tags", "'a', '{2}'").publish(OTHER_TENANT, "upsert", "{}");
        items.rows("code, tags", "'b', '{}'").publish(OTHER_TENANT, "replace_all", "{}");
        assertThat(live()).containsExactly("a1", "a2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", EXISTING})
    void childrenFollowAParentThatChangesTheValueByWhichTheyNameIt(String store) throws SQLException {
        Staging items = start("{lookup: item.label, match: {code: staged.code}}", store);
        items.rows("code, label, tags", "'a', 'old', '{1}'", "'b', 'gone', '{1}'")
                .publish("upsert");
        database.execute("insert into %s (tenant_id, item, tag) values ('%2$s', 'old', '9'), ('%2$s', 'gone', '9')"
                .formatted(tags, TENANT));

        items.rows("code, label, tags", "'a', 'new', '{1}'");
        assertThat(items.samples("replace_all"))
                .filteredOn(sample -> sample.contains("tags") && sample.contains("deleted"))
                .hasSize(3);
        items.publish("replace_all");
        assertThat(live()).containsExactly("new1", "old9");
    }

    @ParameterizedTest
    @ValueSource(strings = {"history: true", "history: false"})
    void grandchildrenGoWithTheirParents(String history) {
        Staging items = items("""
                columns: {id: {type: uuid, generated: true}, code: text}
                artefact: {columns: {code: text, sizes: 'text[]', colours: 'text[]'}}
                publish:
                  also:
                    - entity: variant
                      distinct: true
                      each: {size: staged.sizes}
                      values: {item_id: {lookup: item.id, match: {code: staged.code}}, label: {sql: staged.code || each.size}}
                    - entity: finish
                      distinct: true
                      each: {size: staged.sizes, colour: staged.colours}
                      values: {variant_id: {lookup: variant.id, match: {label: staged.code || each.size}}}
                ---
                entity: variant
                component: shop
                key: [item_id, size]
                columns: {id: {type: uuid, generated: true}, item_id: {type: uuid, references: item.id}, size: text, label: text}
                %1$s
                ---
                entity: finish
                plural: finishes
                component: shop
                key: [variant_id, colour]
                columns: {variant_id: {type: uuid, references: variant.id}, colour: text}
                %1$s
                """.formatted(history));
        String columns = "code, sizes, colours";
        String finishes =
                "select label || colour from shop_finishes_vw left join shop_variants_vw v on v.id = variant_id order by 1";
        items.rows(columns, "'a', '{S,M}', '{r,g}'", "'b', '{S}', '{r}'", "'c', '{S}', '{r}'")
                .publish("upsert");
        assertThat(items.rows(columns, "'a', '{S,S}', '{r}'").publish("insert_only"))
                .isEqualTo("skipped 3");

        assertThat(items.publish("upsert")).isEqualTo("deleted 4, skipped 3");
        assertThat(database.rows(finishes)).containsExactly("aSr", "bSr", "cSr");

        assertThat(items.rows(columns, "'a', '{S}', '{r}'", "'b', '{S}', '{r}'").publish("replace_all"))
                .isEqualTo("deleted 3, skipped 6");
        assertThat(database.rows(finishes)).containsExactly("aSr", "bSr");
    }

    @Test
    void aRowThatStagedRowsShareIsNoParent() {
        Staging items = items("""
                columns: {code: text}
                artefact: {columns: {code: text, country: text, city: text}}
                publish:
                  also:
                    - {entity: land, distinct: true, values: {country: {sql: staged.country}}}
                    - {entity: town, distinct: true, values: {country: {sql: staged.country}, city: {sql: staged.city}}}
                ---
                {entity: land, component: shop, key: country, columns: {country: text}}
                ---
                {entity: town, component: shop, key: city, columns: {city: text, country: {type: text, references: land}}}
                """);
        items.rows("code, country, city", "'a', 'NO', 'Oslo'").publish("upsert");
        items.rows("code, country, city", "'b', 'NO', 'Bergen'").publish("upsert");
        assertThat(database.rows("select city from shop_towns_vw order by 1")).containsExactly("Bergen", "Oslo");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "on delete restrict", "on delete cascade"})
    void aChildInAnExistingTableMovesAwayFromAParentThatGoes(String action) {
        database.execute("""
                create table items (code text primary key, label text unique);
                create table tags (tag text primary key, code text references items %s, remark text)""".formatted(action));
        new Project(folder).file("stagecraft.yaml", "defaults: {tenant: false, history: false}");
        Staging items = items("""
                columns: {code: text, label: {type: text, unique: true}}
                store: {table: items}
                artefact: {columns: {code: text, label: text, tags: 'text[]'}}
                publish: {also: [{entity: tag, each: {tag: staged.tags}}]}
                ---
                {entity: tag, component: shop, key: tag, columns: {tag: text, code: text}, store: {table: tags}}
                """);
        items.rows("code, label, tags", "'a', 'x', '{1,2}'").publish("upsert");
        database.execute("update tags set remark = 'kept'");

        assertThat(items.rows("code, label, tags", "'b', 'x', '{1,3}'").publish("replace_all"))
                .isEqualTo("deleted 2, inserted 2, updated 1");
        assertThat(database.rows("select * from tags order by 1")).containsExactly("1|b|kept", "3|b|null");
    }

    @Test
    void aChildThatGoesWithItsParentsOldNameFreesItsUniqueValue() {
        Staging items = items("""
                columns: {code: text, label: {type: text, unique: true}}
                artefact: {columns: {code: text, label: text, tag: text, slot: integer}}
                publish: {also: [{entity: tag}]}
                ---
                entity: tag
                component: shop
                key: tag
                columns: {tag: text, label: {type: text, references: item.label}, slot: {type: integer, unique: true}}
                """);
        items.rows("code, label, tag, slot", "'a', 'x', 'old', 1").publish("upsert");

        assertThat(items.rows("code, label, tag, slot", "'a', 'y', 'new', 1").publish("upsert"))
                .isEqualTo("deleted 1, inserted 1, updated 1");
    }

    @ParameterizedTest
    @CsvSource({"varchar(2), text, AB, ABC", "integer, numeric, 7, 7.4"})
    void aScopeThatDoesNotFitIsNotCutToAnother(String stored, String given, String scope, String unfit) {
        Staging items = items("""
                columns: {code: text, site: %s}
                artefact: {columns: {code: text}}
                publish: {params: {site: %s}, scope: [site], values: {site: {sql: params.site}}}
                """.formatted(stored, given));
        String params = "{\"allow_empty\": true, \"site\": \"%s\"}";
        items.rows("code", "'a'").publish(TENANT, "upsert", params.formatted(scope));

        items.rows("code");
        assertThat(items.publish(TENANT, "replace_all", params.formatted(unfit)))
                .isEmpty();
        assertThat(items.publish(TENANT, "replace_all", params.formatted(scope)))
                .isEqualTo("deleted 1");
    }

    private static String keyed(String parent, String staged, String child) {
        return """
                columns: {code: %s}
                artefact: {columns: {code: %s, tags: 'text[]'}}
                publish: {also: [{entity: tag, each: {tag: staged.tags}}]}
                ---
                {entity: tag, component: shop, key: [code, tag], columns: {tag: text, code: %s}}
                """.formatted(parent, staged, child);
    }

    @ParameterizedTest
    @CsvSource({"text, bigint", "integer, text", "bigint, varchar(4)"})
    void aChildHoldsItsParentsKeyInAnotherType(String staged, String child) {
        Staging items = items(keyed("integer", staged, child));
        items.rows("code, tags", "'01', '{1,2}'", "'2', '{1}'").publish("upsert");

        assertThat(items.rows("code, tags", "'01', '{1}'").publish("replace_all"))
                .isEqualTo("deleted 3, skipped 2");
    }

    @ParameterizedTest
    @CsvSource({"integer, text, text", "text, text, integer", "date, date, text"})
    void aKeyThatCouldBeSpelledInTwoWaysIsRefused(String parent, String staged, String child) {
        assertThat(Project.of(folder, "entity: item\ncomponent: shop\nkey: code\n" + keyed(parent, staged, child))
                        .errors())
                .contains(
                        "model.yaml:8:",
                        "'tag.code' is " + child + ", but holds the key of 'item', which is " + parent);
    }
}
