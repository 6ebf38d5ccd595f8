package dev.stagecraft.existing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A publish keeps a declared reference true where an existing table has no foreign key for it. */
@Tag("sql")
class ReferencedParentTest {
    private static final String BUNDLE = "select dq_publish_bundle_fn('base', '" + Project.TENANT + "', 'replace_all')";

    @ParameterizedTest
    @CsvSource({
        "'store: {table: branches}', 'store: {table: rooms}'",
        "'store: {table: branches}', ''",
        "'history: true, store: {table: branches}', 'history: true, store: {table: rooms}'",
        "'', 'store: {table: rooms}'"
    })
    void aParentGoesOnlyWithItsChildren(String parent, String child, @TempDir Path folder) {
        try (TestDatabase database = TestDatabase.fresh()) {
            database.execute("""
                    create table branches (tenant_id uuid, code text, label text, version integer, valid_from timestamptz, valid_to timestamptz);
                    create table rooms (tenant_id uuid, code text, branch text, version integer, valid_from timestamptz, valid_to timestamptz)""");
            Project.of(folder, """
                    {entity: branch, component: c, key: code, columns: {code: text, label: {type: text, unique: true}}, artefact: true, %s}
                    ---
                    {entity: room, component: c, key: code, columns: {code: text, branch: {type: text, references: branch.label}}, artefact: true, %s}
                    ---
                    {dataset: branches, entity: branch}
                    ---
                    {dataset: rooms, entity: room, depends_on: branches}
                    ---
                    {bundle: base, datasets: [branches, rooms]}
                    """.formatted(parent, child))
                    .file("stagecraft.yaml", "defaults: {history: false}")
                    .apply(database);
            Staging branches =
                    new Staging(database, "branches", "branches").rows("code, label", "'a', 'A'", "'b', 'B'");
            Staging rooms = new Staging(database, "rooms", "rooms").rows("code, branch", "'a1', 'A'", "'b1', 'B'");
            database.execute(BUNDLE);
            branches.publish(Project.OTHER_TENANT, "upsert", "{}");

            assertThatThrownBy(() ->
                            branches.rows("code, label", "'a', 'A'", "'b', 'N'").publish("upsert"))
                    .hasMessageContainingAll("cannot be closed", "\"b1\"");
            assertThatThrownBy(() -> branches.rows("code, label", "'a', 'A'").publish("replace_all"))
                    .hasMessageContainingAll("cannot be closed", "\"b1\"");
            assertThat(branches.publish(Project.OTHER_TENANT, "replace_all", "{}"))
                    .isEqualTo("deleted 1, skipped 1");

            rooms.rows("code, branch", "'a1', 'A'");
            database.execute(BUNDLE);
            assertThat(branches.publish("replace_all")).isEqualTo("skipped 1");
        }
    }
}
