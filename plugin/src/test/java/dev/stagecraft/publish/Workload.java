package dev.stagecraft.publish;

import static dev.stagecraft.testing.Project.OTHER_TENANT;
import static dev.stagecraft.testing.Project.TENANT;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Random transactions for {@link FaultTest}, each as the text of one transaction. */
record Workload(Random random) {
    /** Every row carries the mark of its load, and the tenant that it was meant for. */
    static final String MODEL = """
            {entity: land, component: t, key: code, columns: {code: integer, load: text, tenant: uuid},
             artefact: {columns: {code: integer, load: text}}, publish: {PUBLISH}}
            ---
            {entity: note, component: t, key: code, columns: {code: integer, load: text, tenant: uuid},
             artefact: {columns: {code: integer, load: text}}, publish: {PUBLISH}}
            ---
            {entity: town, component: t, key: code,
             columns: {code: integer, load: text, tenant: uuid, land: {type: integer, references: land}},
             artefact: {columns: {code: integer, load: text, land: integer}},
             publish: {PUBLISH, on_invalid: skip,
                       also: [{entity: tag, each: {tag: "array[0, staged.land]"}, values: {tenant: {sql: params.tenant}}}]}}
            ---
            {entity: tag, component: t, key: [code, tag],
             columns: {code: {type: integer, references: town}, tag: integer, load: text, tenant: uuid}}
            ---
            {dataset: lands, entity: land}
            ---
            {dataset: notes, entity: note, file: notes.csv}
            ---
            {dataset: towns, entity: town, depends_on: [lands]}
            ---
            {bundle: lands-notes, datasets: [lands, notes]}
            ---
            {bundle: lands-towns, datasets: [towns, lands]}
            ---
            {bundle: lands-notes-towns, datasets: [towns, notes, lands]}
            """.replace(
                    "PUBLISH", "params: {tenant: uuid}, values: {tenant: {sql: params.tenant}}, replace_scope: tenant");

    static final String SEED = "code,load\n1,seed\n5,seed\n9,seed\n";

    static final List<String> DATASETS = List.of("lands", "notes", "towns");
    private static final int KEYS = 12;

    /** What a loader, a validator or a publisher does. */
    String step() {
        String dataset = pick(DATASETS);
        String bundle = pick(List.of("lands-notes", "lands-towns", "lands-notes-towns"));
        String tenant = tenant();
        return switch (random.nextInt(10)) {
            case 0 -> load(dataset);
            case 1 -> "select dq_validate_bundle_fn('%s', '%s', %s);".formatted(bundle, tenant, params(tenant));
            case 2 -> publish(dataset, tenant);
            case 3 -> load(dataset) + publish(dataset, tenant);
            case 4 -> several(tenant);
            case 5 ->
                "select dq_validate_dataset_fn(dq_dataset_id_fn('%s'), '%s', %s);"
                        .formatted(dataset, tenant, params(tenant));
            case 6 -> publishTenantLoad(dataset, tenant);
            default ->
                "select dq_publish_bundle_fn('%s', '%s', '%s', %s);".formatted(bundle, tenant, mode(), params(tenant));
        };
    }

    /** What a deployment does, after a pause: its seed is due again, and it runs one entry point or both. */
    Stream<String> deploy(String create, String populate) {
        return Stream.of(
                "select pg_sleep(0.5)",
                "update dq_loads_tbl set seed_hash = null where seed_hash is not null",
                pick(List.of(create, populate, create + populate)));
    }

    /** Stages and publishes datasets in any order. It holds a parent and its child only where plain writers lock too. */
    private String several(String tenant) {
        List<String> datasets = new ArrayList<>(DATASETS);
        if (tenant.equals(TENANT)) {
            datasets.remove(pick(List.of("lands", "towns")));
        }
        Collections.shuffle(datasets, random);
        return lock(datasets, tenant)
                + datasets.stream()
                        .map(name -> load(name) + publish(name, tenant))
                        .collect(joining());
    }

