package dev.stagecraft.publish;

import static dev.stagecraft.testing.Project.TENANT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.stagecraft.testing.TestServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reference checks and history triggers do not depend on the session's settings. */
class StoreSettingsTest extends StoreFixture {
    private static final String INSERT_PARENT = "insert into t_parents_vw (tenant_id, k) values ('" + TENANT + "', %s)";
    private static final String INSERT_PART =
            "insert into t_parts_vw (tenant_id, code, parent) values ('" + TENANT + "', 'P', %s)";

    private void createParentAndPart(String keyType) {
        project.file("parent.yaml", "{entity: parent, component: t, key: k, columns: {k: '%s'}}".formatted(keyType))
                .file("part.yaml", """
                        entity: part
                        component: t
                        key: code
                        columns: {code: text, parent: {type: '%s', references: parent}}
                        """.formatted(keyType))
                .apply(database);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            double precision | 0.1::float8 + 0.2      | extra_float_digits = 0
            real             | 1.2345678              | extra_float_digits = -3
            timestamptz      | '2020-01-02 03:04+00'  | datestyle = 'SQL, DMY'; set local timezone = 'Asia/Kolkata'
            interval         | '-1 day -2 hours'      | intervalstyle = sql_standard
            bytea            | decode('5c00', 'hex')  | bytea_output = escape; set local standard_conforming_strings = off
            text             | concat('a', chr(92))   | standard_conforming_strings = off; set local backslash_quote = off
            text             | 'NULL'                 | array_nulls = off; set local transform_null_equals = on
            text             | 'a'                    | search_path = ''; set local quote_all_identifiers = on
            """)
    void referencedParentCannotBeDeleted(String keyType, String value, String settings) {
        assumeTrue(!settings.contains("standard_conforming_strings")
                || TestServer.getOddStringSyntax().equals("off"));
        createParentAndPart(keyType);
        executeEach(INSERT_PARENT.formatted(value), INSERT_PART.formatted(value));
        // In one statement, since the driver closes a connection for which it sees another DateStyle.
        assertRefused(
                "do $$ begin set local " + settings + "; delete from public.t_parents_vw; end $$",
                "23503",
                "cannot be closed");
    }

    @Test
    void operatorsOnTheSearchPathDoNotReachTheTriggers() {
        database.execute("""
                create function public.clock_timestamp() returns timestamptz language sql return timestamptz '2001-01-01';
                create function is_less(timestamptz, timestamptz) returns boolean language sql return true;
                create operator < (function = is_less, leftarg = timestamptz, rightarg = timestamptz);
                set search_path = public, pg_catalog""");
        executeEach(INSERT, UPDATE, "update t_items_vw set valid_to = now()", "reset search_path");
        assertThat(getHistory()).containsExactly("1|0|null|f", "2|1|null|f");
    }

    @Test
    void keyOfAnExtensionTypeComparesAsThatType() {
        database.execute("reset role; create schema ext; create extension citext schema ext; "
                + "grant usage on schema ext to public; set role " + owner);
        createParentAndPart("ext.citext");
        executeEach(
                INSERT_PARENT.formatted("'abc'"),
                "delete from t_parents_vw",
                INSERT_PARENT.formatted("'Abc'"),
                INSERT_PART.formatted("'ABC'"),
                "update t_parents_vw set k = 'aBC'");
        assertRefused("delete from t_parents_vw", "23503", "cannot be closed");
        database.execute("call dq_expect_parents_pr('t_parts_tbl')");
        assertThat(
                        database.rows(
                                "select version, k, valid_to = lead(valid_from, 1, 'infinity') over (order by version) from t_parents_tbl"))
                .containsExactly("1|abc|f", "2|Abc|t", "3|aBC|t");
    }

    @ParameterizedTest
    @ValueSource(strings = {"t_parts_tbl", "t_parents_tbl"})
    void policyThatIsForcedOnTheOwnerRaisesAnError(String table) {
        createParentAndPart("text");
        executeEach(INSERT_PARENT.formatted("'a'"), INSERT_PART.formatted("'a'"), """
                alter table %1$s enable row level security, force row level security;
                create policy live_only on %1$s using (%2$s) with check (true)""".formatted(
                        table, table.contains("parts") ? "false" : "valid_to = 'infinity'"));
        String statement = table.contains("parts")
                ? "delete from t_parents_tbl"
                : INSERT_PARENT.replace("_vw", "_tbl").formatted("'b'");
        assertRefused(statement, "42501", "row-level security policy for table \"" + table + "\"");
    }
}
