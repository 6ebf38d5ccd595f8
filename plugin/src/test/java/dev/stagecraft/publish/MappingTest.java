package dev.stagecraft.publish;

import static dev.stagecraft.testing.Project.OTHER_TENANT;
import static dev.stagecraft.testing.Project.SYSTEM;
import static dev.stagecraft.testing.Project.TENANT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
import org.junit.jupiter.params.provider.ValueSource;

/** From staged row to stored row: values, lookups, scopes, further targets and hand-written bodies. */
@Tag("sql")
class MappingTest {
    private static final String PARTY = "{\"party_id\": 1}";
    private static final String BOOKS = """
            entity: portfolio
            component: refdata
            key: [party_id, name]
            columns: {id: {type: uuid, generated: true}, party_id: integer, name: text}
            artefact: true
            ---
            entity: book_tag
            component: refdata
            key: [book_id, tag]
            columns: {book_id: {type: uuid, references: book.id}, tag: text}
            ---
            entity: book
            component: refdata
            key: name
            columns:
              id: {type: uuid, generated: true}
              party_id: integer
              name: text
              portfolio_id: {type: uuid, references: portfolio.id}
              remark: {type: text, default: none}
            artefact:
              columns: {name: text, portfolio: text, tags: {type: text, nullable: true}}
            publish:
              params: {party_id: integer}
              scope: [party_id]
              values:
                party_id: {sql: params.party_id}
                portfolio_id: {lookup: portfolio.id, match: {party_id: params.party_id, name: staged.portfolio}}
              also:
                - entity: book_tag
                  each: {tag: "string_to_array(staged.tags, ',')"}
                  values:
                    book_id: {lookup: book.id, match: {party_id: params.party_id, name: staged.name}}
            """;
    private static final String ITEM = "entity: item\ncomponent: shop\nkey: code\n";

    @TempDir
    Path folder;

    private TestDatabase database;

    @AfterEach
    void close() {
        database.close();
    }

    private Staging start(String yaml, String type) {
        database = Project.of(folder, yaml).database();
        return Staging.of(database, type, type);
    }

    private Staging books() {
        start(BOOKS, "portfolios")
                .rows("party_id, name", "1, 'Rates'", "1, 'FX'", "2, 'Rates'")
                .publish("upsert");
        return Staging.of(database, "books", "books");
    }

    private List<String> tags() {
        return database.rows(
                "select b.name, tag from refdata_book_tags_vw t left join refdata_books_vw b on b.id = t.book_id order by 1, 2");
    }

    @Test
    void oneStagedRowFeedsTwoTables() {
        Staging books = books().rows("name, portfolio, tags", "'A', 'Rates', 'x,y'", "'B', 'FX', 'z'");
        assertThat(books.publish(TENANT, "upsert", PARTY)).isEqualTo("inserted 5");
        assertThat(books.publish(TENANT, "replace_all", PARTY)).isEqualTo("skipped 5");
        books.rows("name, portfolio, tags", "'A', 'FX', 'y,w'");
        assertThat(books.publish(TENANT, "insert_only", PARTY)).isEqualTo("inserted 1, skipped 2");
        assertThat(books.publish(TENANT, "upsert", PARTY)).isEqualTo("deleted 1, skipped 2, updated 1");
        assertThat(tags()).containsExactly("A|w", "A|y", "B|z");
        assertThat(books.publish(TENANT, "replace_all", PARTY)).isEqualTo("deleted 2, skipped 3");
        assertThat(tags()).containsExactly("A|w", "A|y");
    }

    @Test
    void idsAndUnstagedColumnsLastAcrossVersionsAndIdsAcrossAReturn() {
        Staging books = books().rows("name, portfolio", "'A', 'Rates'");
        books.publish(TENANT, "upsert", PARTY);
        database.execute("update refdata_books_vw set remark = 'kept'");
        books.rows("name, portfolio", "'A', 'FX'").publish(TENANT, "upsert", PARTY);
        books.rows("name, portfolio", "'B', 'FX'").publish(TENANT, "replace_all", PARTY);
        books.rows("name, portfolio", "'A', 'FX'").publish(TENANT, "replace_all", PARTY);
        assertThat(
                        database.value(
                                "select count(distinct id), string_agg(remark, ',' order by version) from refdata_books_tbl where name = 'A'"))
                .isEqualTo("1|none,kept,kept,none");
    }

