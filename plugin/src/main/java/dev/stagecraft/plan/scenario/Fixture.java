package dev.stagecraft.plan.scenario;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.model.Settings;
import dev.stagecraft.naming.Names;
import dev.stagecraft.plan.table.Stored;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.sql.SqlName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The SQL that a scenario's steps stand on. All of it is temporary, or is rolled back. */
final class Fixture {
    static final String SAMPLE_OF = "pg_temp.sample_of";

    /** Tries an enum's labels, and else what domains and composites commonly take. */
    private static final String SAMPLE_OF_FUNCTION = """
            -- A value of one of the database's own types, or null if none is found.
            create function pg_temp.sample_of(p_type text, p_n integer) returns text language plpgsql as $$
            declare
                v_text text;
                v_found text[];
            begin
                foreach v_text in array array(select enumlabel::text from pg_catalog.pg_enum where enumtypid = any (array(
                        select unnest(array[oid, typbasetype]) from pg_catalog.pg_type where oid = p_type::regtype)) order by enumsortorder)
                    || array(select format(form, n, chr(64 + n), chr(96 + n))
                             from unnest('{%s, %2$sAA, %2$sA, %3$saa, %3$s@example.com, 0.%s, 2031-01-0%s, 12:0%s, "{%s}", "[%s,9)",
                                           00000000-0000-4000-8000-00000000000%s}'::text[]) form, generate_series(1, 4) n)
                    || array(select '(' || n || repeat(',', relnatts - 1) || ')' from pg_catalog.pg_class, unnest('{1, 2, 3, ""}'::text[]) n
                             where reltype = p_type::regtype)
                loop
                    begin
                        execute format('select %L::%s', v_text, p_type);
                        v_found := v_found || v_text;
                    exception when data_exception or integrity_constraint_violation then
                    end;
                end loop;
                return v_found[(p_n - 1) % cardinality(v_found) + 1];
            end $$;""";

    private final Subject subject;
    private final Samples samples;
    private final Stored store;
    private final Parents parents;
    private final Obstacles obstacles;
    private final String observers;

    Fixture(Subject subject, Samples samples, Parents parents, Obstacles obstacles) {
        this.subject = subject;
        this.samples = samples;
        this.parents = parents;
        this.obstacles = obstacles;
        store = subject.store();
        observers = new Observers(subject).sql();
    }

    String sql() {
        String preparation = preparation();
        String params = params();
        return Stream.of(
                        searchPath(),
                        (preparation + params).contains(SAMPLE_OF) ? SAMPLE_OF_FUNCTION : "",
                        tenants() + "\n" + datasets() + "\n" + params,
                        rules(),
                        publishing(),
                        observers,
                        obstacles.sql(),
                        preparation)
                .filter(part -> !part.isEmpty())
                .collect(joining("\n\n"));
    }

    /** The model's own SQL may name types and functions of its schema without it. */
    private String searchPath() {
        String schema = subject.model().settings().schema();
        return schema.equals("public")
                ? ""
                : "do "
                        + Sql.dollarQuoted(
                                " begin perform set_config('search_path', " + Sql.literal(Sql.name(schema) + ", ")
                                        + " || current_setting('search_path'), true); end ")
                        + ";";
    }

    /** An existing table may take only the tenants that it knows, so a setting can name them. */
    private String tenants() {
        String made = "'7e570000-0000-4000-8000-00000000000' || n";
        boolean existing = !store.generated() || subject.model().settings().registry() != null;
        String tenant = existing
                ? "coalesce(nullif(split_part(current_setting('stagecraft.test_tenants', true), ',', n), ''), " + made
                        + ")::uuid"
                : "(" + made + ")::uuid";
        return Routine.of(
                "tenant(n integer)",
                "uuid",
                subject.publish().systemOnly()
                        ? "case n when 1 then " + subject.systemTenant() + " else " + tenant + " end"
                        : tenant);
    }

    private String datasets() {
        Names names = subject.names();
        String type = Sql.literal(store.names().artefactType());
        Settings.Registry registry = subject.model().settings().registry();
        String sql;
        if (registry == null) {
            sql = Routine.of(
                    "dataset(n integer)",
                    "uuid",
                    names.dq("datasets_upsert_fn") + "('stagecraft.test.' || n, " + type
                            + ", 'Test', '1', 'Test', 'Test', 'Test', '2031-01-01')");
        } else {
            sql = Routine.of(
                            "dataset(n integer)",
                            "uuid",
                            "(select id from " + names.dq("known_datasets_vw") + " where artefact_type = " + type
                                    + " order by code limit 1)")
                    + "\ninsert into " + registry.table()
                    + " (id, code, name, artefact_type)\nselect gen_random_uuid(), 'stagecraft.test', 'Test', "
                    + type + " where pg_temp.dataset(1) is null;";
        }
        String read = observers + String.join(" ", obstacles.findings()) + String.join(" ", parents.statements());
        if (read.contains("dq_dataset dataset")) {
            sql += "\ndo $$ begin perform pg_temp.dataset(1); end $$;\ncreate temp table dq_dataset as select * from "
                    + (registry == null ? names.dq("datasets_tbl") : registry.table()) + "\nwhere "
                    + Sql.and("id = (select pg_temp.dataset(1))", registry == null ? "" : "(" + registry.where() + ")")
                    + ";";
        }
        return sql;
    }

