package dev.stagecraft.rules;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.model.Entity;
import dev.stagecraft.plan.rules.AuthorRules;
import dev.stagecraft.plan.rules.RulePlan;
import dev.stagecraft.plan.rules.RuleSql;
import dev.stagecraft.resolve.Resolver;
import dev.stagecraft.resolve.field.Vocabulary;
import dev.stagecraft.resolve.rules.RuleType;
import dev.stagecraft.resolve.suite.ExpectationType;
import dev.stagecraft.testing.Project;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuleErrorsTest {
    private static final String MODEL = """
            entity: parent
            component: shop
            key: [a, b]
            columns: {a: text, b: integer}
            ---
            template: broken
            rule: {type: check, expression: "{column} > floor"}
            ---
            enumeration: colours
            values: [red]
            ---
            entity: thing
            component: shop
            key: name
            columns: {name: text, n: integer, day: date, flag: boolean, id: uuid, doc: json}
            artefact: true
            rules:
            """;

    @TempDir
    Path folder;

    private String errors(String rules) {
        return Project.of(folder, MODEL + rules.indent(2)).errors();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', commentCharacter = '\0', quoteCharacter = '`', textBlock = """
            not_null                                                    # a rule is a map with a 'type'
            {type: not_nul, column: n}                                  # did you mean 'not_null'?
            {type: not_null, column: n, sevrity: info}                  # did you mean 'severity'?
            {type: not_null, column: n, severity: fatal}                # unknown severity 'fatal'
            {type: not_null, column: nam}                               # did you mean 'name'?
            {type: not_null}                                            # missing key 'column'
            {type: not_null, column: n, tier: -1}                       # '-1' is no tier
            {type: not_null, column: n, when: n}                        # not boolean
            {type: not_null, column: n, thresholds: {uncertain: 2}}     # 'uncertain' (2) is above 'failed' (0)
            {type: not_null, column: n, thresholds: {uncertain: 5%, failed: 1%}} # is above 'failed'
            {type: not_null, column: n, thresholds: {failed: 0.05}}     # '0.05' is no threshold
            {type: not_null, column: n, thresholds: 101%}               # is no threshold
            {type: unique, columns: []}                                 # one or more different columns
            {type: unique, columns: [n, n]}                             # one or more different columns
            {type: unique, column: n, columns: [name]}                  # both 'column' and 'columns'
            {type: in_set, column: n}                                   # either 'values' or 'enumeration'
            {type: in_set, column: n, values: []}                       # the list is empty
            {type: in_set, column: n, values: [1, 2, null]}             # cannot hold a null
            {type: in_set, column: n, values: [1.5]}                    # '1.5' does not fit n
            {type: in_set, column: n, enumeration: colours}             # 'red' does not fit n
            {type: in_set, column: name, enumeration: colors}           # did you mean 'colours'?
            {type: in_set, column: flag, values: [maybe]}               # does not fit flag
            {type: in_set, column: id, values: [12]}                    # does not fit id
            {type: matches, column: name, pattern: '[a-'}               # '[' is not closed
            {type: matches, column: name, pattern: '\\p{L}'}            # no escape \\p
            {type: matches, column: name, pattern: "\\bx"}              # backspace
            {type: between, column: n}                                  # has no bound
            {type: between, column: n, min: 10, max: 9}                 # no value lies between
            {type: between, column: n, min: 1, max: 1, strict_max: true} # no value lies between
            {type: between, column: n, min: 1, strict_max: true}        # has no 'max'
            {type: between, column: day, min: 2025-02-30}               # does not fit day
            {type: between, column: day, min: 03/04/2025}               # such as 2025-12-31
            {type: between, column: name, min: 1}                       # '10' comes before '9'
            {type: between, column: doc, min: a}                        # have no order
            {type: length, column: name, min: 1, equals: 2}             # cannot stand beside
            {type: length, column: name, max: -1}                       # is no count
            {type: row_count}                                           # has no bound
            {type: check}                                               # either 'expression' or 'sql'
            {type: check, expression: "{column} > 0"}                   # no column stands for {column}
            {type: check, sql: "n > 0) or (true"}                       # closes nothing
            {type: aggregate, column: name, function: mean, min: 1}     # there is no mean of name
            {type: aggregate, column: n, function: mode, min: 1}        # unknown function 'mode'
            {type: query, sql: "select 1 from {batch}"}                 # missing key 'description'
            {type: query, description: d, sql: "select 1 from {batch};"} # would end the statement
            {type: references, columns: [name], entity: parent}         # the lists differ in length
            {type: references, columns: [name], table: t, to: [a, b]}   # the lists differ in length
            {type: references, columns: [name], entity: parent, to: [b]} # cannot be matched
            {type: references, columns: [name]}                         # either 'entity' or 'table'
            {type: has_children, entity: parent, match: {a: name}}      # artefact
            {type: has_children, entity: thing, match: {x: name}}       # unknown column of thing 'x'
            {type: parent_valid, entity: thing, match: {}}              # 'match' is empty
            {template: brokn, column: n}                                # did you mean 'broken'?
            {template: broken, columns: [n, day]}                       # the template is used at model.yaml:18:3
            """)
    void aBadRuleIsOneBuildError(String rule, String message) {
        assertThat(errors("r: " + rule)).startsWith("1 error").contains(message);
    }

    @Test
    void errorsPointIntoTheTextHoweverItIsQuoted() {
        assertThat(errors("""
                a: {type: check, expression: "n > 1 and nme <> '' and dey is null"}
                b: {type: check, expression: 'name <> ''x'' and flg'}
                c:
                  type: query
                  description: d
                  sql: |
                    select n
                    from {batch}
                      for update
                """))
                .startsWith("4 errors")
                .contains("model.yaml:18:43: unknown column 'nme'", "model.yaml:18:57: unknown column 'dey'")
                .contains("model.yaml:19:51: unknown column 'flg'", "model.yaml:26:9: a rule cannot lock rows");
    }

    @Test
    void rulesOfAnEntityThatIsNotStagedAreNotDroppedInSilence() {
        assertThat(Project.of(folder, MODEL.replace("artefact: true", "") + "  r: {type: not_null, column: n}")
                        .errors())
                .contains("artefact");
    }

    @Test
    void namesAreUniqueAndNotThoseOfBuiltInRules() {
        assertThat(Project.of(folder, MODEL + """
                  model.mine: {type: not_null, column: n}
                  p_n: {type: not_null, column: n}
                  p: {template: present, columns: [n]}
                ---
                template: present
                rule: {type: not_null}
                ---
                template: unused
                rule: {type: not_null, colum: n}
                ---
                enumeration: colours
                values: [blue]
                """).errors())
                .startsWith("4 errors")
                .contains("built-in rules", "two rules are named 'p_n'", "unknown key 'colum'", "is already declared");
    }

    @Test
    @Timeout(60)
    void anyRuleOrExpectationGivesAPlanOrADiagnostic() {
        String[] values =
                ("n;name;day;doc;[n, name];[];{};~;'';1;-1;1e999;.inf;5%;true;2025-13-01;'{column}';{column};n > 1;'(';"
                                + "thing;parent;broken;colours;mean;min;[[1]];[~];{n: n};{failed: x};{$PARAMETER: p};'\\';"
                                + "'select * from {batch}';'col(\"n\") > 1';'col(\"n\") >';'col(\"\").notnull() x';'{2}';never;"
                                + "{type: and};{type: or, conditions: [1, {type: nullity}]};{type: comparison, column: n, operator: IN, parameter: 1}")
                        .split(";", -1);
        Random random = new Random(3);
        Function<List<String>, String> some = keys -> keys.stream()
                .filter(key -> !key.equals("type")
                        && random.nextInt(5) < (Vocabulary.COMMON.keys().contains(key) ? 1 : 4))
                .map(key -> key + ": "
                        + values[random.nextInt(random.nextBoolean() && key.startsWith("col") ? 4 : values.length)])
                .collect(joining(", "));
        StringBuilder rules = new StringBuilder();
        StringBuilder suite = new StringBuilder();
        for (int i = 0; i < 5000; i++) {
            RuleType type = List.of(RuleType.values()).get(i % RuleType.values().length);
            ExpectationType expectation = List.of(ExpectationType.values()).get(i % ExpectationType.values().length);
            rules.append("  r%s: {type: %s, %s}\n".formatted(i, type, some.apply(type.keys())));
            rules.append("  t%s: {template: broken, %s}\n".formatted(i, some.apply(List.of("columns", "when"))));
            suite.append("- {type: %s, kwargs: {%s}}\n".formatted(expectation, some.apply(expectation.keys())));
        }
        Project.of(folder, MODEL + rules + "suites: [s.txt]\n").file("s.txt", suite.toString());
        Diagnostics diagnostics = new Diagnostics();

        Entity entity = Resolver.resolve(folder, diagnostics).staged().get(0);

        assertThat(AuthorRules.of(entity, rule -> new RuleSql(RulePlan.Kind.ROWS, null, "")))
                .hasSizeGreaterThan(1000);
        assertThat(diagnostics.errors())
                .hasSizeGreaterThan(1000)
                .noneMatch(error -> error.message().contains("YAML"));
    }
}
