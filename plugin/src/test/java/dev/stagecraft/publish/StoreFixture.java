package dev.stagecraft.publish;

import static dev.stagecraft.testing.Project.TENANT;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** A database with the store {@code t_items_tbl}. The session's role owns it, and is no superuser. */
@Tag("sql")
abstract class StoreFixture {
    static final String MODEL = """
            entity: item
            component: t
            key: code
            columns: {code: text, n: integer, note: {type: text, nullable: true}}
            artefact: true
            """;
    static final String INSERT = "insert into t_items_vw (tenant_id, code, n) values ('" + TENANT + "', 'A', 0)";
    static final String UPDATE = "update t_items_vw set n = n + 1";
    static final String DELETE = "delete from t_items_vw";

    /** Roles belong to the server, so each test has its own. */
    private final String roleSuffix = UUID.randomUUID().toString().substring(0, 8);

    final String owner = "owner_" + roleSuffix;
    final String user = "user_" + roleSuffix;

    TestDatabase database;
    Project project;
    Staging items;

    @BeforeEach
    void createStore(@TempDir Path directory) {
        database = TestDatabase.fresh();
        database.execute("create role %s; create role %s; grant create on schema public to %1$s; set role %1$s"
                .formatted(owner, user));
        project = Project.of(directory, MODEL);
        project.apply(database);
        items = Staging.of(database, "items", "items");
    }

    @AfterEach
    void closeDatabase() {
        database.close();
    }

    /** Runs each statement in a transaction of its own. */
    void executeEach(String... statements) {
        List.of(statements).forEach(database::execute);
    }

    /** Each version as {@code version|n|note|is live}. */
    List<String> getHistory() {
        return database.rows("select version, n, note, valid_to = 'infinity' from t_items_tbl order by code, version");
    }

    void assertRefused(String statement, String sqlState, String... messageParts) {
        assertThatThrownBy(() -> database.execute(statement))
                .hasMessageContainingAll(messageParts)
                .hasFieldOrPropertyWithValue("sqlState", sqlState);
    }
}
