package dev.stagecraft.existing;

import dev.stagecraft.testing.SelfVersioned;
import dev.stagecraft.testing.TestDatabase;

/** The kinds of existing table, each as {@code money} with the same columns and the model that describes it. */
enum Kind {
    PLAIN("history: false\nstore: {table: money}", "true"),
    PARTITIONED("history: false\nstore: {table: money}", "true"),
    COLUMNS("store: {table: money, open_end: 9999-12-31 00:00+00}", "valid_to = '9999-12-31 00:00+00'"),
    PARTITIONED_BY_PERIOD("store: {table: money}", "valid_to = 'infinity'"),
    NULL_ENDED("store: {table: money, open_end: null, version: false}", "valid_to is null"),
    TRIGGER(Kind.TRIGGERS, SelfVersioned.LIVE),
    FROZEN_TRIGGER(Kind.TRIGGERS, SelfVersioned.LIVE);

    private static final String TRIGGERS = """
            store:
              table: money
              triggers: true
              open_end: ores_utility_infinity_timestamp_fn()
              audit: {modified_by: {sql: current_user}, performed_by: import, change_reason_code: load, change_commentary: {sql: dataset.name}}""";

    /** {@code note} is in the model but not staged, and {@code extra} is not in the model. */
    private static final String OWN = "code text not null, name text not null, note text, extra text default 'fresh'";

    final String model;
    final String live;

    Kind(String store, String live) {
        this.model = """
                entity: currency
                component: refdata
                key: code
                columns: {code: text, name: text, note: {type: text, nullable: true}}
                artefact: {columns: {code: text, name: text}}
                """ + store + "\n";
        this.live = live;
    }

    boolean history() {
        return !live.equals("true");
    }

    TestDatabase database() {
        TestDatabase database = TestDatabase.fresh();
        String table = "create table money (tenant_id uuid not null, " + OWN;
        String period = ", valid_from timestamptz not null, valid_to timestamptz, check (valid_from < valid_to))";
        String oneLive = "; create unique index on money (tenant_id, code) where " + live;
        switch (this) {
            case PLAIN -> database.execute(table + ", primary key (tenant_id, code))");
            case PARTITIONED -> database.execute(table + """
                    , primary key (tenant_id, code)) partition by range (code);
                    create table money_a partition of money for values from (minvalue) to ('B');
                    create table money_rest partition of money default""");
            case COLUMNS ->
                database.execute(table + ", id serial primary key, version integer not null" + period + oneLive);
            case PARTITIONED_BY_PERIOD -> database.execute(table + ", version integer not null" + period + """
                     partition by range (valid_to);
                    create table money_live partition of money for values from ('infinity') to (maxvalue);
                    create table money_past partition of money default""");
            case NULL_ENDED -> database.execute(table + period + oneLive);
            case TRIGGER -> SelfVersioned.create(database, "money", "code", OWN, "clock_timestamp()");
            case FROZEN_TRIGGER -> SelfVersioned.create(database, "money", "code", OWN, "current_timestamp");
        }
        return database;
    }
}
