package dev.stagecraft.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which rows other than its own a publish may read and close. */
@Tag("sql")
class ReachTest {
    @TempDir
    Path folder;

    @Test
    void aRowWithNoTenantTakesNothingFromTheTargetTenant() {
        try (TestDatabase database = Project.of(folder, """
                entity: desk
                component: bank
                key: code
                columns: {code: text, owner: text}
                ---
                entity: notice
                component: bank
                tenant: false
                key: desk
                columns:
                  desk: {type: text, references: {entity: desk, shared: true}}
                  owner: text
                artefact:
                  columns: {desk: text}
                publish:
                  values:
                    owner: {lookup: desk.owner, match: {code: staged.desk}, shared: true}
                """).database()) {
            database.execute("""
                    insert into bank_desks_tbl (tenant_id, code, owner)
                    values ('%1$s', 'fx', 'public'), ('%2$s', 'fx', 'private'), ('%2$s', 'own', 'private')""".formatted(Project.SYSTEM, Project.TENANT));
            Staging notices = Staging.of(database, "notices", "notices").rows("desk", "'fx'", "'own'");

            assertThat(notices.publish(Project.TENANT, "upsert", "{\"on_invalid\": \"skip\"}"))
                    .isEqualTo("inserted 1, rejected 1");
            assertThat(database.rows("select desk, owner from bank_notices_vw")).containsExactly("fx|public");
        }
    }

    @Test
    void theRulesOfAnEntityWithNoTenantSeeTheSystemTenantWhateverTheArgument() {
        try (TestDatabase database = TestDatabase.fresh()) {
            database.execute(
                    "create table desks (tenant_id uuid, code text); insert into desks values ('%s', 'fx'), ('%s', 'own')"
                            .formatted(Project.SYSTEM, Project.TENANT));
            Project.of(folder, """
                    entity: notice
                    component: bank
                    tenant: false
                    key: code
                    columns: {code: text}
                    artefact: true
                    rules:
                      known: {type: references, column: code, table: desks}
                      listed: {type: check, sql: "code in (select code from desks where tenant_id = {tenant})"}
                    """).apply(database);
            Staging notices = Staging.of(database, "notices", "notices").rows("code", "'fx'", "'own'");
            for (String tenant : List.of("'" + Project.TENANT + "'", "'" + Project.SYSTEM + "'", "null")) {
                database.rows("select from dq_validate_dataset_fn(%s, %s)".formatted(notices.id(), tenant));
                assertThat(database.rows("select tenant_id, dq_row_id, rule from dq_validation_failures_vw"))
                        .containsExactlyInAnyOrder(Project.SYSTEM + "|2|known", Project.SYSTEM + "|2|listed");
            }
        }
    }

    @Test
    void aChildThatNamesTwoRowsBelongsToTheOneThatFedIt() {
        try (TestDatabase database = Project.of(folder, """
                entity: party
                component: bank
                key: name
                columns: {id: {type: uuid, generated: true}, name: text}
                artefact:
                  columns: {name: text, guarantor: {type: text, nullable: true}}
                rules:
                  allowed: {type: check, expression: "name <> 'barred'", tier: 2}
                publish:
                  also:
                    - entity: guarantee
                      where: staged.guarantor is not null
                      values:
                        guarantor_id: {lookup: party.id, match: {name: staged.guarantor}}
                        party_id: {lookup: party.id, match: {name: staged.name}}
                ---
                entity: guarantee
                component: bank
                key: [guarantor_id, party_id]
                columns: {guarantor_id: uuid, party_id: uuid}
                """).database()) {
            String guarantees = """
                    select g.name, p.name from bank_guarantees_vw x
                    join bank_parties_vw g on g.id = x.guarantor_id join bank_parties_vw p on p.id = x.party_id""";
            Staging banks = Staging.of(database, "banks", "parties").rows("name", "'A'", "'B'");
            Staging clients = Staging.of(database, "clients", "parties").rows("name, guarantor", "'x', 'A'");
            banks.publish("upsert");
            clients.publish("upsert");

            assertThat(banks.publish("upsert")).isEqualTo("skipped 2");
            assertThat(database.rows(guarantees)).containsExactly("A|x");

            clients.rows("name, guarantor", "'x', 'B'").publish("upsert");
            assertThat(database.rows(guarantees)).containsExactly("B|x");

            clients.rows("name, guarantor", "'barred', null", "'y', 'barred'", "'z', 'y'", "'w', null");
            assertThat(clients.publish(Project.TENANT, "upsert", "{\"on_invalid\": \"skip\"}"))
                    .isEqualTo("inserted 1, rejected 3");
        }
    }
}
