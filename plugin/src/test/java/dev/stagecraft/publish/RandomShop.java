package dev.stagecraft.publish;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.testing.Project;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A random model of groups, their items and the items' offers, and random SQL for it. The staged columns are fixed. */
final class RandomShop {
    /** One validation or publish. {@code subject} is SQL for a bundle's code, a dataset id or a load id. */
    record Call(String kind, String subject, String tenant, String mode, String options) {}

    /** The artefact type of each dataset, in the order of their dependencies. */
    private static final List<Map.Entry<String, String>> DATASETS = List.of(
            Map.entry("groups", "groups"),
            Map.entry("items", "items"),
            Map.entry("extras", "items"),
            Map.entry("offers", "offers"));

    private static final int KEY_COUNT = 6;

    private final Random random;

    /** The percentage of the current rows' values that may break a rule. */
    private int faultPercentage;

    private String lastStagedDataset = "groups";

    RandomShop(Random random) {
        this.random = random;
    }

    String buildModel() {
        return String.join("---\n", buildGroup(), buildItem(), buildOffer(), """
                {entity: tag, component: t, key: [code, tag], columns: {code: {type: integer, references: item}, tag: varchar(3)}}
                ---
                {dataset: groups, entity: group}
                ---
                {dataset: items, entity: item, depends_on: [groups]}
                ---
                {dataset: extras, entity: item, depends_on: [groups]}
                ---
                {dataset: offers, entity: offer, depends_on: [items]}
                ---
                {bundle: whole, datasets: [groups, items, offers, {dataset: extras, optional: true}]}
                ---
                {bundle: upper, datasets: [groups, items]}
                ---
                {bundle: lower, datasets: [offers]}
                """);
    }

    private String buildGroup() {
        int hierarchy = random.nextInt(3);
        return """
                entity: group
                component: t
                key: code
                history: %s
                columns:
                  id: {type: uuid, generated: true}
                  code: integer
                  name: {type: text, unique: %s}
                  parent: {nullable: true, %s}
                artefact: {columns: {code: integer, name: text, parent: {type: integer, nullable: true}}}
                publish: {%s}
                rules: {%s}
                """.formatted(
                random.nextInt(4) > 0,
                random.nextBoolean(),
                List.of("type: integer", "type: integer, references: group", "type: uuid")
                        .get(hierarchy),
                buildPublishKeys(hierarchy == 2 ? "parent: {lookup: group.id, match: {code: staged.parent}}" : ""),
                pickSubset(
                        "items_valid: {type: children_valid, entity: item, match: {group_code: code}}",
                        "has_items: {type: has_children, entity: item, match: {group_code: code}, when: code > 4}"));
    }

    private String buildItem() {
        String lookup = pick(
                "",
                "group_id: {lookup: group.id, match: {code: staged.group_code}}",
                "group_id: {lookup: group.id, match: {name: \"'g' || staged.group_code\"}}",
                "group_id: {lookup: group.id, match: {code: staged.group_code}, on_missing: null}");
        return """
                entity: item
                component: t
                key: code
                history: %s
                columns:
                  code: integer
                  group_code: {type: integer%s}
                  group_id: {type: uuid, nullable: true}
                  sku: {type: text, unique: %s}
                  price: integer
                  note: {type: text, nullable: true}
                checks: [%s]
                artefact:
                  columns: {code: integer, group_code: integer, sku: text, price: integer, note: {type: text, nullable: true}}
                publish: {%s, %s}
                rules: {%s}
                """.formatted(
                        random.nextInt(4) > 0,
                        lookup.isEmpty() ? ", references: group" : "",
                        random.nextBoolean(),
                        pickSubset("price < 12"),
                        buildPublishKeys(lookup),
                        pickSubset(
                                "also: [{entity: tag, each: {tag: \"string_to_array(staged.note, '/')\"}}]",
                                "where: staged.price <> 3",
                                "ignore_changes: [note]"),
                        pickSubset(
                                "positive: {type: between, column: price, min: 0%s}"
                                        .formatted(pick("", ", thresholds: 1", ", severity: warning")),
                                "group_valid: {type: parent_valid, entity: group, match: {code: group_code}}",
                                "offers_valid: {type: children_valid, entity: offer, match: {item: code}}"));
    }

