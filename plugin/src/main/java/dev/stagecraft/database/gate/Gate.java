package dev.stagecraft.database.gate;

import dev.stagecraft.database.Registry;
import dev.stagecraft.database.ServerError;
import dev.stagecraft.database.Session;
import dev.stagecraft.database.gate.Outcome.Change;
import dev.stagecraft.database.gate.Outcome.Count;
import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.model.EntityId;
import dev.stagecraft.model.Model;
import dev.stagecraft.naming.Names;
import dev.stagecraft.plan.Stamp;
import dev.stagecraft.sql.SqlName;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Calls the database's functions that validate and publish, and collects what they record. */
public final class Gate {
    private static final int SAMPLES = 5;

    /** The class of errors for a missing object or right. */
    private static final String NOT_ALLOWED = "42";

    private final Session session;
    private final Model model;
    private final Names names;
    private final Request request;

    /** A bundle's code, or a dataset's id. */
    private final String subject;

    /** Recorded with each run among its parameters, which tells this call's runs from those of other sessions. */
    private final String call = UUID.randomUUID().toString();

    private final String params;
    private final String lastRunBefore;

    public Gate(Session session, Model model, Request request) throws SQLException {
        this.session = session;
        this.model = model;
        this.request = request;
        names = new Names(model.settings());
        Registry registry = new Registry(session, model);
        subject = request.isBundle()
                ? registry.bundle(request.code())
                : registry.dataset(request.code()).id().toString();
        lastRunBefore = session.transaction(
                        () -> session.execute("select coalesce(max(id), 0) from " + names.dq("validation_runs_tbl")))
                .getFirst();
        params = session.transaction(() -> Params.json(session, request.params(), model, call));
    }

    /** A validation or a publish. */
    public interface Call {
        Outcome run(Gate gate) throws SQLException;
    }

    /** What the models say that a server should have recorded. */
    public interface Stamps {
        /** The stamps of the entities for which the server has these. */
        Map<EntityId, Stamp> expected(Map<EntityId, Stamp> recorded) throws IOException;
    }

    /**
     * Refuses if the server would run other rules, mappings or seeds than those of the models.
     *
     * @param registry the stamp of this version's registry
     * @param checkoutMigration the number of the checkout's latest migration, or 0 if it has none
     * @param isRestaging whether the call replaces the dataset's rows, so that its seed does not matter
     */
    public void requireCurrent(String registry, Stamps stamps, int checkoutMigration, boolean isRestaging)
            throws SQLException, IOException {
        Staleness staleness = new Staleness(session, model, checkoutMigration);
        staleness.requireRegistry(registry);
        if (request.isBundle()) {
            staleness.bundle(request.code());
        }
        staleness.datasets(asked(), request.tenant(), isRestaging, stamps);
        staleness.refuseIfAny();
    }

    /** For a call that names no tenant: refuses if a tenant's load may be what was meant. */
    public void rejectTenantLoads() throws SQLException {
        List<String> tenants = session.query(
                "select tenant_id from " + names.dq("loads_tbl") + " where dataset_id = any (?::uuid[])"
                        + " and tenant_id <> ?::uuid and load_id = coalesce(?::uuid, load_id) order by 1 limit 1",
                row -> row.getString(1),
                Session.array(asked()),
                request.tenant(),
                request.loadId());
        if (!tenants.isEmpty()) {
            throw new Refusal("Tenant " + tenants.getFirst() + " has a load of " + request.code()
                    + ", so the goal needs -Dstagecraft.tenant: a tenant's uuid, or the word system.");
        }
    }

    /** The datasets that were asked for, in the order of publishing. */
    private List<UUID> asked() throws SQLException {
        return request.isBundle()
                ? session.query(
                        "select dataset_id from " + names.dq("bundle_plan_fn") + "(?, ?) order by step",
                        row -> row.getObject(1, UUID.class),
                        subject,
                        params)
                : List.of(UUID.fromString(subject));
    }

    /** Runs all rules and, if one is named, reports that one only. */
    public Outcome validate(@Nullable String rule) throws SQLException {
        runRules(rule);
        return new Outcome(request, findings(rule), false, false, List.of(), List.of(), null, false);
    }

    private void runRules(@Nullable String rule) throws SQLException {
        session.transaction(() -> session.query(
                "select count(*) from " + function("validate") + "(?, ?, jsonb_strip_nulls(jsonb_build_object("
                        + "'mode', ?::text, 'rule', ?::text)) || ?::jsonb)",
                row -> row.getLong(1),
                getFirstArgument(),
                request.tenant(),
                request.mode(),
                rule,
                params));
    }

    /** The subject, or the requested load. The functions would also take a load of another dataset. */
    private String getFirstArgument() throws SQLException {
        UUID loadId = request.loadId();
        if (loadId == null) {
            return subject;
        } else if (!session.hasRows(
                "%s where load_id = '%s' and dataset_id = '%s'".formatted(names.dq("loads_tbl"), loadId, subject))) {
            throw new Refusal("Load " + loadId + " is no current load of " + request.code()
                    + ": it was replaced or discarded, or belongs to another dataset. Run the load goal again.");
        }
        return loadId.toString();
    }

    /** Publishes, or tries to and undoes it. A refusal is part of the outcome, beside the results that explain it. */
    public Outcome publish(boolean asDryRun) throws SQLException {
        boolean dryRun = asDryRun
                || session.query("select (?::jsonb ->> 'dry_run')::boolean", row -> row.getBoolean(1), params)
                        .get(0);
        List<Count> counts = new ArrayList<>();
        List<Change> changes;
        try {
            // With a transaction of its own making, the server would commit even after the connection was lost.
            changes = session.transaction(() -> {
                session.each(
                        "select * from " + function("publish") + "(?, ?, ?, '{\"sample\": " + SAMPLES
                                + "}' || ?::jsonb || jsonb_build_object('dry_run', ?::boolean))",
                        row -> counts.add(new Count(
                                request.isBundle() ? row.getString("dataset") : request.code(),
                                row.getString("action"),
                                row.getLong("record_count"))),
                        getFirstArgument(),
                        request.tenant(),
                        request.mode(),
                        params,
                        dryRun);
                List<Change> samples = dryRun ? SampleChanges.of(session) : List.of();
                // Within a caller's transaction, a deferred constraint would otherwise fail only at its commit.
                session.execute("set constraints all immediate");
                return samples;
            });
        } catch (SQLException e) {
            return refused(e, dryRun);
        }
        return new Outcome(request, findings(null), true, dryRun, counts, changes, null, false);
    }

    /** The error has rolled the results back, so a validation records them again. */
    private Outcome refused(SQLException refusal, boolean dryRun) throws SQLException {
        ServerError error = new ServerError(refusal);
        if (error.isAboutTheServer() || String.valueOf(refusal.getSQLState()).startsWith(NOT_ALLOWED)) {
            throw refusal;
        }
        try {
            runRules(null);
        } catch (SQLException e) {
            refusal.addSuppressed(e);
        }
        Findings findings = findings(null);
        if (findings.datasets().isEmpty()) {
            throw refusal;
        }
        String message = error.isFailedValidation() ? error.message() : error.toString();
        return new Outcome(request, findings, true, dryRun, List.of(), List.of(), message, false);
    }

    private SqlName function(String verb) {
        return names.dq(verb + (request.isBundle() ? "_bundle_fn" : "_dataset_fn"));
    }

    private Findings findings(@Nullable String rule) throws SQLException {
        return session.transaction(() -> new Runs(session, names, asked(), rule).of(call, lastRunBefore));
    }
}
