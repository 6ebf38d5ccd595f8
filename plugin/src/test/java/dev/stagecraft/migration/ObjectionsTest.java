package dev.stagecraft.migration;

import static dev.stagecraft.migration.Evolving.LOSSY;
import static dev.stagecraft.migration.Evolving.PLAIN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.sql.SqlType;
import dev.stagecraft.sql.TypeChange;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Changes that get no migration, and what the user is told. */
class ObjectionsTest {
    private static final String ITEM = """
            entity: item
            component: shop
            key: code
            artefact: true
            columns:
              code: text
              name: text
              price: numeric(5,2)
            """;

    private Evolving shop;

    @BeforeEach
    void writeTheFirst(@TempDir Path folder) {
        shop = new Evolving(folder).model(ITEM);
        shop.write(PLAIN);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            name: text | title: {type: text, nullable: true} | column 'name' is gone: its values in public.shop_items_tbl would be lost | renamed_from: name
            numeric(5,2) | numeric(5,1) | model.yaml:8:3: column 'price' was numeric(5,2) and is now numeric(5,1) | keep a type
            entity: item | entity: article | entity 'shop.item' is gone: every row of public.shop_items_tbl would be lost | plural: items
            artefact: true | artefact: false | every row of public.dq_items_artefact_tbl would be lost | undo
            artefact: true | `artefact: true\\nstore: {table: legacy}` | every row of public.shop_items_tbl would be lost | undo
            """)
    void aLossNeedsConfirming(String old, String now, String what, String how) {
        shop.model(ITEM.replace(old, now.translateEscapes()));

        assertThat(shop.refusal(PLAIN)).contains(what, how, "-Dstagecraft.allowDataLoss");
        assertThat(shop.next(LOSSY)).contains("-- Confirmed: ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            key: code | key: [code, name] | the key of entity 'shop.item' was [code] and is now [code, name] | -Dstagecraft.using
            key: code | key: code\\ntenant: false | would be shared by all tenants | -Dstagecraft.using
            key: code | key: code\\nhistory: false | would lose their past | -Dstagecraft.using
            name: text | name: text\\n  size: integer | model.yaml:8:3: the new column 'size' is required | give it a 'default', or make it 'nullable: true'
            name: text | title: {type: text, nullable: true, renamed_from: nmae} | renamed from 'nmae', which the last migration did not have | name
            name: text | a: {type: text, renamed_from: name}\\n  b: {type: text, renamed_from: name} | are both renamed from 'name' | keep
            key: code | key: code\\nstore: {table: shop_items_tbl} | shop_items_tbl cannot be dropped: the models use that name | later migration
            """)
    void allowDataLossConfirmsNothingElse(String old, String now, String what, String how) {
        assertThat(shop.model(ITEM.replace(old, now.translateEscapes())).refusal(LOSSY))
                .contains(what, how);
    }

    @ParameterizedTest
    @CsvSource({
        "product, acme",
        "schema, other",
        "system_tenant, 00000000-0000-0000-0000-000000000000",
        "registry, {table: sets}"
    })
    void aSettingThatNamesEverythingCannotChange(String key, String value) {
        shop.project.file("stagecraft.yaml", key + ": " + value);

        assertThat(shop.refusal(shop.using("", true)))
                .startsWith("1 error")
                .contains("'" + key + "' was", "put it back");
    }

    @Test
    void aDatasetHoldsStagedRows() {
        shop.model(ITEM + "---\n{dataset: items, entity: item}").write(PLAIN);

        assertThat(shop.model(ITEM).refusal(PLAIN)).contains("dataset 'items' is gone: its staged rows");
    }

    @Test
    void aRenameOntoAnotherColumnLosesThatOne() {
        shop.model(ITEM.replace("name: text\n  price: numeric(5,2)", "price: {type: text, renamed_from: name}"));

        assertThat(shop.refusal(PLAIN)).contains("column 'price' is gone");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            begin; select 1; commit; | convert.sql: 'begin' cannot be part of a migration
            \\set x 1                 | convert.sql: '\\set x 1' cannot be part of a migration
            select 'a                | convert.sql: a quote or a comment is not closed
            """)
    void theUsersSqlMustBePlain(String sql, String message) {
        assertThat(shop.model(ITEM + "description: Items").refusal(shop.using(sql, false)))
                .contains(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            varchar(3)   | varchar(4), text, varchar                | varchar(2), char(3), integer, text[]
            text         | varchar                                  | varchar(999), jsonb, uuid
            char(3)      | char(4), varchar(3), text                | char(2), varchar(2)
            smallint     | integer, bigint, real, numeric(5)        | numeric(4), boolean, text
            integer      | bigint, numeric, numeric(12;2), float8   | smallint, real, numeric(11;2), numeric(12;-1)
            bigint       | numeric, numeric(19)                     | integer, float8, numeric(18)
            numeric(5;2) | numeric(6;2), numeric(6;3), numeric      | numeric(5;3), numeric(9;1), numeric(9), float8, bigint
            numeric      | decimal                                  | numeric(1000;500)
            real         | float8                                   | numeric(9;2), integer
            float8       | double precision                         | real
            date         | timestamp                                | timestamptz, text
            timestamp(3) | timestamp, timestamp(6)                  | timestamp(0), timestamptz, date
            interval     | interval(6)                              | interval day, interval(2)
            bit(3)       | varbit, varbit(3)                        | bit(4), varbit(2)
            integer[]    | bigint[], integer[][]                    | smallint[], integer
            json         | json                                     | jsonb, text
            mood         | mood                                     | feeling, text
            """)
    void onlyATypeThatHoldsEveryValueIsWider(String from, String wider, String others) {
        Function<String, SqlType> type =
                text -> SqlType.parse(text.replace(';', ',')).orElseThrow();
        Predicate<String> widens = to -> new TypeChange(type.apply(from), type.apply(to)).widens();

        assertThat(wider.split(", ", -1)).allMatch(widens);
        assertThat(others.split(", ", -1)).noneMatch(widens);
    }
}
