package dev.stagecraft.database.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.database.Session;
import dev.stagecraft.database.staging.Load;
import dev.stagecraft.database.staging.LoadRequest;
import dev.stagecraft.database.staging.Profile;
import dev.stagecraft.model.Model;
import dev.stagecraft.report.Report;
import dev.stagecraft.report.Summary;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Shop;
import dev.stagecraft.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tenants' loads, load ids and files, as the goals use them, for a role with the component's grant alone. */
@Tag("sql")
class LoadGoalsTest {
    private static final UUID TENANT_A = UUID.fromString(Project.TENANT);
    private static final UUID TENANT_B = UUID.fromString(Project.OTHER_TENANT);
    private static final String HEADER = "sku,name,price\n";
    private static final String LIVE_ROWS = "select left(tenant_id::text, 1), sku from shop_products_vw order by 1, 2";
    private static final String STAGING_STATE =
            "select l::text from dq_loads_tbl l union all select a::text from dq_products_artefact_tbl a order by 1";

    @TempDir
    Path directory;

    private Model model;
    private TestDatabase database;
    private Session session;

    @BeforeEach
    void createDatabase() throws SQLException {
        Project project =
                Shop.in(directory.resolve("models")).file("stagecraft.yaml", "grants: {shop: [load_service]}");
        model = project.generate().model();
        database = project.database();
        session = Session.open(database.address());
        session.execute("set role load_service");
    }

    @AfterEach
    void dropDatabase() throws SQLException {
        session.close();
        database.close();
    }

    private LoadRequest writeFile(@Nullable UUID tenant, String name, String rows) throws IOException {
        return new LoadRequest("products", tenant, Files.writeString(directory.resolve(name), HEADER + rows), null);
    }

    private UUID loadFile(@Nullable UUID tenant, String name, String rows) throws SQLException, IOException {
        return Load.prepare(session, model, writeFile(tenant, name, rows))
                .run(_ -> {})
                .loadId();
    }

    private Gate openGate(String code, UUID tenant, @Nullable UUID loadId) throws SQLException {
        return new Gate(session, model, new Request(code.equals("all"), code, tenant, "upsert", "", loadId));
    }

    private Outcome callOnFile(LoadRequest file, Gate.Call call) throws SQLException {
        return new FileGate(session, model, new Request(false, "products", TENANT_A, "upsert", ""), file)
                .run(call, _ -> {}, this::writeReport);
    }

    private void writeReport(Outcome outcome) {
        try {
            Report.write(session, model, outcome, directory.resolve("report"));
        } catch (SQLException | IOException e) {
            throw new AssertionError(e);
        }
    }

    private String readReport(String name) throws IOException {
        return Files.readString(directory.resolve("report").resolve(name));
    }

    private static String formatSummary(Outcome outcome) {
        return String.join("\n", new Summary(outcome).lines());
    }

    @Test
    void publishesEachTenantsOwnLoadAndNamesIt() throws SQLException, IOException {
        UUID loadA = loadFile(TENANT_A, "a.csv", "A1,Apple,1\n");
        UUID loadB = loadFile(TENANT_B, "b.csv", "B1,Bean,1\n");

        assertThat(formatSummary(openGate("all", TENANT_A, null).publish(false)))
                .contains("products: the tenant's load (load " + loadA + " from a.csv)", "offers: the shared rows")
                .doesNotContain(loadB.toString(), "b.csv");
        assertThat(formatSummary(openGate("products", model.settings().systemTenant(), null)
                        .publish(false)))
                .containsPattern("products: the shared rows \\(load \\S{36} from products.csv\\)");
        assertThat(database.rows(LIVE_ROWS)).containsExactly("1|A1", "f|A", "f|B");
        assertThat(database.value("select sha256, absent_columns from dq_loads_tbl where load_id = '" + loadA + "'"))
                .isEqualTo(DigestUtils.sha256Hex(HEADER + "A1,Apple,1\n") + "|{added,specs,season}");
    }

    @Test
    void reportsAndProfilesOnlyTheTenantsRows() throws SQLException, IOException {
        UUID loadA = loadFile(TENANT_A, "a.csv", "A1,Apple,500\n");
        Outcome outcome = openGate("products", TENANT_A, null).validate(null);
        UUID loadB = loadFile(TENANT_B, "b.csv", "B1,Bean,600\nB2,Beet,700\nB3,Bay,1\n");
        openGate("products", TENANT_B, null).validate(null);
        writeReport(outcome);

        assertThat(readReport("failures.csv")).contains("a.csv", "Apple").doesNotContain("Bean");
        assertThat(readReport("index.html")).contains(loadA.toString()).doesNotContain(loadB.toString(), "Bean");
        assertThat(List.of(TENANT_A, TENANT_B, model.settings().systemTenant()))
                .extracting(
                        tenant -> Profile.of(session, model, "products", tenant).rows())
                .containsExactly(1L, 3L, 2L);

        loadFile(TENANT_A, "later.csv", "A9,Avocado,900\n");
        writeReport(outcome);
        assertThat(readReport("index.html")).contains("\"superseded\":[\"products\"]");
    }

