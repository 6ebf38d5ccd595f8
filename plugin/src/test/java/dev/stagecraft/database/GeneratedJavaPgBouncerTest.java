package dev.stagecraft.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.javagen.CompiledJava;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Generated Java works through PgBouncer in transaction mode, on a connection with the driver's default settings. */
@Tag("sql")
class GeneratedJavaPgBouncerTest {
    @Test
    void callsWorkPastTheDriversPrepareThreshold(@TempDir Path models, @TempDir Path classes, @TempDir Path directory)
            throws Exception {
        Project project = Project.of(models, """
                {entity: item, component: shop, key: code, columns: {code: integer}, artefact: true}
                ---
                {dataset: items, entity: item}
                """).file("stagecraft.yaml", "java_package: data");
        try (TestDatabase database = project.database();
                PgBouncer pooler = new PgBouncer(database.address(), directory);
                CompiledJava java = new CompiledJava(project, classes);
                Connection connection = DriverManager.getConnection(
                        pooler.getAddress().url(),
                        pooler.getAddress().user(),
                        pooler.getAddress().password())) {
            java.with("Uploads", """
                    import data.*;
                    import data.shop.*;
                    import java.util.*;

                    public class Uploads {
                        public static void publishUploads(java.sql.Connection connection) throws Exception {
                            ItemStaging items = new ItemStaging(connection);
                            for (int code = 0; code < 7; code++) {
                                UUID tenant = new UUID(0, code);
                                UUID load = items.stage(items.dataset("items"), tenant, List.of(new ItemRow(code)));
                                items.publish(items.validate(load, tenant).load(), tenant, PublishMode.UPSERT);
                                items.discardLoad(load);
                            }
                        }
                    }
                    """)
                    .getMethod("publishUploads", Connection.class)
                    .invoke(null, connection);

            assertThat(database.value("select count(distinct tenant_id), sum(code) from shop_items_vw"))
                    .isEqualTo("7|21");
        }
    }
}
