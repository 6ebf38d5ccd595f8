package dev.stagecraft.database.gate;

import dev.stagecraft.database.DowngradeCheck;
import dev.stagecraft.database.Registry;
import dev.stagecraft.database.RegistryVersion;
import dev.stagecraft.database.Session;
import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.model.Bundle;
import dev.stagecraft.model.Dataset;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.EntityId;
import dev.stagecraft.model.Model;
import dev.stagecraft.naming.EntityNames;
import dev.stagecraft.naming.Names;
import dev.stagecraft.plan.Plan;
import dev.stagecraft.plan.SeedPlan;
import dev.stagecraft.plan.Stamp;
import dev.stagecraft.sql.Sql;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Where a server differs from the models, in what one call would use. What only the server knows does not count. */
final class Staleness {
    /** A dataset as the server has it. It is {@code restaged} if its rows are not those of a seed. */
    private record Found(
            String code,
            String type,
            Stamp stamp,
            boolean restaged,
            @Nullable String seedHash) {}

    private final Session session;
    private final Model model;
    private final Names names;
    private final int checkoutMigration;
    private final Map<String, Dataset> datasets = new HashMap<>();
    private final Set<String> differences = new TreeSet<>();
    private boolean needsMigration;

    /** {@code checkoutMigration} is the number of the checkout's latest migration, or 0 if it has none. */
    Staleness(Session session, Model model, int checkoutMigration) {
        this.checkoutMigration = checkoutMigration;
        this.session = session;
        this.model = model;
        names = new Names(model.settings());
        model.datasets().forEach(dataset -> datasets.put(dataset.code(), dataset));
    }

    /** This comes first, since the other comparisons call the registry. */
    void requireRegistry(String stamp) throws SQLException {
        List<String> recorded = session.execute("select obj_description(to_regclass("
                + Sql.literal(names.dq("entities_tbl").toString()) + "), 'pg_class')");
        if (!recorded.contains(stamp)) {
            differences.add(
                    "the shared " + names.prefix() + "dq_ functions are those of another version of Stagecraft");
        }
        refuseIfAny();
    }

    /**
     * Compares some datasets and those that are validated with them, and their entities.
     *
     * @param tenant the tenant whose loads take the place of seeds
     * @param isRestaging whether the rows of {@code ids} are about to be replaced
     */
    void datasets(List<UUID> ids, UUID tenant, boolean isRestaging, Gate.Stamps stamps)
            throws SQLException, IOException {
        List<Found> touched = session.query(
                """
                select code, artefact_type, shape_hash, sql_hash, not seeded or d.id = any (?::uuid[]), seed_hash
                from %s d join %s using (artefact_type)
                left join lateral (select seeded, seed_hash from %s
                                   where dataset_id = d.id and (tenant_id is null or tenant_id = %s(d.id, ?))
                                   order by tenant_id nulls last limit 1) l on true
                where d.id in (select g.dataset_id from unnest(?::uuid[]) a (id), %s(a.id, false) g)""".formatted(
                                names.dq("known_datasets_vw"),
                                names.dq("entities_tbl"),
                                names.dq("loads_tbl"),
                                names.dq("get_load_tenant_fn"),
                                names.dq("group_fn")),
                row -> new Found(
                        row.getString(1),
                        row.getString(2),
                        new Stamp(row.getString(3), row.getString(4)),
                        row.getBoolean(5),
                        row.getString(6)),
                Session.array(isRestaging ? ids : List.of()),
                tenant,
                Session.array(ids));
        Map<String, Entity> staged = new HashMap<>();
        model.staged().forEach(entity -> staged.put(names.of(entity).artefactType(), entity));
        Map<EntityId, Stamp> recorded = new TreeMap<>();
        for (Found found : touched) {
            Entity entity = staged.get(found.type());
            if (entity != null) {
                recorded.put(entity.id(), found.stamp());
            }
            Dataset dataset = datasets.get(found.code());
            if (dataset != null) {
                compare(dataset, found);
            }
        }
        stamps.expected(recorded).forEach((id, stamp) -> compare(id, stamp, recorded.getOrDefault(id, stamp)));
    }

