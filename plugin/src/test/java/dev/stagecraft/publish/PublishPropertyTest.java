package dev.stagecraft.publish;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.testing.Project;
import dev.stagecraft.testing.Staging;
import dev.stagecraft.testing.TestDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random stagings and publishes agree with a simple model in counts, live rows and history. */
@Tag("sql")
class PublishPropertyTest {
    private static final List<String> MODES = List.of("upsert", "insert_only", "replace_all");

    private record Version(String note, String dataset, boolean live) {}

    /** The versions of each key, by {@code tenant|code}. */
    private final Map<String, List<Version>> store = new TreeMap<>();

    @ParameterizedTest
    @CsvSource({"1, dataset, 0", "2, tenant, 0", "3, dataset, 3000", "4, tenant, 3000"})
    void theDatabaseAgrees(long seed, String scope, int otherRows, @TempDir Path folder) {
        Random random = new Random(seed);
        try (TestDatabase database = Project.of(
                        folder, PublishTest.CURRENCY + "publish: {replace_scope: " + scope + "}")
                .database()) {
            // Beside many rows of another tenant a publish reads the store by an index, row by row or all at once.
            database.execute(
                    "insert into refdata_currencies_tbl (tenant_id, code) select '%s', n from generate_series(1, %d) n"
                            .formatted(Project.SYSTEM, otherRows));
            List<Staging> datasets =
                    List.of(Staging.of(database, "one", "currencies"), Staging.of(database, "two", "currencies"));
            for (int step = 0; step < 80; step++) {
                Staging dataset = datasets.get(random.nextInt(2));
                Map<String, String> rows = new TreeMap<>();
                random.ints(random.nextInt(10), 0, 8)
                        .forEach(code ->
                                rows.put("K" + code, List.of("null", "x", "y").get(random.nextInt(3))));
                dataset.rows(
                        "code, note",
                        rows.entrySet().stream()
                                .map(row -> "'%s', nullif('%s', 'null')".formatted(row.getKey(), row.getValue()))
                                .toArray(String[]::new));
                String tenant = random.nextBoolean() ? Project.TENANT : Project.OTHER_TENANT;
                String mode = MODES.get(random.nextInt(3));

                assertThat(dataset.publish(tenant, mode, "{\"allow_empty\": true}"))
                        .as("step " + step)
                        .isEqualTo(publish(rows, dataset.code(), tenant, mode, scope.equals("tenant")));
                assertThat(database.rows("""
                        select tenant_id, code, version, note, valid_to = 'infinity',
                               valid_to <= lead(valid_from, 1, 'infinity') over (partition by tenant_id, code order by version)
                        from refdata_currencies_tbl where tenant_id <> '%s' order by 1, 2, 3""".formatted(Project.SYSTEM))).isEqualTo(history());
            }
            assertThat(database.value(
                            "select bool_or(probed <> '{}'), bool_or(probed = '{}') from dq_validation_runs_tbl"))
                    .isEqualTo("t|t");
        }
    }

    private String publish(Map<String, String> rows, String dataset, String tenant, String mode, boolean closesTenant) {
        Map<String, Integer> counts = new TreeMap<>();
        rows.forEach((code, note) -> {
            List<Version> versions = store.computeIfAbsent(tenant + "|" + code, key -> new ArrayList<>());
            Optional<Version> live = versions.stream().filter(Version::live).findFirst();
            boolean skipped = live.filter(version ->
                            mode.equals("insert_only") || version.note().equals(note))
                    .isPresent();
            counts.merge(live.isEmpty() ? "inserted" : skipped ? "skipped" : "updated", 1, Integer::sum);
            if (!skipped) {
                close(versions);
                versions.add(new Version(note, dataset, true));
            }
        });
        store.forEach((key, versions) -> {
            Version last = versions.get(versions.size() - 1);
            if (mode.equals("replace_all")
                    && key.startsWith(tenant)
                    && last.live()
                    && !rows.containsKey(key.substring(tenant.length() + 1))
                    && (closesTenant || last.dataset().equals(dataset))) {
                close(versions);
                counts.merge("deleted", 1, Integer::sum);
            }
        });
        return counts.entrySet().stream()
                .map(count -> count.getKey() + " " + count.getValue())
                .collect(joining(", "));
    }

    private static void close(List<Version> versions) {
        versions.replaceAll(version -> new Version(version.note(), version.dataset(), false));
    }

    private List<String> history() {
        List<String> rows = new ArrayList<>();
        store.forEach((key, versions) -> IntStream.range(0, versions.size())
                .forEach(i -> rows.add(key + "|" + (i + 1) + "|"
                        + versions.get(i).note() + (versions.get(i).live() ? "|t|t" : "|f|t"))));
        return rows;
    }
}