    @Test
    void publishesALoadIdOnlyWhileItIsCurrentForItsDatasetAndTenant() throws SQLException, IOException {
        UUID replaced = loadFile(null, "old.csv", "O1,Olive,1\n");
        UUID shared = loadFile(null, "new.csv", "N1,Nut,1\n");
        UUID loadA = loadFile(TENANT_A, "a.csv", "A1,Apple,1\n");

        assertThatThrownBy(() -> openGate("products", TENANT_A, replaced).publish(false))
                .hasMessageContainingAll(replaced.toString(), "replaced");
        assertThatThrownBy(() -> openGate("offers", TENANT_A, loadA).validate(null))
                .hasMessageContaining("no current load of offers");
        assertThatThrownBy(() -> openGate("products", TENANT_B, loadA).publish(false))
                .hasMessageContaining("another tenant");
        openGate("products", TENANT_A, shared).publish(false);
        assertThat(database.rows(LIVE_ROWS)).containsExactly("1|N1");
    }

    @Test
    void keepsAFilesRowsOnlyIfTheyArePublished() throws SQLException, IOException {
        loadFile(TENANT_A, "earlier.csv", "E1,Endive,1\n");
        List<String> stateBefore = database.rows(STAGING_STATE);
        LoadRequest invalid = writeFile(TENANT_A, "invalid.csv", "V1,Valid,1\nX1,Costly,500\n");
        LoadRequest valid = writeFile(TENANT_A, "valid.csv", "V1,Valid,1\n");

        for (Gate.Call call : List.<Gate.Call>of(
                gate -> gate.validate(null), gate -> gate.publish(true), gate -> gate.publish(false))) {
            Outcome outcome = callOnFile(invalid, call);
            assertThat(outcome.blocking()).isEqualTo(1);
            assertThat(formatSummary(outcome)).contains("from invalid.csv", "rolled back");
            assertThat(readReport("failures.csv")).contains("\"invalid.csv\",\"3\"", "Costly");
        }
        assertThat(callOnFile(valid, gate -> gate.publish(true)).changes())
                .extracting(Outcome.Change::key)
                .containsExactly("V1");
        assertThatThrownBy(() -> callOnFile(writeFile(TENANT_A, "bad.csv", "BAD,Bad,1\n"), gate -> gate.publish(false)))
                .hasMessageContaining("bad.csv:2");
        assertThatThrownBy(() -> callOnFile(writeFile(null, "shared.csv", "S1,Sage,1\n"), gate -> gate.publish(false)))
                .hasMessageContaining("-Dstagecraft.tenant");
        assertThat(database.rows(STAGING_STATE)).isEqualTo(stateBefore);
        assertThat(database.rows(LIVE_ROWS)).isEmpty();

        assertThat(formatSummary(callOnFile(valid, gate -> gate.publish(false))))
                .doesNotContain("rolled back");
        assertThat(database.rows(LIVE_ROWS)).containsExactly("1|V1");
        assertThat(database.rows("select source from dq_loads_tbl where tenant_id is not null"))
                .containsExactly("valid.csv");
    }

    @Test
    void publishesAFileAsTheSharedRowsOfAnEntityThatHasNoTenant() throws SQLException, IOException {
        Project project = new Project(directory.resolve("models")).file("unit.yaml", """
                {entity: unit, component: shop, key: code, columns: {code: text}, tenant: false, artefact: true}
                ---
                {dataset: units, entity: unit}
                """);
        model = project.generate().model();
        project.apply(database);
        Path file = Files.writeString(directory.resolve("units.csv"), "code\nkg\n");
        Request request = new Request(false, "units", TENANT_A, "upsert", "");

        assertThatThrownBy(() -> new FileGate(session, model, request, new LoadRequest("units", TENANT_A, file, null))
                        .run(gate -> gate.publish(false), _ -> {}, _ -> {}))
                .hasMessageContaining("has no tenant");
        assertThat(formatSummary(new FileGate(session, model, request, new LoadRequest("units", null, file, null))
                        .run(gate -> gate.publish(false), _ -> {}, _ -> {})))
                .contains("units: the shared rows", "from units.csv");
        assertThat(database.rows("select code from shop_units_vw")).containsExactly("kg");
    }

    @Test
    void validatesWithTheVerdictOfThePublish() throws SQLException, IOException {
        database.execute("""
                create function refuse() returns trigger language plpgsql as $$ begin raise 'the shop is closed'; end $$;
                create constraint trigger closed after insert on shop_products_tbl initially deferred
                    for each row execute function refuse()""");
        Outcome validation = openGate("products", TENANT_A, null).validate(null);
        writeReport(validation);

        assertThat(validation.blocking()).isEqualTo(1);
        assertThat(validation.getPredictedRefusals()).containsExactly("the shop is closed");
        assertThat(readReport("junit.xml")).contains("model.publishable", "the shop is closed", "failures=\"1\"");
        assertThat(callOnFile(writeFile(TENANT_A, "a.csv", "A1,Apple,1\n"), gate -> gate.publish(false))
                        .refusal())
                .contains("the shop is closed");
    }
}
