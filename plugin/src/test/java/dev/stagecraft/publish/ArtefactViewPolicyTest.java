package dev.stagecraft.publish;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The artefact view under row-level security. */
class ArtefactViewPolicyTest extends StoreFixture {
    private static final String VERDICTS = "select code, dq_is_valid from dq_items_artefact_vw order by 1";

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void serviceSeesTheVerdictsOfTheRowsThatItsPolicyAllows(boolean isAppliedByCall) {
        project.file("stagecraft.yaml", "grants: {t: [" + user + "]}").apply(database);
        items.rows("code, n", "'A', 1", "'B', 2", "'B', 3", "'hidden', 4").failures("{}");
        executeEach("""
                alter view dq_items_artefact_vw set (security_barrier = on);
                alter table dq_items_artefact_tbl enable row level security;
                create policy visible on dq_items_artefact_tbl using (code <> 'hidden')""", "set role " + user);
        assertRefused(VERDICTS, "22P02", "would bypass the row-level security of public.dq_items_artefact_tbl");

        database.execute("set role " + owner);
        if (isAppliedByCall) {
            database.execute("call dq_apply_row_security_pr('dq_items_artefact_vw', 'dq_items_artefact_tbl')");
        } else {
            project.apply(database);
        }
        database.execute("set role " + user);
        assertThat(database.rows(VERDICTS)).containsExactly("A|t", "B|f", "B|f");
        assertThat(database.value("select reloptions from pg_class where relname = 'dq_items_artefact_vw'"))
                .isEqualTo("{security_barrier=on}");
    }
}
