package dev.stagecraft.rules;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import java.util.List;

/** One validation of a dataset, as text to assert on. */
record Results(Staging staging) {

    static Results of(Staging staging) {
        staging.database().rows("select from dq_validate_dataset_fn(%s, '%s')".formatted(staging.id(), Project.TENANT));
        return new Results(staging);
    }

    /** For each of the author's rules, {@code name status failed/evaluated}, and then the failing rows if any. */
    List<String> lines() {
        return results("""
                concat_ws(' ', x.rule, status, failed || '/' || evaluated, (
                    select array_agg(dq_row_id order by dq_row_id) from dq_validation_failures_vw f
                    where f.dataset_id = %s and f.rule = x.rule))""".formatted(staging.id()));
    }

    /** The same without the names, for comparing rules that are named differently. */
    List<String> outcomes() {
        return lines().stream()
                .map(line -> line.substring(line.indexOf(' ') + 1))
                .toList();
    }

    List<String> results(String columns) {
        return staging.database().rows("""
                select %s from dq_validation_results_tbl x
                join dq_validation_rules_tbl r on r.rule = x.rule and r.artefact_type = '%s'
                where run_id = (select max(id) from dq_validation_runs_tbl where dataset_id = %s)
                  and x.rule not like 'model.%%'
                order by position""".formatted(columns, staging.artefactType(), staging.id()));
    }
}