    /** Publishes a load of the tenant's own, and discards it, so that the other steps read the shared rows. */
    private String publishTenantLoad(String dataset, String tenant) {
        String datasetId = "dq_dataset_id_fn('%s')".formatted(dataset);
        String loadId = "(select load_id from dq_loads_tbl where (dataset_id, tenant_id) = (%s, '%s'))"
                .formatted(datasetId, tenant);
        return "select dq_lock_loads_fn(array[%s], '%s');".formatted(datasetId, tenant)
                + "select dq_begin_load_fn('%s', '%s');".formatted(dataset, tenant)
                + buildInsertSql(dataset, loadId)
                + publish(dataset, tenant)
                + "select dq_discard_load_fn(%s);".formatted(loadId);
    }

    String load(String dataset) {
        String datasetId = "dq_dataset_id_fn('%s')".formatted(dataset);
        return "select dq_dataset_clear_fn(%s);".formatted(datasetId) + buildInsertSql(dataset, datasetId);
    }

    private String buildInsertSql(String dataset, String batchIdSql) {
        boolean towns = dataset.equals("towns");
        return """
                insert into dq_%1$s_artefact_tbl (dataset_id, code, load%2$s)
                select %7$s, code, '%4$d'%3$s from generate_series(%5$d, %6$d) code;
                """.formatted(
                        dataset,
                        towns ? ", land" : "",
                        towns ? ", " + land() : "",
                        random.nextLong(),
                        1 + random.nextInt(3),
                        KEYS,
                        batchIdSql);
    }

    /** Changes several rows of one store or dataset, slowly enough for others to get between them. */
    String write(String dataset) {
        if (random.nextInt(8) == 0) {
            return "update dq_%s_artefact_tbl set load = load || '+' where pg_sleep(0.003) is not null"
                    .formatted(dataset);
        }
        String tenant = tenant();
        boolean towns = dataset.equals("towns");
        int first = 1 + random.nextInt(KEYS);
        int last = first + random.nextInt(5);
        String rows = " where tenant_id = '%s' and code between %d and %d and pg_sleep(0.003) is not null;"
                .formatted(tenant, first, last);
        String view = "t_" + dataset + "_vw";
        String update = "update " + view + " set load = 'direct " + random.nextInt() + "'";
        return (tenant.equals(OTHER_TENANT) ? lock(List.of(dataset), tenant) : "")
                + switch (random.nextInt(4)) {
                    case 0 ->
                        """
                            insert into %s (tenant_id, code, load, tenant%s)
                            select '%4$s', code, 'direct', '%4$s'%3$s from generate_series(%6$d, %5$d, -1) code
                            where code not in (select code from %1$s where tenant_id = '%4$s') and pg_sleep(0.003) is not null
                            """.formatted(view, towns ? ", land" : "", towns ? ", " + land() : "", tenant, first, last);
                    case 1 -> (towns ? "delete from t_tags_vw" + rows : "") + "delete from " + view + rows;
                    case 2 -> update + (towns ? ", land = " + land() : "") + rows;
                    default -> update + rows + update + " where tenant_id = '" + tenant + "' and code < " + first;
                };
    }

    /** Mostly a land that every load holds, and sometimes one that comes and goes. */
    private String land() {
        int lowest = random.nextInt(4) == 0 ? 1 : 4;
        return "%d + (code * 5 + %d) %% %d".formatted(lowest, random.nextInt(KEYS), KEYS - 3);
    }

    private static String lock(List<String> datasets, String tenant) {
        return "select dq_lock_datasets_fn(array[%s], '%s');"
                .formatted(
                        datasets.stream()
                                .map("dq_dataset_id_fn('%s')"::formatted)
                                .collect(joining(", ")),
                        tenant);
    }

    private String publish(String dataset, String tenant) {
        return "select dq_publish_dataset_fn(dq_dataset_id_fn('%s'), '%s', '%s', %s);"
                .formatted(dataset, tenant, mode(), params(tenant));
    }

    private String params(String tenant) {
        return "'{\"tenant\": \"%s\", \"dry_run\": %s, \"sample\": 2, \"allow_empty\": true}'"
                .formatted(tenant, random.nextInt(6) == 0);
    }

    private String tenant() {
        return pick(List.of(TENANT, TENANT, OTHER_TENANT));
    }

    private String mode() {
        return pick(List.of("upsert", "upsert", "insert_only", "replace_all"));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
