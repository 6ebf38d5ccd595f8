package dev.stagecraft.publish;

import static dev.stagecraft.testing.Project.TENANT;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The periods that plain SQL may give. Key A has version 3 for the year 2003, and version 5 since 2005. */
class StorePeriodTest extends StoreFixture {
    private static final String INSERT_VERSION =
            "insert into t_items_tbl (tenant_id, n, code, version, valid_from, valid_to) values ('" + TENANT
                    + "', 0, %s)";

    @BeforeEach
    void insertHistory() {
        executeEach(
                INSERT_VERSION.formatted("'A', 3, '2003-01-01', '2004-01-01'"),
                INSERT_VERSION.formatted("'A', 5, '2005-01-01', 'infinity'"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "valid_to = '2999-06-06'",
                "valid_from = '2999-06-06'",
                "valid_from = '2999-06-06', version = version + 1",
                "valid_from = '2999-06-06', code = 'B'"
            })
    void updateToAFutureTimeIsRefused(String assignments) {
        assertRefused("update t_items_vw set " + assignments, "23514", "t_items_tbl.valid_", "2999-06", "future");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'B', 1, '2999-06-06', 'infinity'",
                "'B', null, '2999-06-06', 'infinity'",
                "'B', 1, '2001-01-01', '2999-06-06'"
            })
    void insertOfAFutureTimeIsRefused(String values) {
        assertRefused(INSERT_VERSION.formatted(values), "23514", "t_items_tbl.valid_", "2999-06", "future");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2, '2002-01-01', '2003-01-02'",
                "4, '2003-12-31', '2005-01-01'",
                "4, '2004-01-01', '2005-01-02'",
                "4, '2001-01-01', '2002-01-01'",
                "6, '2006-01-01', '2007-01-01'"
            })
    void closedRowThatOverlapsOrIsOutOfOrderIsRefused(String values) {
        String insert = INSERT_VERSION.formatted("'A', " + values);
        assertRefused(insert, "23P01", "key \"A\" in t_items_tbl", "overlaps");

        database.execute("""
                create table imports ();
                create function import_row() returns trigger language plpgsql as $$ begin %s; return null; end $$;
                create trigger import_row after insert on imports execute function import_row()""".formatted(insert));
        assertRefused("insert into imports default values", "23P01", "overlaps");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2, '2002-01-01', '2003-01-01'", "4, '2004-01-01', '2005-01-01'"})
    void closedRowThatFillsAGapIsAccepted(String values) {
        executeEach(INSERT_VERSION.formatted("'A', " + values), UPDATE);
        assertThat(getHistory()).hasSize(4).endsWith("6|1|null|t");
    }
}
