package dev.stagecraft.plan.scenario;

import dev.stagecraft.model.Artefact;
import dev.stagecraft.plan.scenario.Scenario.Call;
import dev.stagecraft.plan.scenario.Scenario.Step;
import dev.stagecraft.sql.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** The steps of a scenario. Those that a database may deny come last, so that skipping them upsets no other. */
final class Steps {
    private final Subject subject;
    private final Samples samples;
    private final Obstacles obstacles;
    private final List<Integer> all;
    private final List<Step> steps = new ArrayList<>();
    private List<String> needs = List.of();

    private Steps(Subject subject, Samples samples, Obstacles obstacles) {
        this.subject = subject;
        this.samples = samples;
        this.obstacles = obstacles;
        all = samples.all(1);
    }

    static List<Step> of(Subject subject, Samples samples, Obstacles obstacles) {
        Steps steps = new Steps(subject, samples, obstacles);
        steps.refusals();
        if (!subject.byHand()) {
            steps.firstPublish();
            steps.otherTenant();
            steps.removal(steps.change());
        }
        return List.copyOf(steps.steps);
    }

    private void refusals() {
        refused("an unknown mode is refused", new Call("merge", all), "unknown mode");
        refused("an empty replace_all is refused", new Call("replace_all"), "is empty");
        if (subject.publish().systemOnly() && subject.entity().tenant()) {
            refused("any tenant but the system's is refused", new Call("upsert", all).forOtherTenant(), "system_only");
        }
        boolean repeatable = subject.entity().staging().indexes().stream().noneMatch(Artefact.Index::unique)
                && subject.own()
                        .target()
                        .values()
                        .keySet()
                        .containsAll(subject.entity().key());
        Call repeated = all.size() == 2 ? new Call("upsert", 1, 2, 2) : new Call("upsert", 1, 1);
        String fail = subject.publish().skipsInvalid() ? "{\"on_invalid\": \"fail\"}" : "{}";
        needs(Need.PUBLISH);
        if (repeatable) {
            refused("a repeated key is refused", repeated.with(fail), "model.key_unique");
        }
        if (samples.brokenRule() != null) {
            refused(
                    "a broken rule is refused",
                    new Call("upsert", Samples.BROKEN).with(fail),
                    samples.brokenRule().name());
        }
        if (repeatable && !subject.byHand()) {
            counts(
                    "a dry run that skips invalid rows counts them",
                    repeated.with("{\"on_invalid\": \"skip\", \"dry_run\": true}"),
                    all.size() == 2 ? "inserted 1, rejected 2" : "rejected 2",
                    "rejected 2");
        }
        if (!subject.byHand()) {
            equal("nothing is stored so far", "pg_temp.stored()", "'{}'::text[]");
        }
    }

    private void firstPublish() {
        counts("the first publish inserts", new Call("upsert", all), "inserted " + all.size(), "^inserted ");
        stored("the store holds the staged rows", all);
        further(all);
        counts("upsert again skips", new Call("upsert", all), "skipped " + all.size(), "^skipped \\d+$");
        counts("insert_only again skips", new Call("insert_only", all), "skipped " + all.size(), "^skipped \\d+$");
        needs(Need.PUBLISH, Need.REPLACE);
        counts("replace_all again skips", new Call("replace_all", all), "skipped " + all.size(), "^skipped \\d+$");
        needs(Need.PUBLISH);
        versions("the repeats add no version", false);
    }

    private void otherTenant() {
        Call call = new Call("insert_only", all).forOtherTenant();
        if (subject.hasTenants()) {
            counts("a second tenant has its own", call, "inserted " + all.size(), "^inserted ");
        } else if (!subject.entity().tenant()) {
            counts("the tenant is ignored", call, "skipped " + all.size(), "^skipped \\d+$");
        }
    }

    /** Gives the sample row that the first key has afterwards. */
    private int change() {
        if (!samples.rows().containsKey(Samples.CHANGED)) {
            return 1;
        }
        int changed = Samples.CHANGED;
        counts(
                "insert_only skips a changed row",
                new Call("insert_only", changed),
                "skipped 1",
                "^(inserted \\d+, )?skipped \\d+$");
        stored("the stored row stays as it was", all);
        needs(Need.PUBLISH, Need.CHANGE);
        counts("upsert updates a changed row", new Call("upsert", changed), "updated 1", "updated ");
        stored("the store holds the change, and loses no row", samples.all(changed));
        further(List.of(changed));
        versions("the earlier version is kept", true);
        // If the change is skipped for being none, the changed row stands for the first.
        return changed;
    }

    private void removal(int kept) {
        needs(Need.PUBLISH, Need.REPLACE);
        if (samples.sameScope()) {
            counts(
                    "replace_all closes the other row",
                    new Call("replace_all", kept),
                    "deleted 1, skipped 1",
                    "^deleted ");
            stored("only the staged row is live", List.of(kept));
        }
        if (subject.hasTenants()) {
            equal(
                    "the other tenant's rows are as they were",
                    "pg_temp.stored(2)",
                    "pg_temp.samples(" + Call.array(all) + ", 2)");
        }
        if (samples.sameScope() && subject.model().settings().registry() == null) {
            counts("another dataset restores it", new Call("upsert", 2).fromOtherDataset(), "inserted 1", "inserted ");
            if (subject.publish().closesTenant()) {
                counts(
                        "replace_all closes that row too",
                        new Call("replace_all", kept),
                        "deleted 1, skipped 1",
                        "^deleted ");
            } else {
                counts("replace_all leaves that row", new Call("replace_all", kept), "skipped 1", "^skipped \\d+$");
            }
        }
    }

    /** What the steps from here on ask of the database. */
    private void needs(Need... asked) {
        needs = Stream.of(asked).filter(obstacles::mayDeny).map(Need::toString).toList();
    }

    private void refused(String description, Call call, String message) {
        steps.add(new Scenario.Refused(description, needs, call, message));
    }

    /** Further stores add to the counts, so then only a pattern can be told. */
    private void counts(String description, Call call, String exact, String pattern) {
        boolean alone = subject.entity().targets().size() == 1;
        steps.add(new Scenario.Counts(description, needs, call, alone ? exact : pattern, alone));
    }

    private void stored(String description, List<Integer> rows) {
        equal(description, "pg_temp.stored()", "pg_temp.samples(" + Call.array(rows) + ")");
    }

    private void further(List<Integer> rows) {
        if (subject.entity().targets().size() > 1) {
            equal("the further stores hold their rows", "pg_temp.unwritten(" + Call.array(rows) + ")", "'{}'::text[]");
        }
    }

    /** An existing table may number its versions as it likes, so they are only counted. */
    private void versions(String description, boolean changed) {
        if (subject.store().history()) {
            String numbers = String.join(", ", Collections.nCopies(all.size(), "1")) + (changed ? ", 2" : "");
            String count = String.valueOf(all.size() + (changed ? 1 : 0));
            equal(description, "pg_temp.versions()", Sql.literal(subject.store().generated() ? numbers : count));
        }
    }

    private void equal(String description, String actual, String expected) {
        steps.add(new Scenario.Equal(description, needs, actual, expected));
    }
}
