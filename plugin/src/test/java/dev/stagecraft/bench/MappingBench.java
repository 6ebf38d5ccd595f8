package dev.stagecraft.bench;

import static dev.stagecraft.testing.Project.TENANT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.bench.Bench.Side;
import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lookups, hierarchies and bundles. */
class MappingBench {
    private static final String PARENT =
            "\n---\n{entity: %s, plural: %1$s, component: crm, key: name, columns: {id: {type: uuid, generated: true}, name: text}}";
    private static final String TREE = """
            entity: node
            component: t
            key: code
            columns: {id: {type: uuid, generated: true}, code: text, parent_id: {type: uuid, nullable: true}}
            artefact: {columns: {code: text, parent: {type: text, nullable: true}}}
            publish: {values: {parent_id: {lookup: node.id, match: {code: staged.parent}}}}
            """;

    @TempDir
    Path folder;

    @Test
    void twoLookups() {
        String plainModel = Customers.withoutRules();
        String columns = plainModel.substring(plainModel.indexOf("columns:"), plainModel.indexOf("artefact:"));
        String model = plainModel
                        .replace("country: text", "country: uuid")
                        .replace("segment: text", "segment: uuid")
                        .replace("artefact: true", "artefact:")
                + columns.indent(2) + """
                publish:
                  values:
                    country: {lookup: country.id, match: {name: staged.country}}
                    segment: {lookup: segment.id, match: {name: staged.segment}}
                """ + PARENT.formatted("country") + PARENT.formatted("segment");
        try (Customers mapped = Customers.create(folder, model, 300_000, false);
                Customers plain = Customers.create(folder, plainModel, 300_000, false)) {
            mapped.database().execute("update source set segment = segment || id % 2500");
            Stream.of("country", "segment")
                    .forEach(name -> mapped.database()
                            .execute(
                                    "insert into crm_%s_tbl (tenant_id, name) select distinct '%s'::uuid, %1$s from source"
                                            .formatted(name, TENANT)));
            mapped.stage("source");
            plain.stage("source");
            Bench.timesAsLong(
                    "First publish, 300,000 rows with two lookups, beside none",
                    PublishBench.first(mapped, 300_000),
                    PublishBench.first(plain, 300_000));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 1000})
    void hierarchy(int depth) {
        try (TestDatabase large = Project.of(folder, TREE).apply(Bench.database());
                TestDatabase small = Project.of(folder, TREE).apply(Bench.database())) {
            Bench.timesAsLong(
                    "A hierarchy of 100,000 rows, " + depth + " deep, beside 10,000",
                    tree(large, 100_000, depth),
                    tree(small, 10_000, depth));
        }
    }

    private static Side tree(TestDatabase database, int rows, int depth) {
        Staging nodes = Staging.of(database, "nodes", "nodes");
        database.execute("""
                insert into dq_nodes_artefact_tbl (dataset_id, code, parent)
                select %s, 'N' || n, case when n %% %d > 0 then 'N' || n - 1 end from generate_series(0, %d) n order by md5(n::text)""".formatted(nodes.id(), depth, rows - 1));
        return new Side(
                () -> database.execute("truncate t_nodes_tbl; checkpoint"),
                () -> assertThat(nodes.publish("upsert")).isEqualTo("inserted " + rows));
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 2000})
    void bundle(int datasets) {
        String model = "{entity: item, component: t, key: code, columns: {code: text}, artefact: true}";
        try (TestDatabase large = Project.of(folder, model).apply(Bench.database());
                TestDatabase small = Project.of(folder, model).apply(Bench.database())) {
            Bench.timesAsLong(
                    "A bundle of " + datasets + " datasets in a chain, beside " + datasets / 10,
                    chain(large, datasets),
                    chain(small, datasets / 10));
        }
    }

    private static Side chain(TestDatabase database, int datasets) {
        database.execute("""
                select dq_dataset_bundles_upsert_fn('all');
                select dq_datasets_upsert_fn('d' || d, 'items'), dq_dataset_bundle_members_upsert_fn('all', 'd' || d) from generate_series(1, %1$d) d;
                select dq_dataset_dependencies_upsert_fn('d' || d, 'd' || d - 1) from generate_series(2, %1$d) d;
                insert into dq_items_artefact_tbl (dataset_id, code)
                select dq_dataset_id_fn('d' || d), d || '.' || n from generate_series(1, %1$d) d, generate_series(1, 10) n""".formatted(datasets));
        return new Side(
                () -> database.execute("truncate t_items_tbl"),
                () -> assertThat(database.value(
                                "select sum(record_count) from dq_publish_bundle_fn('all', '" + TENANT + "')"))
                        .isEqualTo(datasets + "0"));
    }
}
