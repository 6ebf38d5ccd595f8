package dev.stagecraft.testing;

import java.nio.file.Path;

/** Models that the database goals' tests share. */
public final class Shop {
    public static final String MODELS = """
            entity: product
            component: shop
            key: sku
            columns:
              sku: varchar(4)
              name: {type: text, nullable: true}
              price: {type: "numeric(6,2)", default: 1.5}
              added: {type: timestamptz, default_sql: "'2020-01-01Z'::timestamptz"}
              specs: {type: jsonb, nullable: true}
              season: {type: daterange, nullable: true}
            artefact: {checks: ["sku <> 'BAD'"]}
            rules:
              cheap: {type: between, column: price, max: 100}
              named: {type: not_null, column: name, severity: warning}
            ---
            entity: offer
            component: shop
            key: sku
            columns:
              sku: {type: varchar(4), references: product}
              share: {type: real, nullable: true}
            artefact: true
            ---
            dataset: products
            entity: product
            file: products.csv
            ---
            dataset: offers
            entity: offer
            depends_on: [products]
            ---
            bundle: all
            datasets: [products, offers]
            """;

    public static final String STAGED = "select dq_row_id, sku, name, price from dq_products_artefact_tbl order by 1";

    private Shop() {}

    public static Project in(Path folder) {
        return Project.of(folder, MODELS).file("products.csv", "sku,name,price\nA,Apple,2\nB,Bean,\n");
    }
}
