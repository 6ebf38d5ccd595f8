package dev.stagecraft.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A tenant's first load has no rows to delete, so it needs no lock on the artefact table. */
@Tag("sql")
class FirstLoadLockTest {
    @Test
    void aFirstLoadBeginsWhileTheArtefactTableIsLocked(@TempDir Path models) throws SQLException {
        try (TestDatabase database = Project.of(models, TenantUpload.MODEL).database();
                Connection deployment = database.connect()) {
            TenantUpload.execute(deployment, "begin; lock table dq_items_artefact_tbl in share mode");
            database.execute("set statement_timeout = '30s'");

            String load = database.value("select dq_begin_load_fn('items', '%s')".formatted(Project.TENANT));

            assertThat(database.value("select tenant_id from dq_loads_tbl where load_id = '%s'".formatted(load)))
                    .isEqualTo(Project.TENANT);
        }
    }
}
