package dev.stagecraft.publish;

import static dev.stagecraft.testing.Project.TENANT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code replace_all} keeps, and counts, the live rows that a rejected row refers to or may mean. */
@Tag("sql")
class KeptRowsTest {
    private static final String SKIP = "{\"on_invalid\": \"skip\"}";
    private static final String ITEM = "entity: item\ncomponent: shop\nkey: code\n";
    private static final String ROW = "code, up, ok";
    private static final String HIERARCHY = """
            artefact: {columns: {code: integer, up: {type: integer, nullable: true}, ok: boolean}}
            rules: {sound: {type: check, expression: ok}}
            """;
    private static final String REFERENCE =
            "columns: {code: integer, up: {type: integer, nullable: true, references: item}}\n";
    private static final String LOOKUP = """
            columns: {id: {type: uuid, generated: true}, code: integer, up_id: {type: uuid, nullable: true}}
            publish: {values: {up_id: {lookup: item.id, match: {code: staged.up}}}}
            """;
    private static final String THROUGH_ALSO = """
            columns: {code: integer}
            publish: {also: [{entity: link}]}
            ---
            {entity: link, component: shop, key: code, columns: {code: integer, up: {type: integer, nullable: true, references: item}}}
            """;

    @TempDir
    Path modelDirectory;

    @AutoClose
    private final TestDatabase database = TestDatabase.fresh();

    private Staging createItems(String model) {
        Project.of(modelDirectory, ITEM + model).apply(database);
        return Staging.of(database, "items", "items");
    }

    private static String replaceAll(Staging dataset) {
        return dataset.publish(TENANT, "replace_all", SKIP);
    }

    private List<String> getCodes(String relation) {
        return database.rows("select code from " + relation + " order by 1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                REFERENCE,
                REFERENCE + "history: false",
                REFERENCE + "history: false\nstore: {table: items}",
                LOOKUP
            })
    void ancestorsOfRejectedRowAreKept(String shape) {
        database.execute("create table items (tenant_id uuid, code integer primary key, up integer references items)");
        Staging items = createItems(HIERARCHY + shape);
        items.rows(ROW, "1, null, true", "2, 1, true", "3, 2, true", "4, 2, true", "5, null, true")
                .publish("upsert");
        items.rows(ROW, "3, null, false", "5, null, true");
        assertThat(items.failures("{\"mode\": \"replace_all\", \"on_invalid\": \"skip\"}"))
                .containsExactly("1|sound");
        assertThat(replaceAll(items)).isEqualTo("deleted 1, kept 2, rejected 1, skipped 1");
        assertThat(getCodes(shape.contains("store") ? "items" : "shop_items_vw"))
                .containsExactly("1", "2", "3", "5");
        assertThat(replaceAll(items.rows(ROW, "3, null, true", "5, null, true")))
                .isEqualTo("deleted 2, skipped 1, updated 1");
    }

    @Test
    void parentOfRejectedRowsChildIsKeptWithItsOwnChildren() {
        Staging items = createItems(HIERARCHY + THROUGH_ALSO);
        items.rows(ROW, "1, null, true", "2, 1, true", "3, 2, true", "4, 2, true", "5, null, true")
                .publish("upsert");
        assertThat(replaceAll(items.rows(ROW, "3, null, false", "5, null, true")))
                .isEqualTo("deleted 2, kept 4, rejected 1, skipped 2");
        assertThat(getCodes("shop_links_vw")).containsExactly("1", "2", "3", "5");
    }

    @Test
    void childThatRejectedRowRefersToIsKeptUnderUpsert() {
        Staging items = createItems(HIERARCHY + """
                columns: {code: integer}
                publish: {also: [{entity: root, where: staged.up is null}, {entity: link}]}
                ---
                {entity: root, component: shop, key: code, columns: {code: integer}}
                ---
                {entity: link, component: shop, key: code, columns: {code: integer, up: {type: integer, nullable: true, references: root}}}
                """);
        items.rows(ROW, "1, null, true", "2, null, true", "3, 1, true").publish("upsert");
        assertThat(items.rows(ROW, "1, 2, true", "3, 2, false").publish(TENANT, "upsert", SKIP))
                .isEqualTo("kept 1, rejected 1, skipped 1, updated 1");
    }

    @Test
    void parentOfOrdinaryLiveRowIsStillRefused() {
        Staging items = createItems(HIERARCHY + REFERENCE);
        items.rows(ROW, "1, null, true", "2, 1, true", "3, null, true").publish("upsert");
        assertThatThrownBy(() -> replaceAll(items.rows(ROW, "2, 1, true", "3, null, false")))
                .hasMessageContaining("cannot be closed");
    }

    @Test
    void keptRowHoldsItsUniqueValue() {
        Staging items = createItems("""
                columns: {code: integer, up: {type: integer, nullable: true, references: item}, label: {type: text, unique: true}}
                artefact: true
                rules: {sound: {type: check, expression: label <> 'bad', tier: 7}}
                """);
        items.rows("code, up, label", "1, null, 'x'", "2, 1, 'y'").publish("upsert");
        assertThat(replaceAll(items.rows("code, up, label", "2, null, 'bad'", "3, null, 'x'", "4, null, 'z'")))
                .isEqualTo("inserted 1, kept 1, rejected 2");
    }

