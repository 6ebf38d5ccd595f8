package dev.stagecraft.mojo;

import dev.stagecraft.archetype.RegistryStamp;
import dev.stagecraft.database.Session;
import dev.stagecraft.database.gate.FileGate;
import dev.stagecraft.database.gate.Gate;
import dev.stagecraft.database.gate.Outcome;
import dev.stagecraft.database.gate.Request;
import dev.stagecraft.database.staging.LoadRequest;
import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.diagnostic.Spelling;
import dev.stagecraft.generate.Modelled;
import dev.stagecraft.model.Bundle;
import dev.stagecraft.model.Dataset;
import dev.stagecraft.model.Model;
import dev.stagecraft.report.Progress;
import dev.stagecraft.report.Report;
import dev.stagecraft.report.Summary;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** What {@code validate} and {@code publish} share: what they work on, and how they report it. */
abstract class GateMojo extends DatasetMojo {
    /** The code of a bundle, in place of {@code dataset}. */
    @Parameter(property = "stagecraft.bundle")
    private @Nullable String bundle;

    /** The id that {@code load} printed. The goal works on exactly those rows, and is refused once they are replaced. */
    @Parameter(property = "stagecraft.load")
    private @Nullable String load;

    /** A CSV file to load in the same transaction. The staged rows change only if it is published. */
    @Parameter(property = "stagecraft.file")
    private @Nullable File file;

    /** The character set of {@code file}, such as <code>windows-1252</code>. By default it is the dataset's. */
    @Parameter(property = "stagecraft.encoding")
    private @Nullable String encoding;

    /** The mode of the publish: {@code upsert}, {@code insert_only} or {@code replace_all}. */
    @Parameter(property = "stagecraft.mode", defaultValue = "upsert")
    private String mode;

    /** The models' parameters and the options, as a JSON object or as {@code party_id=...,on_invalid=skip}. */
    @Parameter(property = "stagecraft.params")
    private @Nullable String params;

    abstract Outcome call(Gate gate) throws SQLException;

    /** Says how it ended, or fails the build. */
    abstract void conclude(Outcome outcome);

    @Override
    final Optional<String> subject() {
        return Optional.ofNullable(bundle == null ? dataset : bundle);
    }

    @Override
    final Task prepare() {
        // If this run ends before its rules, the last one's report must not pass for its own.
        Report.discard(reportFolder());
        // The embedded database always fits the models.
        Optional<Modelled> compared = address()
                .map(server ->
                        new Modelled(models(), templates(), inputs(), scratch().resolve("agreed.txt")));
        Model model = compared.map(Modelled::model).orElseGet(this::model);
        Request request = request(model);
        LoadRequest fileToLoad = file == null || request.isBundle() || request.loadId() != null
                ? null
                : createLoadRequest(model, file, encoding);
        return database -> {
            Gate gate = new Gate(database, model, request);
            if (compared.isPresent()) {
                gate.requireCurrent(
                        RegistryStamp.TEXT, compared.get()::stamps, getCheckoutMigration(), fileToLoad != null);
            }
            if (!isTenantGiven() && fileToLoad == null) {
                gate.rejectTenantLoads();
            }
            Supplier<String> state = () -> "Still working on " + request.code();
            Outcome outcome;
            if (fileToLoad == null) {
                outcome = withProgress(state, () -> call(gate));
                report(database, model, outcome);
            } else {
                FileGate fileGate = new FileGate(database, model, request, fileToLoad);
                outcome = withProgress(
                        state,
                        () -> fileGate.run(this::call, this::logLoad, result -> report(database, model, result)));
            }
            conclude(outcome);
        };
    }

    /** Every outcome comes through here, that of a refused publish too, while the database is still open. */
    private void report(Session database, Model model, Outcome outcome) {
        new Summary(outcome).lines().forEach(getLog()::info);
        Path folder = reportFolder();
        try (Progress progress = progress(() -> "Still writing the report")) {
            Report.Written report = Report.write(database, model, outcome, folder);
            report.places().forEach(getLog()::info);
            getLog().info("Report: " + report.page());
        } catch (SQLException | IOException | UncheckedIOException e) {
            // The build must still say whether the rows were published.
            getLog().error("The report cannot be written into " + folder + ": " + e.getMessage());
        }
    }

    private Path reportFolder() {
        return scratch().resolve("report");
    }

    private Request request(Model model) {
        if ((dataset == null) == (bundle == null)) {
            throw new Refusal("Name either a dataset, with -Dstagecraft.dataset, or a bundle, with -Dstagecraft.bundle."
                    + "\n    datasets: "
                    + Spelling.hint(
                            "", model.datasets().stream().map(Dataset::code).toList())
                    + "\n    bundles: "
                    + Spelling.hint(
                            "", model.bundles().stream().map(Bundle::code).toList()));
        }
        return new Request(
                bundle != null,
                Objects.requireNonNullElse(bundle, dataset),
                getTargetTenant(model),
                mode,
                Objects.toString(params, ""),
                findLoadId(model).orElse(null));
    }

    /** The load that {@code load} names, or the one that this build has made from {@code file}. */
    private Optional<UUID> findLoadId(Model model) {
        Optional<CompletedLoad> completed = findCompletedLoad();
        if (load != null) {
            if (bundle != null || file != null) {
                throw new Refusal("stagecraft.load names the rows of one dataset, so leave out stagecraft."
                        + (bundle == null ? "file." : "bundle."));
            }
            return Optional.of(parseUuid("load", load, "the id that the load goal printed"));
        } else if (file == null) {
            if (completed.isEmpty() && session.getUserProperties().containsKey("stagecraft.encoding")) {
                throw new Refusal("stagecraft.encoding applies to stagecraft.file. Name a file, or leave it out.");
            }
            return Optional.empty();
        } else if (bundle == null) {
            LoadRequest requested = createLoadRequest(model, file, encoding);
            return completed.filter(earlier -> earlier.satisfies(requested)).map(CompletedLoad::loadId);
        } else if (completed.isEmpty()) {
            throw new Refusal("stagecraft.file holds the rows of one dataset, but " + bundle + " is a bundle."
                    + " Name the dataset instead, or run the load goal first.");
        }
        return Optional.empty();
    }
}
