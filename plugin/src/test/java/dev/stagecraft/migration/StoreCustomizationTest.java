package dev.stagecraft.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a user added to a store survives a migration. */
@Tag("sql")
class StoreCustomizationTest {
    private static final String MODEL =
            "{entity: item, plural: %s, component: t, key: code, columns: {code: text, n: integer%s}}";

    @TempDir
    Path directory;

    @Test
    void viewOptionsSurviveANewColumnAndARename() {
        try (Evolving evolving = new Evolving(directory)) {
            evolving.migrate(MODEL.formatted("items", ""));
            evolving.database().execute("alter view t_items_vw set (security_invoker = on, security_barrier = on)");
            evolving.migrate(MODEL.formatted("items", ", note: {type: text, nullable: true}"));
            evolving.migrate(MODEL.formatted("things", ", note: {type: text, nullable: true}"));
            assertThat(evolving.database()
                            .rows("select unnest(reloptions) from pg_class where relname = 't_things_vw'"))
                    .containsExactlyInAnyOrder("security_invoker=on", "security_barrier=on");
        }
    }

    @Test
    void backfillFiresNoTriggerAndKeepsEachTriggerState() {
        try (Evolving evolving = new Evolving(directory)) {
            evolving.migrate(MODEL.formatted("items", ""));
            TestDatabase database = evolving.database();
            database.execute("""
                    insert into t_items_vw (tenant_id, code, n) values ('%s', 'A', 0);
                    update t_items_vw set n = 1;
                    create function touch() returns trigger language plpgsql as $$ begin new.n := 9; return new; end $$;
                    create trigger touch_always before update on t_items_tbl for each row execute function touch();
                    create trigger touch_never before update on t_items_tbl for each row execute function touch();
                    alter table t_items_tbl enable always trigger touch_always, disable trigger touch_never""".formatted(Project.TENANT));
            evolving.migrate(MODEL.formatted("items", ", id: {type: uuid, generated: true}"));
            assertThat(database.rows("select n from t_items_tbl order by version"))
                    .containsExactly("0", "1");
            assertThat(database.rows("select tgname, tgenabled from pg_trigger where tgenabled <> 'O' order by 1"))
                    .containsExactly("touch_always|A", "touch_never|D");
        }
    }
}
