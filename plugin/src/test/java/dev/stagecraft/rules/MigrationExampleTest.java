package dev.stagecraft.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which rows of the migration example in {@code models/} go through, and why the others stay behind. */
@Tag("sql")
class MigrationExampleTest {
    @Test
    void familiesGoThroughWholeOrNotAtAll(@TempDir Path folder) throws IOException {
        FileUtils.copyDirectory(Path.of("../models/src/main/models/migration").toFile(), folder.toFile());
        try (TestDatabase database = new Project(folder).database()) {
            database.execute("select dq_validate_bundle_fn('legacy', '%s')".formatted(Project.TENANT));
            List<String> verdicts = verdicts(database);
            assertThat(verdicts)
                    .containsExactly(
                            "A11|t|{}",
                            "A12|t|{}",
                            "A21|t|{}",
                            "A31|f|{customer_valid,model.references.customer}",
                            "A51|f|{customer_valid,model.references.customer}",
                            "A61|f|{customer_valid,model.references.customer}",
                            "A62|f|{customer_valid,model.references.customer,within_limit}",
                            "A71|f|{customer_valid,model.references.customer}",
                            "A81|f|{customer_valid,model.references.customer}",
                            "A91|f|{known_kind,model.references.customer}",
                            "C1|t|{}",
                            "C2|t|{email_present}",
                            "C3|f|{accounts_valid,addresses_valid,email_shape}",
                            "C4|f|{has_account}",
                            "C5|f|{has_address}",
                            "C6|f|{accounts_valid}",
                            "C7|f|{addresses_valid}",
                            "C8|f|{accounts_valid,addresses_valid,model.required.name}");

            assertThat(database.rows("select * from dq_publish_bundle_fn('legacy', '%s')".formatted(Project.TENANT)))
                    .containsExactlyInAnyOrder(
                            "legacy.customers|inserted|2",
                            "legacy.customers|rejected|6",
                            "legacy.accounts|inserted|3",
                            "legacy.accounts|rejected|7",
                            "legacy.addresses|inserted|3",
                            "legacy.addresses|rejected|5");
            assertThat(database.rows("""
                    select number from migration_customers_vw union all select number from migration_accounts_vw
                    union all select street from migration_addresses_vw"""))
                    .containsExactlyInAnyOrder(
                            "C1", "C2", "A11", "A12", "A21", "1 Sample Street", "1 Sample Square", "2 Sample Street");
        }
    }

    private static List<String> verdicts(TestDatabase database) {
        return database.rows("""
                select number, dq_is_valid, array(select unnest(dq_broken_rules) collate "C" order by 1)
                from (select number, dq_is_valid, dq_broken_rules from dq_customers_artefact_vw
                      union all select number, dq_is_valid, dq_broken_rules from dq_accounts_artefact_vw) rows
                order by 1""");
    }
}
