package dev.stagecraft.resolve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.generate.Pipeline;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.EntityId;
import dev.stagecraft.syntax.org.Org;
import dev.stagecraft.testing.Project;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is typed in a hurry is read as it was meant, or refused at its place. In the tables, ¶ is a line break. */
class HurriedModelsTest {
    private static final String ITEM = "entity: item\ncomponent: shop\nkey: code\ncolumns:\n  code: text\n";
    private static final String DATASET = ITEM + "artefact: true\n---\ndataset: a\nentity: item\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            ^  a: {type: text, nullable}^                | 6:19: 'nullable' has no value            | 'key: value'
            ^  a: {type: text, nullable:true}^           | 6:19: 'nullable:true' has no value       | a space
            ^  a: {type: integer, default: 1,000}^       | 6:33: '000' has no value                 | comma in quotes
            ^  a:¶    type: text¶    unique:^            | 8:12: expected a value                   | remove the key
            artefact:                                    | 6:10: expected a value                   | remove the key
            ^  a: string^                                | 6:6: PostgreSQL has no type 'string'     | 'text'
            ^  a: DATETIME^                              | 6:6: PostgreSQL has no type 'datetime'   | 'timestamptz'
            ^  a: int(11)^                               | 6:6: PostgreSQL has no type integer(11)  | parentheses
            ^  a: text(20)[]^                            | 6:6: PostgreSQL has no type text(20)     | parentheses
            ^  a: varchar(0)^                            | 6:6: PostgreSQL has no type varchar(0)   | parentheses
            ^  a: varchar(10,2)^                         | 6:6: PostgreSQL has no type varchar(10,2) | parentheses
            checks: cod <> ''                            | 6:9: unknown column 'cod'                | 'code'?
            checks: code <> "a"                          | 6:17: unknown column 'a'                 | single quotes
            checks: code == 'a'                          | 6:14: SQL has no operator '=='           | write '='
            artefact: {checks: length(cod) > 1}          | 6:27: unknown column 'cod'               | 'code'?
            ^  a:text¶artefact: true^                    | 6:3: not valid YAML                      | a space
            description: "\\d"                           | 6:16: not valid YAML                     | single quotes
            entity: pen                                  | 6:1: duplicate key 'entity'              | ---
            artefact: true¶publish: {values: {code: staged.code}} | 7:26: expected {sql: ...}       | {sql: staged.code}
            artefact: true¶publish: {values: {code: {lookup: item.code, match: {code: staged.code}, on_missing: }}} | 7:85: expected a value | remove the key
            store: {table: t, open_end: }                | 6:28: expected a value                   | remove the key
            ---¶enumeration: e¶values:¶  A¶  B           | 9:3: these lines are read as one value   | '- '
            ---¶enumeration: e¶values: [A¶  B, C]        | 8:10: these lines are read as one value  | comma
            artefact: true¶publish: {values: {code: {sql: 'EUR'}}} | 7:32: this is neither a column nor text in SQL | "'EUR'"
            artefact: true¶publish: {values: {code: {sql: '010'}}} | 7:32: this is neither a column nor text in SQL | "'010'"
            ^  a: {type: text, default_sql: '2025-01-31'}^ | 6:32: this is neither a column nor text in SQL  | "'2025-01-31'"
            ^  a: {type: 'text[]', default: '[]'}^       | 6:32: '[]' is no text[]                  | '{a,b}'
            ---¶bundle: b¶dataset: []                    | 8:1: unknown key 'dataset'               | 'datasets'?
            """)
    void aSlipIsNamedAtItsPlace(String more, String message, String hint) {
        assertThat(Project.of(folder, ITEM + more.replace('¶', '\n') + "\n").errors())
                .contains("model.yaml:" + message, hint);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "  a: public.string\n  b: numeric(5,-2)\n  c: timestamp(0)\n  d: vector(3)\n  e: bit(3)",
                "checks: [tenant_id is not null, valid_from < valid_to and version > 0]",
                "checks: extract(year from date '2025-01-01') > 0 and current_date > '2000-01-01'",
                "checks: int4range(1, 2) -|- int4range(2, 3) and code collate ucs_basic > 'a'",
                "artefact: {checks: dataset_id is not null and dq_row_id > 0}",
                "  a: {type: date, default_sql: CURRENT_DATE}\n  b: {type: 'text[]', default: '{}'}",
                "artefact: true\npublish: {values: {code: {sql: 'code'}}}",
                "description:\nrules:\nindexes:"
            })
    void whatIsRightPasses(String more) {
        Project.of(folder, ITEM + more);
        assertThat(Pipeline.model(folder).entities()).hasSize(1);
    }

    @Test
    void everyFlagTakesTheSameWords() {
        Project.of(folder, ITEM + "  a: {type: text, nullable: Y}\n  b: {type: text, nullable: 0}")
                .file(
                        "desk.org",
                        Org.entity("desk", "desks", Org.codeAndName(), Org.column("a", "text", "nullable: on")));
        assertThat(Pipeline.model(folder).entities().values())
                .flatMap(entity -> entity.columns().stream()
                        .filter(Column::nullable)
                        .map(Column::name)
                        .toList())
                .containsExactly("a", "a");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DD/MM/yyyy",
                "dd/mm/yyyy",
                "dd/MM/YYYY",
                "%d/%m/%Y",
                "dd/MM/yyyy HH:MM",
                "d/M/y hh:mm",
                "MM/yyyy"
            })
    void aDateFormatThatWouldMisreadIsRefused(String pattern) {
        assertThat(Project.of(folder, DATASET + "date_format: '" + pattern + "'")
                        .errors())
                .contains("model.yaml:10:14: '" + pattern + "' is no date format", "dd/MM/yyyy HH:mm");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "yyyy-DDD",
                "d LLL uu",
                "M/d/yy h:mm a",
                "yyyyMMddHHmm",
                "yyyy-MM-dd'T'HH:mmXXX",
                "'Day' d, MMMM y"
            })
    void anyOtherDateFormatIsTaken(String pattern) {
        Project.of(folder, DATASET + "date_format: \"" + pattern + "\"");
        assertThat(Pipeline.model(folder).datasets().get(0).format().dateFormat())
                .isEqualTo(pattern);
    }

    @Test
    void whatABrokenFileDeclaresIsNotCalledUnknown() {
        Project project = Project.of(folder, ITEM + "\tname: text")
                .file("stagecraft.yaml", "grants: {shop: service}")
                .file("a.yaml", "dataset: a\nentity: item\ndepends_on: b\nas_of: today");
        assertThat(project.errors()).contains("2 errors", "model.yaml:6:1: not valid YAML", "'today' is no date");
    }

    @Test
    void aSuiteGetsTheHintOfItsSlip() {
        Project project =
                Project.of(folder, ITEM + "artefact: true\nsuites: s.json").file("s.json", "```json\n[]\n```");
        assertThat(project.errors()).contains("1 error", "s.json:1:1: not valid JSON", "remove the ``` lines");
    }

    @Test
    void anOrgCheckIsLeftToTheStoreOnlyIfItReadsItsColumns() {
        String checks = "* SQL\n** Checks\n| expression |\n| name <> 'version' |\n| VALID_FROM < VALID_TO |\n";
        new Project(folder).file("desk.org", Org.entity("desk", "desks", Org.codeAndName(), checks));
        assertThat(Pipeline.model(folder)
                        .entity(new EntityId("refdata", "desk"))
                        .checks())
                .containsExactly("name <> 'version'");
    }
}
