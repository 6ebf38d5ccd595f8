package dev.stagecraft.syntax.org;

import static dev.stagecraft.syntax.org.Org.codeAndName;
import static dev.stagecraft.syntax.org.Org.column;
import static dev.stagecraft.syntax.org.Org.entity;
import static dev.stagecraft.syntax.org.Org.heading;
import static dev.stagecraft.syntax.org.Org.passive;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.diagnostic.Source;
import dev.stagecraft.syntax.Node;
import dev.stagecraft.syntax.YamlReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OrgModelsTest {
    private static final String CURRENCY = entity("currency", "currencies", codeAndName());
    private static final String BOOK = entity(
            "book",
            "books",
            "* Columns\n",
            column("note", "text", "nullable: true"),
            column("name", "text", "natural_key: true"),
            column("id", "uuid", "primary_key: true"));

    private final Diagnostics diagnostics = new Diagnostics();
    private final List<Source> others = new ArrayList<>();
    private final List<Node.Mapping> extensions = new ArrayList<>();

    @Test
    void aSectionThatIsGivenTwiceCountsWhole() {
        assertThat(at(CURRENCY + "* Columns\n" + column("rank", "integer"), "columns"))
                .isEqualTo(yaml("{code: {type: text}, name: {type: text}, rank: {type: integer}}"));
    }

    @Test
    void lowersAnEntityToTheDocumentThatYamlGives() {
        assertThat(at(BOOK, "")).isEqualTo(yaml("""
                entity: book
                component: refdata
                plural: books
                key: [id]
                tenant: true
                history: true
                columns: {id: {type: uuid}, name: {type: text}, note: {type: text, nullable: true}}
                unique: [[name]]
                store:
                  table: public.ores_refdata_books_tbl
                  open_end: public.ores_utility_infinity_timestamp_fn()
                  triggers: true
                  audit:
                    modified_by: {sql: current_user}
                    performed_by: {sql: current_user}
                    change_reason_code: system.external_data_import
                    change_commentary: Published from a staged dataset
                artefact:
                  key: [id]
                  columns:
                    id: {type: uuid}
                    version: {type: integer, default: 0}
                    name: {type: text}
                    note: {type: text, nullable: true}
                """));
        assertThat(keys(BOOK, "artefact.columns")).containsExactly("id", "version", "name", "note");
    }

    @Test
    void readsTheOlderKeySyntaxAlike() {
        String older = entity(
                "book",
                "books",
                heading("* Primary key", "column: id", "type: uuid"),
                "* Natural keys\n",
                column("name", "text"),
                "* Columns\n",
                column("note", "text", "nullable: true"));
        assertThat(at(older, "")).isEqualTo(at(BOOK, ""));
    }

    @Test
    void stagesAJunctionsVersionLast() {
        String junction = heading("", "ores.sql.schema.junction_artefact_create.enabled: t") + """
                #+type: ores.codegen.junction
                #+name_singular: book_tag
                #+name: book_tags
                #+component: refdata
                """
                + heading("* Right", "column: tag", "type: text") + heading("* Left", "column: book_id", "type: uuid")
                + "* Columns\n" + column("weight", "integer");
        assertThat(keys(junction, "artefact.columns")).containsExactly("book_id", "tag", "weight", "version");
        assertThat(at(junction, "key")).isEqualTo(yaml("[book_id, tag]"));
        assertThat(at(junction, "tenant")).isEqualTo("false");
    }

    @Test
    void passesOverWhatMeansNothingHere() {
        String noisy = CURRENCY.replace("* Columns", """
                #+BEGIN_SRC cpp
                * Columns
                ** hidden
                #+END_SRC
                * C++
                #+entity_plural: late
                :PROPERTIES:
                :unclosed: drawer
                | ragged | table
                |---
                | a | b | c |
                #+begin_src cpp
                *** Columns
                *   COLUMNS   :sql:""").replace(":type:", "  :TYPE:  ")
                + "#+begin_src\n#+end_src\n* Notes\n*bold*\n";
        assertThat(at(noisy, "")).isEqualTo(at(CURRENCY, ""));
        assertThat(at(CURRENCY.replace(' ', '\u00A0'), "")).isEqualTo(at(CURRENCY, ""));
        assertThat(read(CURRENCY.replace("codegen.entity", "codegen.field_group")))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            false             | default     | false
            Active            | default     | Active
            'd''or (x)'       | default     | d'or (x)
            "Active"          | default     | Active
            ''                | default     | ``
            '{}'::jsonb       | default_sql | '{}'::jsonb
            now()             | default_sql | now()
            current_timestamp | default_sql | current_timestamp
            """)
    void tellsALiteralDefaultFromSql(String written, String key, String value) {
        assertThat(at(CURRENCY + column("x", "text", "default: " + written, "default_value: cpp"), "columns.x"))
                .isEqualTo(Map.of("type", "text", key, value));
    }

    @Test
    void takesDescriptionsFromTheBriefAndTheFirstParagraph() {
        String described =
                CURRENCY.replace("* Columns", "#+brief: Money.\n* Columns") + "\nIts usual\nname.\n\nMore.\n";
        assertThat(at(described, "description")).isEqualTo("Money.");
        assertThat(at(described, "columns.name.description")).isEqualTo("Its usual name.");
    }

    @Test
    void addsImpliedColumnsUnlessDeclared() {
        String implied = CURRENCY.replace("* Columns", "#+coding_scheme: required\n#+image_id: true\n* Columns");
        assertThat(keys(implied, "artefact.columns"))
                .containsExactly("code", "version", "name", "coding_scheme_code", "image_id");
        assertThat(at(implied, "columns.coding_scheme_code")).isEqualTo(yaml("{type: text}"));
        assertThat(at(implied, "columns.image_id")).isEqualTo(yaml("{type: uuid, nullable: true}"));
        assertThat(at(implied + column("image_id", "text"), "columns.image_id")).isEqualTo(yaml("{type: text}"));
    }

    @Test
    void readsTheShapeOfTheStore() {
        Function<String, String> with =
                flag -> CURRENCY + "* SQL\n" + heading("** Flags", "tablename: legacy.money", flag);
        assertThat(at(with.apply("current_state: true"), "store"))
                .isEqualTo(yaml("{table: legacy.money, audit: false}"));
        assertThat(at(with.apply("current_state: true"), "history")).isEqualTo("false");
        assertThat(at(with.apply("no_audit_columns: true"), "store.version")).isEqualTo("false");
        assertThat(at(with.apply("system_scope: true"), "publish.system_only")).isEqualTo("true");
    }

    @Test
    void keepsBarsInChecksAndLeavesChecksOnBookkeepingToTheStore() {
        assertThat(at(CURRENCY + """
                * SQL
                ** Checks
                | Expression |
                |------------|
                | code || name <> '' |
                | code \\vert{}\\vert{} 'x' <> name |
                | "valid_from" < "valid_to" |
                """, "checks")).isEqualTo(List.of("code || name <> ''", "code || 'x' <> name"));
    }

    @Test
    void refersToAnEntityWhereTheTableHasAModel() {
        others.add(new Source("currency.org", passive("currency", "currencies", codeAndName())));
        String book = BOOK + column("currency", "text") + column("party_id", "uuid") + "* Foreign keys\n"
                + heading(
                        "** currency",
                        "table: ores_refdata_currencies_tbl",
                        "target_column: code",
                        "use_system_tenant: true")
                + heading("** party_id", "table: parties_tbl")
                + heading("** name", "table: names_tbl", "skip_check: true");
        assertThat(at(book, "columns.currency.references"))
                .isEqualTo(yaml("{entity: refdata.currency.code, shared: true}"));
        assertThat(at(book, "columns.party_id.references"))
                .isEqualTo(
                        yaml(
                                "{table: public.parties_tbl, to: id, shared: false, open_end: public.ores_utility_infinity_timestamp_fn()}"));
        assertThat(keys(book, "columns.name")).doesNotContain("references");
    }

    @Test
    void takesDefaultsAndOutputsFromProfiles() {
        others.add(
                new Source(
                        "a/variability_own_rows.org",
                        "* Assignments\n| Feature | Value |\n|-+-|\n| [[id:1][has_tenant_id]] | true |\n| =current_state= | true |"));
        others.add(new Source("variability_staging.org", """
                * Physical space
                | Address | Enabled |
                | ores.sql.schema.domain_entity_create | false |
                | =ores.sql.schema.domain_entity_artefact_create= | true |
                """));
        String model =
                passive("lei", "leis", codeAndName()).replace("#+has_tenant_id: true", "#+profile: own-rows, staging");
        assertThat(at(model, "tenant")).isEqualTo("true");
        assertThat(at(model, "history")).isEqualTo("false");
        assertThat(at(model, "artefact.terminal")).isEqualTo("true");
        assertThat(at(model + heading("* Flags", "has_tenant_id: false"), "tenant"))
                .isEqualTo("false");
        assertThat(
                        read(
                                model
                                        + "* Physical space\n| Address | Enabled |\n| ores.sql.schema.domain_entity_artefact_create | false |"))
                .isEmpty();
    }

    @Test
    void readsADeclaredStagingShape() {
        String book = BOOK + heading("* Artefact columns", "key: name") + "| expression |\n| rank > 0 |\n"
                + column("rank", "integer", "default: 1") + column("name", "text", "nullable: true")
                + "* Artefact indexes\n"
                + heading("** identity", "columns: tenant_id, dataset_id, \"name\"", "unique: true");
        assertThat(at(book, "artefact")).isEqualTo(yaml("""
                columns: {rank: {type: integer, default: 1}, name: {type: text, nullable: true}}
                key: [name]
                checks: [rank > 0]
                indexes: [{columns: [tenant_id, dataset_id, name], unique: true}]
                """));
    }

    @Test
    void makesAUuidKeyThatNothingSuppliesASurrogate() {
        String book = BOOK + "* Artefact columns\n" + column("name", "text");
        assertThat(at(book, "key")).isEqualTo(List.of("name"));
        assertThat(at(book, "columns.id")).isEqualTo(yaml("{type: uuid, generated: true}"));
        extend("{entity: book, extends: org, publish: {values: {id: {sql: md5(staged.name)::uuid}}}}");
        assertThat(at(book, "key")).isEqualTo(List.of("id"));
        assertThat(at(book, "columns.id")).isEqualTo(yaml("{type: uuid}"));
    }

    @Test
    void laysAnExtensionOverItsModel() {
        extend(
                "{entity: book, extends: org, unique: [[note]], store: {open_end: x}, artefact: {lenient: true}, rules: {a: b}}");
        assertThat(at(BOOK, "unique")).isEqualTo(yaml("[[name], [note]]"));
        assertThat(at(BOOK, "store.open_end")).isEqualTo("x");
        assertThat(at(BOOK, "store.triggers")).isEqualTo("true");
        assertThat(keys(BOOK, "artefact")).containsExactly("columns", "key", "lenient");
        assertThat(keys(BOOK, "")).contains("rules").doesNotContain("extends");
    }

    @Test
    void letsAnExtensionOptInAndReshape() {
        extend("{entity: currency, extends: org, artefact: true}");
        assertThat(at(passive("currency", "currencies", codeAndName()), "")).isEqualTo(at(CURRENCY, ""));
        extensions.clear();
        extend("{entity: currency, extends: org, artefact: {columns: {iso: text}}}");
        assertThat(at(CURRENCY, "artefact")).isEqualTo(yaml("{columns: {iso: text}}"));
    }

    @Test
    void needsTheComponentToExtendOneOfTwoNamesakes() {
        others.add(new Source("other.org", CURRENCY.replace("refdata", "assets")));
        extend("{entity: currency, extends: org, component: refdata, description: Ours}");
        assertThat(at(CURRENCY, "description")).isEqualTo("Ours");
        extend("{entity: currency, extends: org}");
        extend("\n{entity: curency, extends: org}");
        extend("\n\n{entity: refdata.currency, extends: org}");
        assertThat(errors(CURRENCY))
                .containsExactly(
                        "x.yaml:1:10: several org models are named 'currency'",
                        "x.yaml:2:10: unknown org model 'curency'",
                        "x.yaml:3:10: the org model is extended twice, first at x.yaml:1:1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            * Artefact columns                                  ; 20:3: '* Artefact columns' declares no column
            * Artefact columns/| a |/** x/:PROPERTIES:/:type: x ; 21:3: a table under '* Artefact columns' has no 'expression' header
            ** rate                                             ; 20:4: 'rate' has no ':type:'
            ** name/:PROPERTIES:/:type: text                    ; 20:4: duplicate column 'name', first given at model.org:16:4
            :PROPERTIES:/:nullable: ture                        ; 21:12: expected true or false, not 'ture'
            * Flags/:PROPERTIES:/:profile: lookup               ; 22:11: unknown profile 'lookup'
            * Foreign keys/** nane/:PROPERTIES:/:table: t       ; 21:4: unknown column 'nane'
            """)
    void reportsAFaultAtItsPlaceButOnlyWarnsWithoutTheOptIn(String lines, String error) {
        String model = CURRENCY + lines.replace('/', '\n');
        if (!lines.startsWith("* Artefact")) {
            assertThat(read(model.replace("enabled: true", "enabled: false"))).isEmpty();
            assertThat(diagnostics.errors()).isEmpty();
            assertThat(diagnostics.warnings()).singleElement().asString().contains("is left out");
        }
        assertThat(errors(model)).containsExactly("model.org:" + error);
    }

    @ParameterizedTest
    @ValueSource(strings = {"#+begin_src\n", "*", " ", " :", ":a", "|", "| a |\n", "** a\n", "[[", "text\n"})
    void staysLinearOnOddText(String piece) {
        String text = piece.repeat(200_000);
        assertTimeout(
                Duration.ofSeconds(20),
                () -> assertThat(at(CURRENCY + "* C++ " + text + "x\n" + text, "entity"))
                        .isEqualTo("currency"));
    }

    private void extend(String yaml) {
        extensions.add((Node.Mapping)
                YamlReader.read(new Source("x.yaml", yaml), diagnostics).get(0));
    }

    private List<Node> read(String org) {
        return OrgModels.read(
                        Stream.concat(Stream.of(new Source("model.org", org)), others.stream())
                                .toList(),
                        extensions,
                        new Node.Mapping(List.of(), new Source("stagecraft.yaml", "").at(1, 1, 0)),
                        (document, faults) -> {},
                        diagnostics)
                .entities();
    }

    private List<String> errors(String org) {
        read(org);
        return diagnostics.errors().stream()
                .map(error -> error.position() + ": " + error.message())
                .toList();
    }

    /** The value at a dotted path of the model's document, as plain maps, lists and text. */
    private Object at(String org, String path) {
        List<Node> documents = read(org);
        diagnostics.refuseOnErrors();
        Node node = documents.get(0);
        for (String key : path.isEmpty() ? List.<String>of() : List.of(path.split("\\."))) {
            node = ((Node.Mapping) node).get(key).orElseThrow();
        }
        return plain(node);
    }

    private List<String> keys(String org, String path) {
        return ((Map<?, ?>) at(org, path))
                .keySet().stream().map(String::valueOf).toList();
    }

    private Object yaml(String text) {
        return plain(
                YamlReader.read(new Source("expected.yaml", text), diagnostics).get(0));
    }

    private static Object plain(Node node) {
        if (node instanceof Node.Mapping map) {
            Map<String, Object> entries = new LinkedHashMap<>();
            map.entries().forEach(entry -> entries.put(entry.name(), plain(entry.value())));
            return entries;
        }
        return node instanceof Node.Sequence list
                ? list.items().stream().map(OrgModelsTest::plain).toList()
                : ((Node.Scalar) node).text();
    }
}