    private String buildOffer() {
        boolean hasReference = random.nextInt(3) > 0;
        return """
                entity: offer
                component: t
                key: code
                columns: {code: integer, item: {type: integer%s}, amount: integer}
                artefact: true
                publish: {%s}
                rules: {%s}
                """.formatted(
                        hasReference ? ", references: item" : "",
                        buildPublishKeys(""),
                        pickSubset(
                                "known_item: {type: references, columns: [item], entity: item}",
                                "item_valid: {type: parent_valid, entity: item, match: {code: item}}",
                                "positive: {type: between, column: amount, min: 0}",
                                "enough: {type: row_count, min: 3}"));
    }

    private String buildPublishKeys(String values) {
        return "on_invalid: %s, replace_scope: %s, values: {%s}"
                .formatted(pick("fail", "skip"), pick("dataset", "tenant"), values);
    }

    /** Constraints of a user's own, which no rule knows. */
    String buildUserConstraintsSql() {
        return pick("", "alter table t_offers_tbl add check (amount <> 11)", """
                create function check_amount() returns trigger language plpgsql as $$
                begin
                    if new.amount = 11 then
                        raise 'amount is 11' using errcode = 'check_violation';
                    end if;
                    return null;
                end $$;
                create constraint trigger check_amount after insert or update on t_offers_tbl
                initially deferred for each row execute function check_amount();
                call dq_add_trigger_conditions_pr('t_offers_tbl')""");
    }

    /** Stages valid shared rows in every dataset. */
    String buildInitialStagingSql() {
        faultPercentage = 0;
        return DATASETS.stream()
                .map(dataset -> buildSharedStagingSql(dataset, 1))
                .collect(joining(";"));
    }

    /** Restages a dataset's shared rows or a tenant's load, or discards that load. */
    String buildStagingSql() {
        Map.Entry<String, String> dataset = DATASETS.get(random.nextInt(DATASETS.size()));
        lastStagedDataset = dataset.getKey();
        faultPercentage = random.nextBoolean() ? 0 : 20;
        double keyShare = pick(0.0, 0.7, 0.85, 0.85, 1.0, 1.0, 1.0, 1.0);
        String tenant = pickTenant();
        String load = buildLoadIdSql(dataset.getKey(), tenant);
        return switch (random.nextInt(6)) {
            case 0 -> "select dq_discard_load_fn(id) from %s l (id)".formatted(load);
            case 1, 2 ->
                "select dq_begin_load_fn('%s', '%s');".formatted(dataset.getKey(), tenant)
                        + buildInsertSql(dataset, load, keyShare);
            default -> buildSharedStagingSql(dataset, keyShare);
        };
    }

    private String buildSharedStagingSql(Map.Entry<String, String> dataset, double keyShare) {
        String id = "dq_dataset_id_fn('%s')".formatted(dataset.getKey());
        return "select dq_dataset_clear_fn(" + id + ");" + buildInsertSql(dataset, id, keyShare);
    }

    private String buildInsertSql(Map.Entry<String, String> dataset, String batchSql, double keyShare) {
        String type = dataset.getValue();
        boolean lacksNote = type.equals("items") && random.nextInt(8) == 0;
        IntFunction<String> values = code -> switch (type) {
            case "groups" ->
                "'g%d', %s"
                        .formatted(
                                pickValue(code),
                                pickValue(code <= 2 ? "null" : "" + (1 + random.nextInt(code - 1)), "" + pickKey()));
            case "items" ->
                "%d, 's%d', %d, %s"
                        .formatted(
                                pickValue(pickKey(), 9),
                                pickValue(code),
                                pickAmount(),
                                lacksNote ? "null" : pickValue(pick("null", "'a'", "'a/b'"), pick("'a/a'", "'long'")));
            default -> "%d, %d".formatted(pickValue(pickKey(), 9), pickAmount());
        };
        int firstKey = dataset.getKey().equals("extras") ? KEY_COUNT - 1 : 1;
        String rows = IntStream.range(firstKey, firstKey + KEY_COUNT)
                .filter(_ -> random.nextDouble() < keyShare)
                .mapToObj(code -> "(%s, %d, %s)"
                        .formatted(batchSql, random.nextInt(3) == 0 ? pickValue(code) : code, values.apply(code)))
                .collect(joining(", "));
        String columns = Map.of(
                        "groups", "name, parent", "items", "group_code, sku, price, note", "offers", "item, amount")
                .get(type);
        return rows.isEmpty()
                ? ""
                : "insert into dq_%s_artefact_tbl (dataset_id, code, %s) values %s; select dq_finish_load_fn(%s, p_absent_columns => '{%s}')"
                        .formatted(type, columns, rows, batchSql, lacksNote ? "note" : "");
    }

