package dev.stagecraft.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueryTest {
    private static final Scope SCOPE = new Scope(List.of("a", "update", "pg_rating", "share", "key", "order"), null);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM {batch} WHERE a > 7",
                "with x as (select a, count(*) n from {batch} b group by a) select * from x where n > 1 order by a",
                "select dq_row_id from {batch} where a = 'delete; -- pg_sleep(1) for update'",
                "select last_update, update, b.update, pg_rating, deleted_at, dblink_url from {batch} b order by 1",
                "select substring(a from 1 for share), key from {batch}",
                "select b.* from {batch} b left join legacy.t on t.a = b.a and t.tenant_id = {tenant} where t.a is null",
                "(select a from {batch}) except (select a from other)",
                "select * from {batch} b where not exists (select from t where t.a = b.a) and a in (select a from t)",
                "select a, lag(a) over (partition by key order by a) from {batch} where a::jsonb ? 'k'",
                "select distinct on (a) a from {batch}, lateral unnest(a) with ordinality u(x, n) where x ~ '^a'",
            })
    void takesQueriesThatOnlyRead(String sql) {
        assertThat(Query.parse(sql, SCOPE)).isEqualTo(sql);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', commentCharacter = '\0', quoteCharacter = '`', textBlock = """
            select * from {batch};                                         # ';'
            select * from {batch} -- why                                   # comment
            select /* why */ * from {batch}                                # comment
            select 1                                                       # does not read {batch}
            select '{batch}'                                               # does not read {batch}
            delete from {batch}                                            # only reads
            drop table {batch}                                             # starts with
            with d as (delete from t returning 1) select * from {batch}    # only reads
            with d as (update t set a = 1 returning 1) select 1 from {batch} # cannot be read
            with d as (select 1 from {batch}) update t set a = 1           # cannot be read
            select * into t from {batch}                                   # only reads
            select * from {batch} for update                               # lock
            select * from {batch} b for key share of b                     # lock
            select * from {batch}, pg_catalog.pg_authid                    # system catalog
            select * from {batch}, "pg_shadow"                             # system catalog
            select * from {batch}, information_schema.tables               # system catalog
            select PG_SLEEP (1) from {batch}                               # privileged
            select "pg_read_file"('x') from {batch}                        # privileged
            select public.dblink_exec('x') from {batch}                    # privileged
            select set_config('a', 'b', true) from {batch}                 # privileged
            select query_to_xml('x', true, true, '') from {batch}          # privileged
            select nextval('s') from {batch}                               # privileged
            select crm_publish_things_from_dq_fn(a, a) from {batch}        # privileged
            select U&"pg\\005fsleep"(1) from {batch}                       # escapes
            select a from from {batch}                                     # cannot be read
            """)
    void refusesTheRest(String sql, String message) {
        assertThatThrownBy(() -> Query.parse(sql, SCOPE))
                .isInstanceOf(Fault.class)
                .hasMessageContaining(message);
    }
}
