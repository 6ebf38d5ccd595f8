package dev.stagecraft.database.importing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.database.Session;
import dev.stagecraft.database.gate.Gate;
import dev.stagecraft.database.gate.Request;
import dev.stagecraft.database.staging.Load;
import dev.stagecraft.model.EntityId;
import dev.stagecraft.model.Model;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("sql")
class ImportTest {
    private static final String TABLES = """
            create schema erp;
            create type erp.size as enum ('s', 'm');
            create table erp.countries (code char(2) primary key, name text not null unique, created_at timestamptz not null default now());
            comment on table erp.countries is E'"Nations": it''s\\n#1';
            create table erp."Order Lines" (
                id bigint generated always as identity primary key,
                "No" varchar(8) not null unique,
                country char(2) references erp.countries,
                qty numeric(6,2) not null default 1 check (qty > 0),
                twice numeric generated always as (qty * 2) stored,
                size erp.size not null default 's',
                tags text[] default '{}',
                note text default 'null',
                due date default current_date);
            create table erp.parties (
                tenant_id uuid not null, id uuid not null default gen_random_uuid(), code text not null,
                version integer not null, valid_from timestamptz not null, valid_to timestamptz,
                primary key (tenant_id, id, version));
            create unique index on erp.parties (tenant_id, code) where valid_to is null;
            create table erp.prices (sku text, zone int, valid_from timestamp, valid_to timestamp, primary key (sku, zone)) partition by hash (sku);
            create table erp.prices_0 partition of erp.prices for values with (modulus 1, remainder 0);
            create table erp.deals (id serial primary key, sku text, zone int, foreign key (sku, zone) references erp.prices);
            create table erp.log (line text)""";

    @TempDir
    Path folder;

    @TempDir
    Path scratch;

    @Test
    void writesModelsThatPublishAsTheyAreAndOverwritesNothing() throws Exception {
        Project project = new Project(folder);
        Import all = new Import("erp", List.of(), "erp");
        try (TestDatabase database = TestDatabase.fresh();
                Session session = Session.open(database.address())) {
            database.execute(TABLES);
            Path full = Files.createFile(scratch.resolve("no folder"));
            assertThatThrownBy(() -> all.run(session, folder, null, full)).hasMessageContaining("cannot write");
            assertThat(folder).isEmptyDirectory();

            assertThat(all.run(session, folder, null, scratch))
                    .extracting(Import.Outcome::detail)
                    .hasSize(6)
                    .contains(
                            "erp/country.yaml",
                            "it has no primary key or unique columns whose values a file could give");
            project.apply(database);
            Model model = project.generate().model();
            assertThat(model.entity(new EntityId("erp", "country")).description())
                    .isEqualTo("\"Nations\": it's\n#1");

            assertThat(publish(session, "erp.countries", "code,name\nNO,Norway"))
                    .isEqualTo("inserted");
            assertThat(publish(session, "erp.countries", "code,name\nNO,Norway"))
                    .isEqualTo("skipped");
            assertThat(publish(session, "erp.Order Lines", "no,country,qty\n1,SE,-1"))
                    .contains("failed validation", "country", "qty > 0");
            assertThat(publish(session, "erp.Order Lines", "no,country,qty\n1,NO,"))
                    .isEqualTo("inserted");
            assertThat(database.value(
                            "select twice, size, tags, note is null, due = current_date from erp.\"Order Lines\""))
                    .isEqualTo("2.00|s|{}|f|t");
            assertThat(publish(session, "erp.parties", "code\nacme")).isEqualTo("inserted");
            assertThat(database.value("select tenant_id, version, valid_to from erp.parties"))
                    .isEqualTo(Project.TENANT + "|1|null");
            assertThat(publish(session, "erp.prices", "sku,zone,valid_to\na,1,2025-01-01"))
                    .isEqualTo("inserted");
            assertThat(publish(session, "erp.deals", "id,sku,zone\n1,a,2")).contains("deals_sku_zone_fkey");
            assertThat(publish(session, "erp.deals", "id,sku,zone\n1,a,1")).isEqualTo("inserted");

            project.file("erp/country.yaml", "# mine");
            assertThat(all.run(session, folder, model, scratch)).noneMatch(Import.Outcome::written);
            assertThat(all.run(session, folder, null, scratch)).noneMatch(Import.Outcome::written);
            assertThat(folder.resolve("erp/country.yaml")).hasContent("# mine");
            assertThatThrownBy(() -> new Import("erp", List.of("deal"), "erp").run(session, folder, null, scratch))
                    .hasMessageContaining("did you mean 'deals'?");
        }
    }

    @Test
    void declaresTheTimeZoneAndThatAForeignKeyAcceptsAnyRow() throws Exception {
        try (TestDatabase database = TestDatabase.fresh();
                Session session = Session.open(database.address())) {
            database.execute("""
                    do $$ begin execute format('alter database %I set timezone = %L', current_database(), 'America/New_York'); end $$;
                    create table contracts (code text primary key, valid_to date);
                    insert into contracts values ('expired', '2001-01-01');
                    create table rates (
                        code text not null, contract text references contracts, valid_from timestamp not null,
                        valid_to timestamp not null default '9999-12-31', unique (code, valid_to))""");
            new Import("public", List.of("rates"), "erp").run(session, folder, null, scratch);
            new Project(folder).apply(database);
            assertThat(publish(session, "erp.rates", "code,contract\na,expired"))
                    .isEqualTo("inserted");
            assertThat(
                            database.value(
                                    "select valid_to, (now() at time zone 'America/New_York') - valid_from between '0' and '1 minute' from rates"))
                    .isEqualTo("9999-12-31 00:00:00|t");
        }
    }

    /** The action that it took, or why it was refused. */
    private String publish(Session session, String dataset, String csv) throws SQLException {
        Model model = new Project(folder).file("rows.csv", csv).generate().model();
        Load.run(session, model, dataset, folder.resolve("rows.csv"), null, rows -> {});
        var outcome = new Gate(
                        session, model, new Request(false, dataset, UUID.fromString(Project.TENANT), "upsert", ""))
                .publish(false);
        return outcome.refusal() == null ? outcome.counts().get(0).action() : outcome.refusal();
    }
}
