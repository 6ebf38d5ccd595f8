package dev.stagecraft.publish;

import static dev.stagecraft.testing.Project.OTHER_TENANT;
import static dev.stagecraft.testing.Project.TENANT;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The live view under row-level security. */
class StoreViewTest extends StoreFixture {
    private static final String ADD_POLICY = "alter table t_items_tbl enable row level security; "
            + "create policy tenant on t_items_tbl using (tenant_id = '" + TENANT + "')";

    @BeforeEach
    void grantView() {
        executeEach(
                INSERT,
                INSERT.replace(TENANT, OTHER_TENANT),
                "grant select, insert, update, delete on t_items_vw to " + user);
    }

    @Test
    void grantOnViewAloneSufficesWithoutRowSecurity() {
        project.apply(database);
        executeEach("set role " + user, UPDATE, DELETE, INSERT);
        assertThat(database.rows("select version from t_items_vw")).containsExactly("3");
        assertRefused("table t_items_tbl", "42501", "permission denied");
    }

    @Test
    void viewRefusesEveryStatementThatWouldBypassALaterPolicy() {
        executeEach(ADD_POLICY, "create view report as table t_items_vw", "grant select on report to " + user);
        assertThat(database.value("select count(*) from t_items_vw")).isEqualTo("2");

        database.execute("set role " + user);
        String[] message = {"t_items_vw would bypass the row-level security", "dq_apply_row_security_pr"};
        for (String statement : new String[] {"table t_items_vw", "table report", UPDATE, DELETE}) {
            assertRefused(statement, "22P02", message);
        }
        assertRefused(
                INSERT.replace(TENANT, OTHER_TENANT)
                        + " on conflict (tenant_id, code) where valid_to = 'infinity' do update set n = 1 returning *",
                "42501",
                message);
    }

    @Test
    void tableStaysWritableUnderALaterPolicy() {
        executeEach(ADD_POLICY, "grant insert on t_items_tbl to " + user, "set role " + user);
        executeEach(INSERT.replace("_vw", "_tbl").replace("'A'", "'B'"), "set role " + owner);
        assertThat(getHistory()).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"create.sql", "procedure", "alter view"})
    void policiesApplyThroughTheView(String method) {
        database.execute(ADD_POLICY);
        switch (method) {
            case "create.sql" -> project.apply(database);
            case "procedure" -> database.execute("call dq_apply_row_security_pr('t_items_vw', 't_items_tbl')");
            default ->
                database.execute(
                        "alter view t_items_vw set (security_invoker = on); grant all on t_items_tbl to " + user);
        }
        executeEach("set role " + user, UPDATE, DELETE, INSERT);
        assertThat(database.rows("select tenant_id, version from t_items_vw")).containsExactly(TENANT + "|3");
        assertRefused(INSERT.replace(TENANT, OTHER_TENANT).replace("'A'", "'B'"), "42501", "row-level security policy");

        database.execute("set role " + owner);
        assertThat(database.value("select version from t_items_vw where tenant_id = '" + OTHER_TENANT + "'"))
                .isEqualTo("1");
    }

    @Test
    void privilegesAreCarriedOverOnceAndNoWider() {
        String privileges = "select privilege_type from information_schema.table_privileges "
                + "where table_name = 't_items_tbl' and grantee = '" + user + "'";
        executeEach(ADD_POLICY, "revoke insert, update, delete on t_items_vw from " + user);
        project.apply(database);
        assertThat(database.rows(privileges)).containsExactly("SELECT");

        database.execute("revoke select on t_items_tbl from " + user);
        project.apply(database);
        assertThat(database.rows(privileges)).isEmpty();
    }

    @Test
    void createSqlKeepsViewOptions() {
        database.execute("alter view t_items_vw set (security_invoker, security_barrier = on, check_option = local)");
        project.apply(database);
        assertThat(database.rows("select unnest(reloptions) from pg_class where relname = 't_items_vw'"))
                .containsExactlyInAnyOrder("security_invoker=true", "security_barrier=on", "check_option=local");
    }
}
