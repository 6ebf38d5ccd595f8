package dev.stagecraft.testing;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.FileUtils;
import org.tukaani.xz.XZInputStream;

/**
 * A small project with what the release of schema version 1 generated for it. See {@code upgrade/README.md}.
 *
 * @param root holds {@code models}, {@code migrations} and the released entry points
 * @param hasExistingRegistry whether the datasets are in the user's own {@code dq_datasets_tbl}
 */
public record ReleasedProject(Path root, boolean hasExistingRegistry) {
    private static final String FIXTURE = "src/test/resources/upgrade/";

    public static final String OVERRIDE =
            "select dq_rule_override_fn('countries', 'short_name', p_severity => 'warning');";

    /** Leaves versions, a ledger, loaded rows, an override and failed rules. It runs on any release. */
    public static final String WORKLOAD = """
            select dq_dataset_clear_fn(dq_dataset_id_fn('countries'));
            insert into dq_countries_artefact_tbl (dataset_id, code, name)
            values (dq_dataset_id_fn('countries'), 'NO', 'Norge'), (dq_dataset_id_fn('countries'), 'SE', 'Sweden');
            select dq_publish_dataset_fn(dq_dataset_id_fn('countries'), '%1$s');
            update dq_countries_artefact_tbl set name = 'Kingdom of Norway' where code = 'NO';
            %3$s
            select dq_publish_dataset_fn(dq_dataset_id_fn('countries'), '%1$s');
            insert into dq_cities_artefact_tbl (dataset_id, name, country) values (dq_dataset_id_fn('cities'), 'Oslo', 'NO');
            select dq_publish_dataset_fn(dq_dataset_id_fn('cities'), '%1$s');
            insert into dq_cities_artefact_tbl (dataset_id, name, country) values (dq_dataset_id_fn('cities'), 'Bonn', 'DE');
            select dq_validate_dataset_fn(dq_dataset_id_fn('cities'), '%1$s');
            insert into dq_tags_artefact_tbl (dataset_id, name) values (dq_dataset_id_fn('tags'), 'red');
            select dq_publish_dataset_fn(dq_dataset_id_fn('tags'), '%2$s')""".formatted(Project.TENANT, Project.SYSTEM, OVERRIDE);

    /** The published rows, one line each. */
    public static final String PUBLISHED_DATA = """
            select 'country ' || to_jsonb(t)::text from geo_countries_tbl t
            union all select 'city ' || to_jsonb(t)::text from crm_cities_tbl t
            union all select 'tag ' || to_jsonb(t)::text from tags t
            union all select concat_ws(' ', 'ledger', name, dq_dataset_id) from crm_tags_ledger_tbl
            """;

    /** The published and staged rows, the verdicts, the overrides, the runs and their results. */
    public static final String STAGING_DATA = PUBLISHED_DATA + """
            union all select 'staged country ' || to_jsonb(t)::text from dq_countries_artefact_vw t
            union all select 'staged city ' || to_jsonb(t)::text from dq_cities_artefact_vw t
            union all select concat_ws(' ', 'failure', dataset_id, tenant_id, dq_row_id, rule, severity) from dq_validation_failures_vw
            union all select concat_ws(' ', 'override', rule, severity) from dq_validation_rules_tbl where severity_override is not null
            union all select concat_ws(' ', 'run', id, dataset_code, tenant_id, staged, rejected, ran_at, ran_by) from dq_validation_runs_tbl
            union all select concat_ws(' ', 'result', run_id, rule, status, evaluated, failed) from dq_validation_results_tbl
            """;

    /** The same with the publications, sorted. An existing registry keeps none. */
    public static final String USER_DATA = STAGING_DATA + """
            union all select concat_ws(' ', 'publication', id, publication_id, dataset_code, inserted, updated, published_at)
            from dq_publications_tbl order by 1""";

    public static ReleasedProject extract(Path root, boolean hasExistingRegistry) throws IOException {
        ReleasedProject released = new ReleasedProject(root, hasExistingRegistry);
        FileUtils.copyDirectory(
                new File(FIXTURE + "models"), root.resolve("models").toFile());
        if (hasExistingRegistry) {
            Files.delete(root.resolve("models/datasets.yaml"));
            released.project()
                    .file("stagecraft.yaml", "grants: {geo: [upgrade_service]}\nregistry: {table: dq_datasets_tbl}");
        }
        String directory = hasExistingRegistry ? "existing_registry/" : "generated_registry/";
        try (var tar = new TarArchiveInputStream(
                new XZInputStream(Files.newInputStream(Path.of(FIXTURE + "schema_version_1.tar.xz"))))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                if (entry.getName().startsWith(directory) && !entry.isDirectory()) {
                    Path file = root.resolve(entry.getName().substring(directory.length()));
                    Files.createDirectories(requireNonNull(file.getParent()));
                    Files.copy(tar, file);
                }
            }
        }
        return released;
    }

    public Project project() {
        return new Project(root.resolve("models"));
    }

    /** The text of a released file, by its path under {@code root}. */
    public String read(String path) throws IOException {
        return Files.readString(root.resolve(path));
    }

    /** The user's own objects, which precede Stagecraft's. Some have names that the registry has under other settings. */
    public String getSetupSql() {
        return """
                create table tags (name text primary key);
                create function dq_close_fn() returns text return 'mine';
                create procedure dq_nightly_pr() language sql as 'select 1';
                """ + (hasExistingRegistry ? """
                        create table dq_datasets_tbl (id uuid primary key, code text, artefact_type text);
                        insert into dq_datasets_tbl select md5(code)::uuid, code, code from unnest('{countries, cities, tags}'::text[]) code;
                        create function dq_datasets_upsert_fn() returns text return 'mine';
                        """ : "");
    }
}