    private void compare(EntityId id, Stamp modelled, Stamp recorded) {
        if (!modelled.shape().equals(recorded.shape())) {
            needsMigration = true;
            differences.add("entity " + id + " has other tables");
        } else if (!modelled.equals(recorded)) {
            differences.add("entity " + id + " has other rules or another publish");
        }
    }

    private void compare(Dataset dataset, Found found) throws SQLException, IOException {
        EntityNames entity = names.of(model.entity(dataset.entity()));
        Dataset.Seed seed = dataset.seed();
        if (!entity.artefactType().equals(found.type())) {
            needsMigration = true;
            differences.add("dataset " + dataset.code() + " holds '" + found.type() + "', and not '"
                    + entity.artefactType() + "' of entity " + dataset.entity());
        } else if (seed != null
                && !found.restaged()
                && !SeedPlan.hash(seed, dataset.format(), entity).equals(found.seedHash())) {
            differences.add("dataset " + dataset.code() + " of entity " + dataset.entity() + " was not seeded from "
                    + seed.name() + " as it is now");
        }
        List<String> dependencies = session.query(
                "select code from " + names.dq("known_dependencies_vw") + " join " + names.dq("known_datasets_vw")
                        + " on id = dependency_id where dataset_id = " + names.dq("dataset_id_fn") + "(?)",
                row -> row.getString(1),
                dataset.code());
        if (!modelled(dependencies).equals(modelled(dataset.dependsOn()))) {
            differences.add("dataset " + dataset.code() + " depends on other datasets");
        }
    }

    private Set<String> modelled(List<String> codes) {
        return codes.stream().filter(datasets::containsKey).collect(Collectors.toSet());
    }

    void bundle(String code) throws SQLException {
        Set<Bundle.Member> members = new HashSet<>(session.query(
                "select code, optional from " + names.dq("dataset_bundle_members_tbl") + " join "
                        + names.dq("known_datasets_vw") + " on id = dataset_id where bundle_code = ?",
                row -> new Bundle.Member(row.getString(1), row.getBoolean(2)),
                code));
        members.removeIf(member -> !datasets.containsKey(member.dataset()));
        if (model.bundles().stream()
                .anyMatch(bundle -> bundle.code().equals(code) && !members.equals(Set.copyOf(bundle.members())))) {
            differences.add("bundle " + code + " has other members");
        }
    }

    /** The hint says which side is newer, and advises a change of the database only if that is no downgrade. */
    void refuseIfAny() throws SQLException {
        if (!differences.isEmpty()) {
            DowngradeCheck.rejectNewerDatabase(session, model, checkoutMigration);
            throw new Refusal("The database differs from the models, so nothing was run. There:\n    "
                    + String.join("\n    ", differences) + "\n    hint: "
                    + formatHint(RegistryVersion.read(session, names)));
        }
    }

    private String formatHint(RegistryVersion database) {
        int pluginVersion = Plan.of(model, Map.of(), _ -> false).registryVersion();
        if (database.schemaVersion() > pluginVersion) {
            return "the database is newer: its registry has schema version " + database.schemaVersion()
                    + ", and this plugin's has " + pluginVersion + ". Upgrade Stagecraft";
        } else if (database.migration() == 0) {
            return "the database records no migration, so either side may be newer. If the database is, update the"
                    + " checkout. If the checkout is, "
                    + (needsMigration ? Registry.MIGRATE : "run mvn stagecraft:apply, or apply the migrations");
        } else if (database.migration() < checkoutMigration) {
            return "the checkout is newer: it is at migration " + checkoutMigration + ", and the database at "
                    + database.migration() + ". Apply the migrations that have not run";
        }
        return "both are at migration " + checkoutMigration
                + ", so one side has changes that no migration holds. If the"
                + " database has them, update the checkout. If the models do, run mvn stagecraft:migrate, and apply what"
                + " it writes";
    }
}
