package dev.stagecraft.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.generate.Pipeline;
import dev.stagecraft.plan.rules.TenantFilterValidator;
import dev.stagecraft.report.rules.SuiteExport;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TenantFilterTest {
    private static final String MODEL = """
            {entity: desk, component: t, key: code, columns: {code: text}, artefact: true}
            ---
            {entity: unit, component: t, key: code, tenant: false, columns: {code: text}, artefact: true}
            ---
            {entity: zone, component: t, key: code, columns: {code: text}, artefact: true, publish: {system_only: true}}
            ---
            entity: item
            component: t
            key: code
            columns: {code: text, client: {type: text, nullable: true}}
            artefact: true
            """;
    private static final String EXISTING_ENTITY =
            "{entity: client, component: t, key: code, columns: {code: text}, store: {table: crm.client}}";

    @TempDir
    Path directory;

    private List<String> findErrors(String itemKeys) {
        Project.of(directory, MODEL + itemKeys).file("client.yaml", EXISTING_ENTITY);
        Diagnostics diagnostics = new Diagnostics();
        TenantFilterValidator.validate(Pipeline.model(directory), diagnostics);
        return diagnostics.errors().stream().map(error -> error.message()).toList();
    }

    private static String buildQueryRule(String sql, String otherKeys) {
        return "rules: {r: {type: query, description: d, sql: '%s', %s}}".formatted(sql.replace("'", "''"), otherKeys);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            public.t_desks_tbl | select d.* from {batch} b join t_desks_tbl d using (code)
            public.t_desks_vw | SELECT 1 FROM {batch} b, PUBLIC."t_desks_vw" d
            public.t_desks_tbl | select 1 from {batch} b join (t_desks_tbl d cross join t_units_tbl) on true
            public.t_desks_vw | select 1 from {batch} b join t_desks_vw d on d.tenant_id = b.tenant_id
            public.t_desks_vw | select 1 from {batch} b join t_desks_vw d on d.tenant_id <> {tenant}
            public.t_desks_vw | select 1 from {batch} b join t_desks_vw d on b.tenant_id = {tenant}
            public.t_desks_vw | select 1 from {batch} b join t_desks_vw d on d.tenant_id::text = '{tenant}'
            public.t_desks_vw | select 1 from {batch} b, t_items_vw i, t_desks_vw d where i.tenant_id = {tenant}
            public.t_desks_vw | select 1 from t_desks_vw where exists (select 1 from {batch} where tenant_id = {tenant})
            public.t_desks_vw | select 1 from t_desks_vw d union select 1 from {batch}, t_items_vw d where d.tenant_id = {tenant}
            public.t_desks_vw | select 1 from {batch} b, unnest(array[1]) with ordinality u, t_desks_vw d
            public.t_desks_ledger_tbl | select 1 from {batch}, t_desks_ledger_tbl
            crm.client | select 1 from {batch} where code in (select code from client)
            crm.client | with client as (select * from client) select 1 from {batch}, client
            public.dq_items_artefact_tbl | select 1 from {batch} b join dq_items_artefact_tbl a on a.dataset_id <> b.dataset_id
            public.dq_desks_artefact_vw | select 1 from {batch}, dq_desks_artefact_vw a where a.tenant_id = {tenant}
            public.dq_loads_tbl | select source from {batch}, dq_loads_tbl
            """)
    void rejectsUnfilteredQueryUnlessAllTenantsIsSet(String table, String sql) {
        assertThat(findErrors(buildQueryRule(sql, "")))
                .containsExactly("rule 'r' reads every tenant's rows of " + table);
        assertThat(findErrors(buildQueryRule(sql, "all_tenants: true"))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select 1 from {batch} b join t_desks_vw as d on d.code = b.code and {tenant} = d.tenant_id",
                "select 1 from {batch}, t_desks_vw where t_desks_vw.tenant_id in ({tenant}, 'ffffffff-ffff-ffff-ffff-ffffffffffff')",
                "select 1 from {batch} where code in (select code from t_desks_vw where (tenant_id = {tenant}))",
                "select 1 from {batch} where exists (select 1 from t_desks_vw d join client using (code, tenant_id) where d.tenant_id = {tenant})",
                "select 1 from {batch}, t_desks_vw d, t_items_vw i where d.tenant_id = {tenant} and i.tenant_id = d.tenant_id",
                "with client as (select * from crm.client where tenant_id = {tenant}) select 1 from {batch}, client",
                "select 1 from {batch}, t_units_vw, t_zones_vw, dq_units_artefact_tbl, other.client",
                "select 1 from {batch}, dq_desks_artefact_tbl a where a.dataset_id = dq_dataset_id_fn('desks')",
                "select code, client, trim(both 'x' from client), code is distinct from client from {batch} order by code, client",
                "select 'from t_desks_tbl' from {batch} b join t_units_vw u on coalesce(u.code, client) = (client)"
            })
    void acceptsFilteredQueriesAndTablesWithoutTenants(String sql) {
        assertThat(findErrors(buildQueryRule(sql, ""))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rules: {r: {type: check, sql: code in (select code from t_desks_vw)}}",
                "rules: {r: {type: check, sql: exists (table t_desks_vw)}}",
                "rules: {r: {type: check, sql: exists (select from only t_desks_vw)}}",
                "rules: {r: {template: listed, column: code}}\n---\n"
                        + "{template: listed, rule: {type: check, sql: '{column} in (select code from t_desks_vw)'}}",
                "publish: {values: {client: {sql: (select min(code) from t_desks_vw)}}}",
                "publish: {values: {client: {lookup: desk.code, match: {code: (select min(code) from t_desks_vw)}}}}",
                "publish: {where: staged.code in (select code from t_desks_vw)}",
                "publish: {also: [{entity: desk, each: {code: array(select code from t_desks_vw)}}]}"
            })
    void rejectsUnfilteredSqlInChecksAndMappings(String itemKeys) {
        assertThat(findErrors(itemKeys))
                .singleElement()
                .asString()
                .endsWith("reads every tenant's rows of public.t_desks_vw");
    }

    @Test
    void rejectsSubqueryInWhen() {
        assertThat(Project.of(
                                directory,
                                MODEL + "rules: {r: {type: not_null, column: code, when: code in (table t_desks_vw)}}")
                        .errors())
                .startsWith("1 error");
    }

    @Test
    void suiteNeedsAllTenantsInMetaAndExportWritesIt() {
        Project.of(directory, MODEL + buildQueryRule("select 1 from {batch}, t_desks_vw", "all_tenants: true"));
        String suite = SuiteExport.of(Pipeline.model(directory).staged().stream()
                        .filter(entity -> !entity.rules().isEmpty())
                        .findFirst()
                        .orElseThrow())
                .json();

        new Project(directory).file("s.json", suite);
        assertThat(findErrors("suites: [s.json]")).isEmpty();
        new Project(directory).file("s.json", suite.replace("\"all_tenants\": true", "\"all_tenants\": false"));
        assertThat(findErrors("suites: [s.json]")).hasSize(1);
    }

    @Test
    @Tag("sql")
    void buildFailsUntilRuleReadsOnlyTargetTenant() {
        String sql = "select d.code from {batch} b join t_desks_vw d using (code)";
        assertThat(Project.of(directory, MODEL + buildQueryRule(sql, "")).errors())
                .contains("model.yaml:12:9: rule 'r' reads", "tenant_id = {tenant}", "all_tenants: true");

        try (TestDatabase database = Project.of(
                        directory, MODEL + buildQueryRule(sql + " where d.tenant_id = {tenant}", ""))
                .database()) {
            database.execute("insert into t_desks_tbl (tenant_id, code) values ('%s', 'own'), ('%s', 'secret')"
                    .formatted(Project.TENANT, Project.OTHER_TENANT));
            Staging items = Staging.of(database, "items", "items").rows("code", "'own'", "'secret'");

            assertThat(Results.of(items).results("observed"))
                    .singleElement()
                    .asString()
                    .contains("own")
                    .doesNotContain("secret");
        }
    }
}