    @Test
    void longChainOfAncestorsIsKeptInLinearTime() {
        Staging items = createItems(HIERARCHY + REFERENCE);
        database.execute("""
                set statement_timeout = '60s';
                insert into dq_items_artefact_tbl (dataset_id, code, up, ok)
                select %s, n, nullif(n - 1, 0), true from generate_series(1, 20000) n""".formatted(items.id()));
        items.publish("upsert");
        assertThat(replaceAll(items.rows(ROW, "20000, null, false", "0, null, true")))
                .isEqualTo("inserted 1, kept 19999, rejected 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2, 1, false", "2, 2, true"})
    void bundleKeepsParentsOfRowThatLaterDatasetRejects(String rejectedRow) {
        String level = """
                {entity: %s, plural: %1$s, component: shop, key: code, artefact: true,
                 columns: {code: integer, up: %s, ok: boolean}, rules: {sound: {type: check, expression: ok}}}
                ---
                {dataset: %1$s, entity: %1$s, depends_on: [%s]}
                ---
                """;
        Project.of(
                        modelDirectory,
                        level.formatted("a", "integer", "")
                                + level.formatted("b", "{type: integer, references: a}", "a")
                                + level.formatted("c", "{type: integer, references: b}", "b")
                                + "{bundle: all, datasets: [a, b, c]}")
                .apply(database);
        List<Staging> datasets = List.of(
                new Staging(database, "a", "a"), new Staging(database, "b", "b"), new Staging(database, "c", "c"));
        String arguments = "('all', '" + TENANT + "', ";
        String publish = "select dataset, action, record_count from dq_publish_bundle_fn" + arguments
                + "'replace_all', '" + SKIP + "')";
        datasets.forEach(dataset -> dataset.rows(ROW, "1, 1, true", "2, 2, true", "3, 3, true"));
        database.execute(publish);

        datasets.forEach(dataset -> dataset.rows(ROW, "1, 1, true"));
        datasets.getLast().rows(ROW, "1, 1, true", rejectedRow);
        assertThat(database.rows("select dataset, failed from dq_validate_bundle_fn" + arguments
                        + "'{\"mode\": \"replace_all\", \"on_invalid\": \"skip\"}') where status <> 'passed'"))
                .containsExactly("c|1");
        assertThat(database.rows(publish))
                .containsExactly(
                        "a|skipped|1",
                        "a|deleted|1",
                        "a|kept|1",
                        "b|skipped|1",
                        "b|deleted|1",
                        "b|kept|1",
                        "c|skipped|1",
                        "c|deleted|1",
                        "c|rejected|1");
        assertThat(getCodes("shop_a_vw")).containsExactly("1", "2");

        database.execute("insert into shop_c_tbl (tenant_id, code, up, ok) values ('" + TENANT + "', 9, 2, true)");
        datasets.getLast().rows(ROW, "1, 1, true", "4, 1, false");
        assertThatThrownBy(() -> database.execute(publish)).hasMessageContaining("cannot be closed");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rules: {format: {type: check, expression: code = upper(code)}}",
                "rules: {format: {type: check, expression: code = upper(code), tier: 7}}",
                "checks: [code = upper(code)]",
                "publish: {values: {code: {sql: \"nullif(staged.code, 'b')\"}}}"
            })
    void malformedKeyWithNoLiveRowStopsClosing(String keyRule) {
        Staging items = createItems("columns: {code: text}\nartefact: true\n" + keyRule);
        items.rows("code", "'A'", "'B'", "'C'").publish("upsert");
        assertThat(replaceAll(items.rows("code", "'A'", "'b'"))).isEqualTo("kept 2, rejected 1, skipped 1");
        assertThat(replaceAll(items.rows("code", "'A'", "'B'"))).isEqualTo("deleted 1, skipped 2");
    }

    @Test
    void otherRejectedRowsDoNotStopClosing() {
        Staging items = createItems("""
                columns: {code: text, size: integer}
                artefact: true
                rules:
                  format: {type: check, expression: code = upper(code)}
                  positive: {type: check, expression: size > 0}
                  short: {type: check, expression: length(code) = 1, severity: warning}
                """);
        items.rows("code, size", "'A', 1", "'B', 1").publish("upsert");
        database.execute("insert into shop_items_tbl (tenant_id, code, size) values ('" + TENANT + "', 'legacy', 1)");
        assertThat(replaceAll(items.rows("code, size", "'A', 1", "'legacy', 1", "'NEW', 0", "'D', 1", "'D', 2")))
                .isEqualTo("deleted 1, rejected 4, skipped 1");
    }

    @Test
    void ruleOnSeveralKeyColumnsStopsClosing() {
        Project.of(modelDirectory, """
                        {entity: item, component: shop, key: [low, high], columns: {low: integer, high: integer}, artefact: true,
                         rules: {ordered: {type: check, expression: low < high}}}
                        """).apply(database);
        Staging items = Staging.of(database, "items", "items");
        items.rows("low, high", "1, 2", "3, 4").publish("upsert");
        assertThat(replaceAll(items.rows("low, high", "1, 2", "4, 3"))).isEqualTo("kept 1, rejected 1, skipped 1");
    }
}
