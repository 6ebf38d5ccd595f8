package dev.stagecraft.report;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.database.Session;
import dev.stagecraft.database.gate.Gate;
import dev.stagecraft.database.gate.Outcome;
import dev.stagecraft.database.gate.Request;
import dev.stagecraft.database.staging.Load;
import dev.stagecraft.model.Model;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.TestDatabase;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;

/** A bundle of countries, customers and orders with known defects, in a database of its own, and its reports. */
final class Shop implements AutoCloseable {
    static final String MODEL = """
            entity: country
            component: geo
            key: code
            columns: {code: text}
            artefact: true
            ---
            entity: customer
            component: crm
            key: code
            columns:
              code: text
              name: {type: text, nullable: true}
              email: {type: text, nullable: true}
              balance: numeric
              country: {type: text, references: country}
            artefact: true
            rules:
              named: {type: not_null, column: name, note: Ask the account manager.}
              email_shape: {type: matches, column: email, pattern: '^\\S+@\\S+$', severity: warning, thresholds: {failed: 90%}}
              in_credit: {type: between, column: balance, min: 0}
              short_code: {type: length, column: code, max: 5}
              retired: {type: not_null, column: email, enabled: false}
            ---
            entity: order
            component: crm
            key: id
            columns: {id: integer, customer: {type: text, references: customer}}
            artefact: true
            rules:
              enough: {type: row_count, min: 10, severity: info}
            ---
            dataset: countries
            entity: country
            file: countries.csv
            ---
            dataset: customers
            entity: customer
            file: customers.csv
            depends_on: [countries]
            ---
            dataset: orders
            entity: order
            file: orders.csv
            depends_on: [countries, customers]
            ---
            bundle: shop
            datasets: [countries, customers, orders]
            """;

    static final String HEADER = "code,name,email,balance,country\n";

    final TestDatabase database;
    final Session session;
    final Model model;
    final Path report;
    private final Path folder;

    Shop(Path folder) {
        this(folder, MODEL, "");
    }

    Shop(Path folder, String yaml, String settings) {
        this.folder = folder;
        report = folder.resolve("report");
        Project project = Project.of(folder.resolve("models"), yaml)
                .file("stagecraft.yaml", settings)
                .file("countries.csv", "code\nNO\nSE\n")
                .file("customers.csv", HEADER + """
                        A,Åse,a@example.com,10,NO
                        B,,nowhere,-12.50,NO

                        C,Cy,c@example.com,-1,SE
                        D,Di,d@example.com,0,SE
                        """)
                .file("orders.csv", "id,customer\n1,A\n");
        model = project.generate().model();
        database = project.database();
        session = Session.open(database.address());
    }

    /** Loads the customers from another file than their own. */
    void load(String name, String rows) throws IOException, SQLException {
        Load.run(session, model, "customers", Files.writeString(folder.resolve(name), HEADER + rows), null, read -> {});
    }

    /** A gate for the bundle, or for one of its datasets. */
    Gate gate(String code, String tenant, String params) throws SQLException {
        return new Gate(
                session, model, new Request(code.equals("shop"), code, UUID.fromString(tenant), "upsert", params));
    }

    /** Lets the customers' references pass when they are validated without their bundle. */
    void publishCountries() throws SQLException {
        gate("countries", Project.TENANT, "").publish(false);
    }

    Path validate(String code) throws IOException, SQLException {
        return write(gate(code, Project.TENANT, "").validate(null));
    }

    Path publish(String params) throws IOException, SQLException {
        return write(gate("shop", Project.TENANT, params).publish(false));
    }

    Path write(Outcome outcome) throws IOException, SQLException {
        return Report.write(session, model, outcome, report).page();
    }

    String text(String file) throws IOException {
        return Files.readString(report.resolve(file));
    }

    /** Some columns of each line of one of the report's spreadsheets, joined by {@code |}. */
    List<String> sheet(String file, String... columns) throws IOException {
        assertThat(text(file)).startsWith("\uFEFF");
        return CSVFormat.RFC4180
                .builder()
                .setHeader()
                .get()
                .parse(new StringReader(text(file).substring(1)))
                .stream()
                .map(line -> Stream.of(columns).map(line::get).collect(joining("|")))
                .toList();
    }

    @Override
    public void close() throws SQLException {
        session.close();
        database.close();
    }
}