    @Test
    void aKeyThatReturnsAfterARenameByHandLeavesItsIdToTheRenamedRow() {
        Staging books = books().rows("name, portfolio", "'A', 'Rates'");
        books.publish(TENANT, "upsert", PARTY);
        String id = database.value("update refdata_books_vw set name = 'B' returning id");

        assertThat(books.publish(TENANT, "upsert", PARTY)).isEqualTo("inserted 1");
        assertThat(database.rows("select name, id = '" + id + "' from refdata_books_vw order by 1"))
                .containsExactly("A|f", "B|t");

        database.execute("update refdata_books_vw set name = 'C' where name = 'B'; delete from refdata_books_vw");
        books.rows("name, portfolio", "'B', 'FX'", "'C', 'FX'").publish(TENANT, "upsert", PARTY);
        assertThat(database.rows("select name, id = '" + id + "' from refdata_books_vw order by 1"))
                .containsExactly("B|f", "C|t");
    }

    @Test
    void aFurtherTargetsLookupOfAnIdIsGuardedLikeAReference() {
        start(BOOKS.replace("{type: uuid, references: book.id}", "uuid"), "portfolios")
                .rows("party_id, name", "1, 'FX'")
                .publish("upsert");
        Staging.of(database, "books", "books")
                .rows("name, portfolio, tags", "'A', 'FX', 'x'")
                .publish(TENANT, "upsert", PARTY);
        assertThatThrownBy(() -> database.execute("delete from refdata_books_vw"))
                .hasMessageContaining("refdata_book_tags_tbl refers to it");
    }

    @Test
    void theScopeBoundsReplaceAll() {
        Staging books = books().rows("name, portfolio", "'A', 'Rates'");
        books.publish(TENANT, "upsert", PARTY);
        assertThat(books.publish(TENANT, "replace_all", "{\"party_id\": 2}")).isEqualTo("inserted 1");
        assertThat(books.rows("name").publish(TENANT, "replace_all", "{\"party_id\": 2, \"allow_empty\": true}"))
                .isEqualTo("deleted 1");
        assertThat(database.rows("select party_id from refdata_books_vw")).containsExactly("1");
    }

    @Test
    void aParameterMustBeThereAndFit() {
        Staging books = books().rows("name, portfolio", "'A', 'Rates'");
        assertThatThrownBy(() -> books.publish("upsert")).hasMessageContaining("missing parameter \"party_id\"");
        assertThatThrownBy(() -> books.publish(TENANT, "upsert", "{\"party_id\": 1.5}"))
                .hasMessageContaining("parameter \"party_id\" does not fit integer");
    }

    @Test
    void aLookupSeesOnlyTheTargetTenantAndRejectsTheWholeRow() {
        Staging books =
                books().rows("name, portfolio, tags", "'A', 'Rates', 'x'", "'B', 'Equity', 'y'", "'C', 'FX', 'z,z'");
        assertThat(books.failures(PARTY))
                .containsExactly("2|model.lookup.portfolio_id", "3|model.also.book_tag.key_unique");
        String skip = "{\"party_id\": 1, \"on_invalid\": \"skip\"}";
        assertThat(books.publish(OTHER_TENANT, "upsert", skip)).isEqualTo("rejected 3");
        assertThat(books.publish(TENANT, "upsert", skip)).isEqualTo("inserted 2, rejected 2");
        assertThat(tags()).containsExactly("A|x");
    }

    @Test
    void onlyBundleValidationSeesStagedParents() {
        Staging books = books().rows("name, portfolio", "'A', 'Equity'", "'B', 'Twice'");
        new Staging(database, "portfolios", "portfolios")
                .rows("party_id, name", "1, 'Equity'", "1, 'Twice'", "1, 'Twice'");
        database.execute("select dq_dataset_dependencies_upsert_fn('books', 'portfolios')");
        database.execute("""
                select dq_dataset_bundles_upsert_fn('all');
                select dq_dataset_bundle_members_upsert_fn('all', 'books');
                select dq_validate_bundle_fn('all', '%s', '%s')""".formatted(TENANT, PARTY));
        assertThat(database.rows(
                        "select dq_row_id, rule from dq_validation_failures_vw where dataset_id = " + books.id()))
                .containsExactly("2|model.lookup.portfolio_id");
        assertThat(books.failures(PARTY)).containsExactly("1|model.lookup.portfolio_id", "2|model.lookup.portfolio_id");
        assertThatThrownBy(() -> books.publish(TENANT, "upsert", PARTY))
                .hasMessageContaining("2 of 2 rows: A = Equity");
    }