    /** Plain SQL on a store, which a constraint may refuse. */
    String buildDirectWriteSql() {
        return pick(
                        "delete from t_offers_vw where tenant_id = '%1$s' and code >= %2$d",
                        "delete from t_items_vw where tenant_id = '%1$s' and code = %2$d",
                        "delete from t_groups_vw where tenant_id = '%1$s' and code = %2$d",
                        "update t_groups_vw set name = 'renamed' where tenant_id = '%1$s' and code = %2$d",
                        "update t_items_vw set sku = 's' || code + 10, note = 'z' where tenant_id = '%1$s' and code = %2$d",
                        "insert into t_groups_vw (tenant_id, code, name) values ('%1$s', 10 + %2$d, 'g%2$d')",
                        "insert into t_items_vw (tenant_id, code, group_code, sku, price) values ('%1$s', 20 + %2$d, %2$d, 's%2$d', 1)",
                        "insert into t_offers_vw (tenant_id, code, item, amount) values ('%1$s', 10 + %2$d, %2$d, 1)",
                        "insert into t_tags_vw (tenant_id, code, tag) values ('%1$s', %2$d, 'own')")
                .formatted(pickTenant(), pickKey());
    }

    Call pickCall() {
        String tenant = pickTenant();
        String mode = pick("upsert", "insert_only", "replace_all", "replace_all");
        List<String> options = new ArrayList<>(List.of(
                pick("", "", "\"on_invalid\": \"skip\"", "\"on_invalid\": \"fail\""),
                pick("", "", "\"allow_empty\": true"),
                pick("", "", "\"opted_in_datasets\": [\"extras\"]")));
        options.removeIf(String::isEmpty);
        String json = "{" + String.join(", ", options) + "}";
        if (random.nextBoolean()) {
            return new Call("bundle", pick("'whole'", "'whole'", "'upper'", "'lower'"), tenant, mode, json);
        }
        String dataset = pick(
                lastStagedDataset, DATASETS.get(random.nextInt(DATASETS.size())).getKey());
        String id = "dq_dataset_id_fn('%s')".formatted(dataset);
        return new Call(
                "dataset",
                pick(id, "coalesce(%s, %s)".formatted(buildLoadIdSql(dataset, tenant), id)),
                tenant,
                mode,
                json);
    }

    private static String buildLoadIdSql(String dataset, String tenant) {
        return "(select load_id from dq_loads_tbl where (dataset_id, tenant_id) = (dq_dataset_id_fn('%s'), '%s'))"
                .formatted(dataset, tenant);
    }

    private String pickTenant() {
        return pick(Project.TENANT, Project.TENANT, Project.TENANT, Project.OTHER_TENANT);
    }

    private int pickKey() {
        return 1 + random.nextInt(KEY_COUNT);
    }

    private int pickAmount() {
        return pickValue(1 + random.nextInt(3), pick(-1, 11, 12));
    }

    /** Returns {@code key}, or as a fault any key. */
    private int pickValue(int key) {
        return pickValue(key, pickKey());
    }

    private <T> T pickValue(T valid, T faulty) {
        return random.nextInt(100) < faultPercentage ? faulty : valid;
    }

    private String pickSubset(String... choices) {
        return Stream.of(choices).filter(_ -> random.nextBoolean()).collect(joining(", "));
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