    private String params() {
        List<String> values = subject.publish().params().stream()
                .map(param -> "cast("
                        + requireNonNull(samples.first().get(Inputs.param(param.name())))
                                .sql() + " as " + param.type() + ") as " + param.sql())
                .toList();
        String signature = "params(p_options jsonb)";
        return values.isEmpty()
                ? Routine.of(signature, "jsonb", "$1")
                : "create temp table dq_params as select " + Sql.wrapped(values, 38) + ";\n"
                        + Routine.of(signature, "jsonb", "(select to_jsonb(p.*) from dq_params p) || $1");
    }

    /** Sets every rule that a step counts on, whatever overrides the database has. */
    private String rules() {
        String override = "    perform " + subject.names().dq("rule_override_fn") + "("
                + Sql.literal(store.names().artefactType()) + ", ";
        List<String> calls = new ArrayList<>();
        subject.entity().rules().stream()
                .filter(rule -> !samples.meet(rule))
                .forEach(rule -> calls.add(override + Sql.literal(rule.name()) + ", false);\n"));
        String comment =
                calls.isEmpty() ? "" : "-- The rules that the sample rows are not known to meet are switched off.\n";
        if (samples.brokenRule() != null) {
            calls.add(override + Sql.literal(samples.brokenRule().name()) + ", true, 'critical');\n");
        }
        return calls.isEmpty()
                ? ""
                : comment + "do " + Sql.dollarQuoted(" begin\n" + String.join("", calls) + "end ") + ";";
    }

    /** The start of a list, and then the staged columns. */
    private String columns(String start, int indent) {
        List<String> items = new ArrayList<>(List.of(start));
        subject.entity().staging().columns().forEach(column -> items.add(column.sql()));
        return Sql.wrapped(items, indent);
    }

    /** A staged row has its sample's number, for a mapping may read it. Only the third of a call repeats another. */
    private String publishing() {
        SqlName table = store.names().artefactTable();
        String stage = "\n    select " + subject.names().dq("dataset_clear_fn") + "(pg_temp.dataset($2));"
                + "\n    " + columns("insert into " + table + " (dataset_id, dq_row_id", 8) + ")"
                + "\n    " + columns("select pg_temp.dataset($2), case dq_place when 3 then 5 else dq_row_id end", 11)
                + "\n    from unnest($1) with ordinality dq_wanted (dq_row_id, dq_place) join dq_sample using (dq_row_id);"
                + "\n    select pg_temp.dataset($2);\n";
        return "create temp table dq_sample (like " + table + " including defaults including constraints);"
                + "\nalter table dq_sample drop dataset_id;"
                + "\ncreate function pg_temp.stage(p_rows integer[], p_dataset integer) returns uuid language sql as "
                + Sql.dollarQuoted(stage) + ";"
                + "\n\n-- Stages some of the sample rows, publishes them and gives the counts.\n"
                + Routine.of(
                        "publish(p_mode text, p_rows integer[], p_tenant integer = 1, p_dataset integer = 1, p_options jsonb = '{}')",
                        "text",
                        "(select string_agg(action || ' ' || record_count, ', ' order by action) from "
                                + store.names().publishFunction()
                                + "(\n    pg_temp.stage(p_rows, p_dataset), pg_temp.tenant(p_tenant), p_mode, pg_temp.params(p_options)))");
    }

    /** Makes the sample rows and their parents, and tries them, so that a fault of theirs is reported as one. */
    private String preparation() {
        String rows = samples.rows().entrySet().stream()
                .map(row -> "    (" + row.getKey() + ", " + values(row.getValue()) + ")")
                .collect(joining(",\n"));
        List<String> statements =
                new ArrayList<>(List.of(columns("insert into dq_sample (dq_row_id", 8) + ") values\n" + rows + ";"));
        if (!parents.lacking().containsValue("true")) {
            statements.addAll(parents.statements());
        }
        statements.addAll(obstacles.findings());
        String where = subject.own().target().where();
        if (where != null) {
            statements.add(
                    "if exists (select from " + subject.source(subject.own(), where)
                            + " where staged.dq_row_id <= 3 and (" + where
                            + ") is not true) then\n    raise check_violation using message = 'publish.where leaves one out';\nend if;");
        }
        if (!subject.byHand()) {
            String unhindered = obstacles.mayDeny(Need.PUBLISH) ? "\nwhere pg_temp.obstacle('publish') is null" : "";
            String options =
                    "{\"dry_run\": true" + (subject.publish().skipsInvalid() ? ", \"on_invalid\": \"fail\"}" : "}");
            Stream.of(1, Samples.CHANGED)
                    .filter(samples.rows()::containsKey)
                    .map(first -> new Scenario.Call("upsert", samples.all(first)).with(options))
                    .forEach(call -> statements.add("perform " + call.sql() + unhindered + ";"));
        }
        String advice = "Add or mend `examples` of '" + subject.entity().id().name() + "' in "
                + subject.entity().position().source().name() + ".";
        return "-- The sample rows." + (samples.rows().containsKey(Samples.CHANGED) ? " Row 3 is row 1, changed." : "")
                + (samples.brokenRule() == null ? "" : " Row 4 breaks a rule.") + "\ndo "
                + Sql.dollarQuoted(" begin\n" + Sql.indent(String.join("\n", statements), 4)
                        + "\nexception when data_exception or integrity_constraint_violation or sqlstate 'SC001' then\n"
                        + "    raise 'the sample rows do not fit: %. %', sqlerrm, "
                        + Sql.literal(advice) + ";\nend ")
                + ";";
    }

    private String values(Map<String, Cell> row) {
        return Sql.wrapped(
                subject.entity().staging().columns().stream()
                        .map(column -> requireNonNull(row.get(Inputs.staged(column.name())))
                                .sql())
                        .toList(),
                8);
    }
}