    @Test
    void aSharedLookupPrefersTheTenantsOwnRowAndRefusesToChoose() {
        Staging units = start("""
                entity: unit
                component: shop
                key: id
                columns: {id: integer, name: text}
                artefact: true
                ---
                """ + ITEM + """
                columns: {code: text, unit_id: {type: integer, nullable: true}}
                artefact: {columns: {code: text, unit: {type: text, nullable: true}}}
                publish:
                  on_invalid: skip
                  values: {unit_id: {lookup: unit.id, match: {name: staged.unit}, shared: true, on_missing: null}}
                """, "units");
        units.rows("id, name", "1, 'kg'", "2, 'm'").publish(SYSTEM, "upsert", "{}");
        units.rows("id, name", "3, 'kg'", "4, 'l'", "5, 'l'").publish("upsert");
        Staging items = Staging.of(database, "items", "items")
                .rows("code, unit", "'a', 'kg'", "'b', 'm'", "'c', 'oz'", "'d', null", "'e', 'l'");
        assertThat(items.publish("upsert")).isEqualTo("inserted 4, rejected 1");
        assertThat(database.rows("select code, unit_id from shop_items_vw order by 1"))
                .containsExactly("a|3", "b|2", "c|null", "d|null");
    }

    @Test
    void aCastThatFailsCutsOrRoundsDoesNotFit() {
        Staging items = start(ITEM + """
                columns: {code: varchar(3), count: integer, price: "numeric(5,2)", day: date}
                checks: [count > 0]
                artefact: {columns: {code: text, count: text, price: numeric, day: text}}
                """, "items")
                .rows(
                        "code, count, price, day",
                        "'EUR', '1', 1.50, '2025-01-01'",
                        "'EURO', '1.5', 1.005, '2025-01-01 10:00'",
                        "'x', 'many', 1000, 'never'",
                        "'y', '0', 1, '2025-01-01'");
        assertThat(items.failures("{}"))
                .containsExactly(
                        "2|model.fits.code",
                        "2|model.fits.count",
                        "2|model.fits.day",
                        "2|model.fits.price",
                        "3|model.fits.count",
                        "3|model.fits.day",
                        "3|model.fits.price",
                        "4|model.check.1");
        assertThat(items.publish(TENANT, "upsert", "{\"on_invalid\": \"skip\"}"))
                .isEqualTo("inserted 1, rejected 3");
        assertThat(database.value("select code, count, price, day from shop_items_vw"))
                .isEqualTo("EUR|1|1.50|2025-01-01");
    }

    @Test
    void rowsThatWhereLeavesOutAreCountedAndNeverClosed() {
        Staging items = start(ITEM + """
                columns: {code: text, origin: text}
                artefact: {columns: {code: text, ready: {type: boolean, nullable: true}}}
                publish:
                  where: staged.ready
                  params: {mark: {type: text, default: "!"}}
                  values: {code: {sql: upper(staged.code)}, origin: {sql: dataset.code || params.mark}}
                """, "items");
        items.rows("code, ready", "'a', true", "'b', true", "'c', true").publish("upsert");
        assertThat(items.rows("code, ready", "'a', true", "'b', null", "'d', false", "'d', false")
                        .publish("replace_all"))
                .isEqualTo("deleted 1, skipped 4");
        assertThat(database.rows("select code, origin from shop_items_vw order by 1"))
                .containsExactly("A|items!", "B|items!");
    }

    @Test
    void aRowThatIsLeftOutNeedNotFit() {
        Staging items = start(ITEM + """
                columns: {code: integer}
                artefact: {columns: {code: text, ready: boolean}}
                publish: {where: staged.ready}
                """, "items");
        items.rows("code, ready", "'1', true", "'2', true").publish("upsert");
        assertThat(items.rows("code, ready", "'1', true", "'total', false").publish("replace_all"))
                .isEqualTo("deleted 1, skipped 2");
    }

