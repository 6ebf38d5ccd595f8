package dev.stagecraft.mojo;

import dev.stagecraft.database.Address;
import dev.stagecraft.database.Connecting;
import dev.stagecraft.database.DowngradeCheck;
import dev.stagecraft.database.Schema;
import dev.stagecraft.database.Session;
import dev.stagecraft.database.embedded.EmbeddedServer;
import dev.stagecraft.database.embedded.Workspace;
import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.generate.Pipeline;
import dev.stagecraft.migration.Migrations;
import dev.stagecraft.model.Model;
import dev.stagecraft.report.Progress;
import java.io.File;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** A goal that works on the models' database: the user's, or else the embedded one. */
abstract class DatabaseMojo extends EmbeddedMojo {
    private static final Duration PROGRESS = Duration.ofSeconds(5);

    /** The directory of migrations. The latest one tells whether the database is newer than the checkout. */
    @Parameter(property = "stagecraft.migrations", defaultValue = MigrateMojo.MIGRATIONS)
    private File migrations;

    private @Nullable Schema schema;

    /** A goal's work on an open database. */
    interface Task {
        void run(Session database) throws SQLException, IOException;
    }

    /** Reads the models and checks the goal's parameters, while the user's database is connected to. */
    abstract Task prepare();

    /** The code of the dataset or bundle that it works on, if it was given one. */
    Optional<String> subject() {
        return Optional.empty();
    }

    /** The embedded database is first made to fit the models. */
    @Override
    final void run() throws SQLException, IOException {
        Optional<String> anothers = subject()
                .filter(session.getUserProperties()::containsValue)
                .filter(new Reactor(session, project, models())::leavesToAnother);
        if (anothers.isPresent()) {
            getLog().info("Skipped: another module declares " + anothers.get());
            return;
        }
        Optional<Address> address = address();
        if (address.isPresent()) {
            try (Connecting connecting = new Connecting(address.get())) {
                Task task = prepare();
                getLog().info("Database: " + address.get());
                runTask(task, connecting.session());
            }
            return;
        }
        Task task = prepare();
        try (EmbeddedServer server = startEmbedded()) {
            Workspace workspace = new Workspace(server, schema(), getLog()::info, getLog()::warn);
            try (Session database =
                    Session.open(withProgress(() -> "Still preparing the embedded database", workspace::prepare))) {
                runTask(task, database);
            }
        }
    }

    private void runTask(Task task, Session database) throws SQLException, IOException {
        database.setWarningListener(getLog()::warn);
        try {
            task.run(database);
        } catch (Refusal refusal) {
            // On a newer database, a hint to apply or to migrate would be advice to downgrade it.
            if (String.valueOf(refusal.getMessage()).matches("(?s).*stagecraft:(apply|migrate).*")) {
                DowngradeCheck.rejectNewerDatabase(database, model(), getCheckoutMigration());
            }
            throw refusal;
        }
    }

    /** The models. Only the embedded database needs their SQL as well, which takes much longer. */
    final Model model() {
        return address().isPresent() ? Pipeline.model(models()) : schema().model();
    }

    /** The number of the checkout's latest migration, or 0 if it has none. */
    final int getCheckoutMigration() throws IOException {
        return new Migrations(migrations.toPath()).getLatestNumber();
    }

    final Schema schema() {
        if (schema == null) {
            schema = schema(Pipeline.run(models(), templates()));
        }
        return schema;
    }

    final <T> T withProgress(Supplier<String> state, Session.Work<T> work) throws SQLException {
        try (Progress progress = progress(state)) {
            return work.run();
        }
    }

    final Progress progress(Supplier<String> state) {
        return new Progress(PROGRESS, state, getLog()::info);
    }
}
