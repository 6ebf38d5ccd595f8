package dev.stagecraft.resolve;

import static dev.stagecraft.syntax.org.Org.codeAndName;
import static dev.stagecraft.syntax.org.Org.column;
import static dev.stagecraft.syntax.org.Org.entity;
import static dev.stagecraft.syntax.org.Org.heading;
import static dev.stagecraft.syntax.org.Org.passive;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.resolve.field.Vocabulary;
import dev.stagecraft.testing.Project;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Damages sound models at random. Each must then be planned or be refused with a diagnostic. */
class ModelFuzzTest {
    private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 200);
    private static final Pattern TOKEN = Pattern.compile("[\\w.]+|\\{[^{}\\n]*}|\\[[^\\[\\]\\n]*]|\\S");
    private static final List<String> ODD = List.of(
            "",
            "null",
            "[]",
            "{}",
            "[[]]",
            "[~]",
            "{a: {}}",
            "''",
            "' '",
            "true",
            "false",
            "0",
            "-1",
            "1e999",
            "99999999999999999999",
            "a.b.c",
            ".",
            "*a",
            "&a",
            "|",
            "||",
            "\"",
            "'",
            "(",
            "$$",
            "${x}",
            "{batch}",
            "%s",
            "\\",
            "\0",
            "\t",
            "\n",
            "\r",
            "\u2028",
            "é",
            "\uD83D\uDE00",
            "x".repeat(300),
            "../..",
            "json",
            "text[]",
            "\n* ",
            "\n#+begin_src\n",
            ":END:");

    private static final Map<String, String> YAML = Map.of(
            "stagecraft.yaml", """
                    product: acme
                    schema: data
                    grants: {refdata: [service]}
                    defaults: {tenant: true, history: true}
                    audit: {modified_by: {sql: current_user}}
                    """,
            "models.yaml", """
                    entity: book
                    component: refdata
                    key: [party_id, name]
                    columns:
                      id: {type: uuid, generated: true}
                      party_id: uuid
                      name: {type: varchar(20), description: Its name}
                      parent_id: {type: uuid, nullable: true, references: book.id}
                      rank: {type: integer, default: 1, unique: true}
                    checks: [rank > 0]
                    indexes: [[rank, name]]
                    artefact:
                      columns: {name: text, parent: {type: text, nullable: true}, tags: text, rank: integer}
                      key: name
                      lenient: true
                      indexes: [{columns: [parent], unique: false}]
                    examples: [{name: a, tags: b, rank: 1}]
                    publish:
                      params: {party_id: uuid}
                      scope: [party_id]
                      where: staged.rank > 0
                      ignore_changes: [rank]
                      values:
                        party_id: {sql: params.party_id}
                        parent_id: {lookup: book.id, match: {party_id: params.party_id, name: staged.parent}, on_missing: null}
                      also:
                        - entity: book_tag
                          each: {tag: "string_to_array(staged.tags, ',')"}
                          rows: [{weight: 1}]
                          values:
                            book_id: {lookup: book.id, match: {party_id: params.party_id, name: staged.name}}
                    rules:
                      known: {type: in_set, column: name, enumeration: names, severity: warning}
                      margin: {type: check, expression: rank / 2 > 1, when: name <> 'x', thresholds: {uncertain: 1%, failed: 5%}}
                      range: {type: between, column: rank, min: 0, max: 9}
                      positive: {template: positive, columns: [rank]}
                      linked: {type: references, columns: [name], entity: book, to: [name]}
                      family: {type: has_children, entity: book_tag, match: {tag: name}}
                    ---
                    entity: book_tag
                    component: refdata
                    key: [book_id, tag]
                    columns: {book_id: uuid, tag: {type: text, references: {table: tags, to: code}}, weight: integer}
                    store: {table: legacy.tags, triggers: true, open_end: 9999-12-31}
                    artefact: true
                    ---
                    enumeration: names
                    values: [a, b]
                    ---
                    template: positive
                    rule: {type: check, expression: "{column} > 0"}
                    ---
                    dataset: books
                    entity: book
                    as_of: 2026-01-01
                    encoding: UTF-8
                    date_format: dd/MM/yyyy
                    depends_on: [tags]
                    ---
                    dataset: tags
                    entity: book_tag
                    ---
                    bundle: base
                    datasets: [{dataset: books, optional: true}]
                    """);

    private static final Map<String, String> ORG = Map.of(
            "book.org",
            entity(
                    "book",
                    "books",
                    heading("* Flags", "profile: own-rows", "schema: public"),
                    "* Columns\n",
                    column("id", "uuid", "primary_key: true"),
                    column("name", "text", "natural_key: true"),
                    column("currency", "text", "nullable: true", "default: 'EUR'"),
                    heading("* Artefact columns", "key: name"),
                    "| expression |\n|---|\n| name <> '' |\n",
                    column("name", "text"),
                    "* Artefact indexes\n",
                    heading("** one", "columns: tenant_id, name", "unique: true"),
                    "* SQL\n",
                    heading("** Flags", "tablename: books"),
                    "** Checks\n| expression |\n| name <> 'x' |\n",
                    "* Foreign keys\n",
                    heading("** currency", "table: ores_refdata_currencies_tbl", "target_column: code")),
            "currency.org",
            passive("currency", "currencies", "#+coding_scheme: nullable\n#+image_id: true\n", codeAndName()),
            "pair.org",
            "#+type: ores.codegen.junction\n#+name: pairs\n#+name_singular: pair\n#+component: refdata\n"
                    + heading("* Left", "column: a", "type: text") + heading("* Right", "column: b", "type: text"),
            "variability_own_rows.org",
            """
            * Assignments
            | Feature | Value |
            | [[id:1][current_state]] | false |
            * Physical space
            | Address | Enabled |
            | ores.sql | true |
            """,
            "more.yaml",
            """
                    entity: book
                    extends: org
                    key: [name]
                    artefact: {lenient: true, checks: [name <> 'y']}
                    publish: {values: {currency: {lookup: currency.code, match: {name: staged.name}}}}
                    ---
                    {entity: pair, extends: org, component: refdata, artefact: true, store: {audit: false}}
                    """);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void neverCrashes(boolean org) {
        Map<String, String> files = new TreeMap<>(org ? ORG : YAML);
        Project project = new Project(folder);
        files.forEach(project::file);
        assertThat(project.generate().warnings()).isEmpty();

        Random random = new Random(Long.getLong("fuzz.seed", 1));
        List<String> names = List.copyOf(files.keySet());
        Map<String, String> crashes = new TreeMap<>();
        int accepted = 0;
        for (int round = 0; round < ROUNDS; round++) {
            String name = Stream.generate(() -> pick(names, random))
                    .limit(2)
                    .max(Comparator.comparingInt(file -> files.get(file).length()))
                    .orElseThrow();
            String text = files.get(name);
            for (int damages = 1 + random.nextInt(2); damages > 0; damages--) {
                text = damaged(text, random);
            }
            try {
                project.file(name, text).generate();
                accepted++;
            } catch (Refusal refusal) {
                // A fault that a template reports is a crash that the binder let through.
                if (!refusal.getMessage().matches("(?s)\\d+ errors?:\\n\\w+\\.(org|yaml):\\d+:\\d+: .*hint: .*")) {
                    crashes.putIfAbsent(refusal.getMessage(), changes(files.get(name), text));
                }
            } catch (RuntimeException | StackOverflowError e) {
                crashes.putIfAbsent(
                        e + " at "
                                + Stream.of(e.getStackTrace())
                                        .filter(frame -> frame.getClassName().startsWith("dev."))
                                        .limit(2)
                                        .toList(),
                        changes(files.get(name), text));
            }
            project.file(name, files.get(name));
        }
        assertThat(crashes.entrySet().stream()
                        .map(crash -> crash.getKey() + "\n" + crash.getValue())
                        .collect(joining("\n\n")))
                .isEmpty();
        assertThat(accepted).isBetween(ROUNDS / 50, ROUNDS - ROUNDS / 10);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMistypedKeyIsOneError(boolean org) {
        Map<String, String> files = org ? ORG : YAML;
        Project project = new Project(folder);
        files.forEach(project::file);
        Set<String> keys = new HashSet<>(List.of(
                "extends",
                "rules",
                "enumeration",
                "template",
                "rule",
                "expression",
                "column",
                "severity",
                "when",
                "thresholds",
                "uncertain",
                "min"));
        Stream.of(Vocabulary.values()).forEach(vocabulary -> keys.addAll(vocabulary.keys()));
        List<String> reports = new ArrayList<>();
        files.forEach((name, text) -> {
            Pattern.compile("(\\w)(\\w)(\\w*)(?=: )")
                    .matcher(name.endsWith(".yaml") ? text : "")
                    .results()
                    .filter(key -> keys.contains(key.group()))
                    .forEach(key -> {
                        String swapped = key.group(2) + key.group(1) + key.group(3);
                        reports.add(
                                project.file(name, text.substring(0, key.start()) + swapped + text.substring(key.end()))
                                        .errors());
                    });
            project.file(name, text);
        });
        assertThat(reports)
                .isNotEmpty()
                .allMatch(report -> report.matches("(?s)1 error:\\n\\S+ unknown key .*did you mean.*"));
    }

    /** Drops or repeats a line, or swaps a word or a bracketed value for another or for something odd. */
    private static String damaged(String text, Random random) {
        List<MatchResult> tokens = TOKEN.matcher(text).results().toList();
        if (random.nextInt(4) == 0) {
            List<String> lines = new ArrayList<>(text.lines().toList());
            String line = lines.remove(random.nextInt(lines.size()));
            lines.addAll(random.nextInt(lines.size() + 1), Collections.nCopies(random.nextInt(3), line));
            return String.join("\n", lines);
        }
        MatchResult outer = pick(tokens, random);
        MatchResult inner = pick(
                Pattern.compile("[\\w.]+|.", Pattern.DOTALL)
                        .matcher(text)
                        .region(outer.start(), outer.end())
                        .results()
                        .toList(),
                random);
        MatchResult token = random.nextBoolean() ? outer : inner;
        return text.substring(0, token.start())
                + (random.nextBoolean()
                        ? pick(ODD, random)
                        : pick(tokens, random).group())
                + text.substring(token.end());
    }

    private static String changes(String sound, String damaged) {
        return Stream.concat(
                        sound.lines()
                                .filter(line -> damaged.lines().noneMatch(line::equals))
                                .map(line -> "- " + line),
                        damaged.lines()
                                .filter(line -> sound.lines().noneMatch(line::equals))
                                .map(line -> "+ " + line))
                .collect(joining("\n"));
    }

    private static <T> T pick(List<T> items, Random random) {
        return items.get(random.nextInt(items.size()));
    }
}