    @Test
    void targetsAreWrittenInTheOrderThatTheirLookupsNeed() {
        Staging items = start("""
                entity: category
                component: shop
                key: name
                columns: {id: {type: uuid, generated: true}, name: text}
                ---
                entity: stock
                component: shop
                key: [code, site]
                columns: {code: text, site: text, amount: {type: integer, default: 0}}
                ---
                """ + ITEM + """
                columns: {code: text, category_id: uuid}
                artefact: {columns: {code: text, category: text}}
                publish:
                  values: {category_id: {lookup: category.id, match: {name: staged.category}}}
                  also:
                    - {entity: stock, rows: [{site: north, amount: 5}, {site: south}]}
                    - {entity: category, distinct: true, values: {name: {sql: staged.category}}}
                """, "items").rows("code, category", "'a', 'tools'", "'b', 'tools'");
        assertThat(items.publish("upsert")).isEqualTo("inserted 7");
        assertThat(items.rows("code, category", "'a', 'tools'").publish("replace_all"))
                .isEqualTo("deleted 3, skipped 4");
        assertThat(database.rows("""
                select code, c.name, site, amount from shop_items_vw i join shop_categories_vw c on c.id = i.category_id
                join shop_stocks_vw using (code) order by 3""")).containsExactly("a|tools|north|5", "a|tools|south|0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"""
            columns: {id: {type: uuid, generated: true}, code: text, size: integer, up: {type: uuid, nullable: true}}
            artefact: {columns: {code: text, parent: {type: text, nullable: true}, size: {type: integer, default: 1}}}
            publish: {values: {up: {lookup: item.id, match: {code: staged.parent}}}}
            """, """
            columns: {code: text, size: {type: integer, default: 1}, parent: {type: text, nullable: true, references: item}}
            artefact: true
            """})
    void aHierarchyArrivesInAnyOrderAndItsFaultsAreFound(String shape) {
        Staging items = start(ITEM + "checks: [size > 0]\n" + shape, "items");
        assertThat(items.rows("code, parent", "'leaf', 'branch'", "'branch', 'root'", "'root', null")
                        .publish("upsert"))
                .isEqualTo("inserted 3");
        assertThat(items.publish("upsert")).isEqualTo("skipped 3");

        items.rows(
                "code, parent, size",
                "'root', 'leaf', 1",
                "'x', 'y', 1",
                "'y', 'x', 1",
                "'below', 'x', 1",
                "'lost', 'nobody', 1",
                "'bad', null, 0",
                "'child', 'bad', 1",
                "'grandchild', 'child', 1",
                "'fine', 'leaf', 1");
        assertThat(items.failures("{}").stream()
                        .map(failure ->
                                failure.replaceAll("model\\.(\\w+).*", "$1").replace("references", "lookup")))
                .contains(
                        "1|acyclic",
                        "2|acyclic",
                        "3|acyclic",
                        "4|parent_valid",
                        "5|lookup",
                        "6|check",
                        "7|parent_valid",
                        "8|parent_valid");
        assertThat(items.publish(TENANT, "upsert", "{\"on_invalid\": \"skip\"}"))
                .isEqualTo("inserted 1, rejected 8");
        assertThatThrownBy(() -> items.rows("code, parent", "'leaf', 'branch'").publish("replace_all"))
                .hasMessageContainingAll("branch", "leaf");
        String skip = "{\"on_invalid\": \"skip\", \"allow_empty\": true}";
        if (shape.contains("lookup")) {
            assertThat(items.publish(TENANT, "replace_all", skip)).isEqualTo("deleted 1, kept 2, rejected 1");
        } else {
            assertThatThrownBy(() -> items.publish(TENANT, "replace_all", skip))
                    .hasMessageContainingAll("\"branch\" of shop_items_tbl cannot be closed", "\"leaf\"");
        }
    }

    @Test
    void aBodyWritesWhatTheGateLetsThrough() {
        String body = """
                insert into shop_items_tbl (tenant_id, code) select p_target_tenant_id, code || (p_params ->> 'mark') from %s b;
                return query select 'inserted', count(*) from shop_items_vw;
                """;
        String model = ITEM
                + "columns: {code: text}\nartefact: true\npublish: {body: write.sql, function: by_hand, on_invalid: skip}";
        Project project = Project.of(folder, model).file("write.sql", body.formatted("dq_items_artefact_tbl"));
        database = project.database();
        Staging items = Staging.of(database, "items", "items").rows("code", "'a'", "'b'", "'b'");
        assertThatThrownBy(() -> items.publish("upsert")).hasMessageContaining("cannot leave out");
        project.file("write.sql", body.formatted("{batch}")).apply(database);
        assertThat(items.publish(TENANT, "upsert", "{\"mark\": \"?\", \"dry_run\": true}"))
                .isEqualTo("inserted 1, rejected 2");
        assertThat(database.rows(
                        "select * from by_hand(" + items.id() + ", '" + TENANT + "', 'upsert', '{\"mark\": \"!\"}')"))
                .containsExactly("inserted|1", "rejected|2");
        assertThat(database.rows("select code from shop_items_vw")).containsExactly("a!");
    }
}
