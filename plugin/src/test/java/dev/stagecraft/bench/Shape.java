package dev.stagecraft.bench;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.testing.TestDatabase;
import java.util.List;
import java.util.stream.IntStream;

/** The benchmark's customers, changed in one way that nothing was tuned to. */
enum Shape {
    PLAIN("ten columns", "code", ""),
    WIDE("60 columns", "code", ""),
    COMPOSITE_KEY("a key of three columns", "[country, segment, id]", ""),
    UUID_KEY("a uuid key", "reference", ""),
    HISTORY("20 versions of history", "code", """
            set session_replication_role = replica;
            insert into crm_customers_tbl
            select tenant_id, %s, 20 - v, valid_from - v * interval '1 day', valid_from - (v - 1) * interval '1 day', null, 'bench', v - 20
            from crm_customers_tbl, generate_series(1, 19) v;
            update crm_customers_tbl set version = 20 where valid_to = 'infinity';
            reset session_replication_role"""),
    TENANTS("100 tenants", "code", """
            insert into crm_customers_tbl
            select md5(t::text)::uuid, %s, 1, now() from generate_series(1, 99) t, source where id %% 5 = 0"""),
    DATASETS("100 datasets", "code", """
            insert into dq_customers_artefact_tbl (dataset_id, %s)
            select md5(d::text)::uuid, %1$s from generate_series(1, 99) d, source where id %% 5 = 0"""),
    NO_STATISTICS("no statistics", "code", "");

    private static final List<Further> KINDS = List.of(
            new Further("label", "text", "'label ' || id % 1000"),
            new Further("count", "integer", "(id % 9973)::integer"),
            new Further("price", "numeric(12,2)", "amount + 1"),
            new Further("day", "date", "created_at::date"),
            new Further("flag", "boolean", "id % 2 = 0"),
            new Further("seen", "timestamptz", "created_at at time zone 'UTC'"),
            new Further("token", "uuid", "md5(code)::uuid"),
            new Further("share", "double precision", "id / 7::float8"));

    private final String words;
    private final String key;
    private final String crowd;

    Shape(String words, String key, String crowd) {
        this.words = words;
        this.key = key;
        this.crowd = crowd;
    }

    /** The model with its 20 rules. */
    String model() {
        String more = further().stream()
                .map(column -> "  " + column.name + ": " + column.type + "\n")
                .collect(joining());
        return Customers.withRules().replace("key: code", "key: " + key).replace("artefact:", more + "artefact:");
    }

    List<String> key() {
        return List.of(key.replaceAll("[\\[\\]]", "").split(", "));
    }

    String columns() {
        return Customers.COLUMNS
                + further().stream().map(column -> ", " + column.name).collect(joining());
    }

    /** A query for the rows, with these columns. */
    String rows() {
        return further().stream()
                .map(column -> ", " + column.value)
                .collect(joining("", "select source.*", " from source"));
    }

    /** Surrounds the published rows with about twenty times as many others, if the shape has any. */
    void crowd(TestDatabase database) {
        database.execute(crowd.formatted(columns()));
    }

    private record Further(String name, String type, String value) {
        Further numbered(int number) {
            return new Further(name + number, type, value);
        }
    }

    private List<Further> further() {
        return switch (this) {
            case WIDE ->
                IntStream.range(10, 60)
                        .mapToObj(i -> KINDS.get(i % KINDS.size()).numbered(i))
                        .toList();
            case UUID_KEY -> List.of(new Further("reference", "uuid", "md5(code)::uuid"));
            default -> List.of();
        };
    }

    @Override
    public String toString() {
        return words;
    }
}
