package dev.stagecraft.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.stagecraft.output.Resource;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.TestDatabase;
import dev.stagecraft.testing.TestServer;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("sql")
class SetupScriptTest {
    /**
     * The fixture is the output of {@code pg_dump --no-owner --no-privileges --schema=public}, version 18.6, for a
     * database with {@code standard_conforming_strings = off}, a {@code begin atomic} function and three rows.
     */
    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void runsTheOutputOfPgDump18(String lineEnd, @TempDir Path directory) throws SQLException {
        assumeTrue(TestServer.getOddStringSyntax().equals("off"), "the server cannot read this dump's string literals");
        String dump = Resource.text("database/pg_dump_18.sql").replaceAll("\\R", lineEnd);
        Schema schema = new Schema(
                Project.of(directory, "").generate().model(),
                List.of(new Script("setup.sql", dump)),
                List.of(new Script("create.sql", "insert into paths default values")),
                List.of());
        try (TestDatabase database = TestDatabase.fresh();
                Session session = Session.open(database.address())) {
            schema.build(session);

            assertThat(database.rows("select id, name from paths order by 1"))
                    .containsExactly("1|a;b", "2|back\\slash", "3|", "4|C:\\new");
            assertThat(session.execute("select count_paths(); show standard_conforming_strings"))
                    .containsExactly("4", "on");
        }
    }
}
