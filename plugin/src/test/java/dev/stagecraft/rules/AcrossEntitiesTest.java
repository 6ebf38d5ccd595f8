package dev.stagecraft.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** References, families and tiers. */
@Tag("sql")
class AcrossEntitiesTest {
    @TempDir
    Path folder;

    @Test
    void referencesSeeTheTargetTenantsLiveRows() {
        Project project = Project.of(folder, """
                {entity: city, component: geo, key: [country, name], columns: {country: text, name: text}, artefact: true}
                ---
                entity: shop
                component: trade
                key: code
                columns: {code: text, land: text, town: {type: text, nullable: true}}
                artefact: true
                rules:
                  city: {type: references, columns: [land, town], entity: city}
                  land: {type: references, column: land, table: lands, to: iso}
                  some: {type: references, column: land, table: lands, to: iso, when: town is null}
                """);
        try (TestDatabase database = TestDatabase.fresh()) {
            database.execute(
                    "create table lands (tenant_id uuid, iso text); insert into lands values ('%s', 'NO'), ('%s', 'SE')"
                            .formatted(Project.TENANT, Project.OTHER_TENANT));
            project.apply(database);
            Staging cities = Staging.of(database, "cities", "cities");
            cities.rows("country, name", "'SE', 'Lund'").publish(Project.OTHER_TENANT, "upsert", "{}");
            cities.rows("country, name", "'NO', 'Oslo'", "'NO', 'Moss'").publish("upsert");
            cities.rows("country, name", "'NO', 'Oslo'").publish("replace_all");

            assertThat(Results.of(Staging.of(database, "shops", "shops")
                                    .rows(
                                            "code, land, town",
                                            "'a', 'NO', 'Oslo'",
                                            "'b', 'NO', 'Moss'",
                                            "'c', 'SE', 'Lund'",
                                            "'d', 'DK', null"))
                            .lines())
                    .containsExactly("city failed 2/3 {2,3}", "land failed 2/4 {3,4}", "some failed 1/1 {4}");
        }
    }

    private static String generation(String name, String rules, String dependsOn) {
        return """
                entity: %s
                plural: %1$s
                component: tree
                key: id
                columns: {id: integer, up: {type: integer, nullable: true}, ok: boolean}
                artefact: true
                rules: {sound: {type: check, expression: ok}, %s}
                ---
                {dataset: %1$s, entity: %1$s, depends_on: [%s]}
                ---
                """.formatted(name, rules, dependsOn);
    }

    private static String down(String child) {
        return "down: {type: children_valid, entity: " + child + ", match: {up: id}}";
    }

    private static String up(String parent) {
        return "up: {type: parent_valid, entity: " + parent + ", match: {id: up}}";
    }

    @Test
    void oneBadLeafTakesItsWholeFamilyOfAnyDepth() {
        Project project = Project.of(
                folder,
                generation("a", down("b"), "")
                        + generation("b", down("c") + ", " + up("a"), "a")
                        + generation("c", down("d") + ", " + up("b"), "b")
                        + generation("d", up("c"), "c"));
        try (TestDatabase database = project.database()) {
            Staging roots = new Staging(database, "a", "a").rows("id, ok", "1, true", "2, true");
            for (String name : List.of("b", "c", "d")) {
                new Staging(database, name, name)
                        .rows(
                                "id, up, ok",
                                "1, 1, " + !name.equals("d"),
                                "2, 2, true",
                                "3, " + (name.equals("b") ? 1 : 3) + ", true");
            }
            Staging.of(database, "unrelated", "b").rows("id, up, ok", "9, 2, false");

            assertThat(Results.of(roots).lines()).containsExactly("sound passed 0/2", "down failed 1/2 {1}");
            assertThat(Results.of(new Staging(database, "d", "d")).lines())
                    .containsExactly("sound failed 1/3 {1}", "up failed 2/3 {1,3}");
        }
    }

    @Test
    void aRuleSeesOnlyCriticalFailuresOfEarlierTiers() {
        String children = """
                late: {type: between, column: id, max: 2, tier: 5}, mild: {type: between, column: id, max: 1, severity: warning}""";
        String parents = down("b") + ", last: {type: children_valid, entity: b, match: {up: id}, tier: 6},"
                + " any: {type: has_children, entity: b, match: {up: id}}";
        try (TestDatabase database = Project.of(folder, generation("a", parents, "") + generation("b", children, "a"))
                .database()) {
            new Staging(database, "b", "b").rows("id, up, ok", "1, 1, false", "2, 2, true", "3, 3, true");
            assertThat(Results.of(new Staging(database, "a", "a")
                                    .rows("id, ok", "1, true", "2, true", "3, true", "4, true"))
                            .lines())
                    .containsExactly(
                            "sound passed 0/4", "down failed 1/4 {1}", "last failed 2/4 {1,3}", "any failed 1/4 {4}");
        }
    }
}
