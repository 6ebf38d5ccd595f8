package dev.stagecraft.database.staging;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.csv.CsvFile;
import dev.stagecraft.csv.Rows;
import dev.stagecraft.database.Session;
import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Dataset;
import dev.stagecraft.model.Model;
import dev.stagecraft.naming.Names;
import dev.stagecraft.sql.Sql;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ForkJoinTask;
import java.util.function.LongConsumer;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.codec.digest.MessageDigestAlgorithms;
import org.jspecify.annotations.Nullable;

/** Replaces a dataset's shared rows, or a tenant's load, with the rows of a CSV file, whole or not at all. */
public final class Load {
    private static final String HOLDING = "dq_loading";

    /** Ranges and domains of dates are read by the server, which must not guess at 03/04/2025 either. */
    static final String NO_GUESSING = "set local datestyle = 'ISO, YMD'";

    /** What was loaded. The notes name absent columns. */
    public record Result(String file, long rows, List<String> notes, UUID loadId) {}

    private final Session session;
    private final Names names;
    private final LoadRequest request;
    private final Staged staged;
    private final CsvFile file;

    private Load(Session session, Names names, LoadRequest request, Staged staged, CsvFile file) {
        this.session = session;
        this.names = names;
        this.request = request;
        this.staged = staged;
        this.file = file;
    }

    /** Prepares and runs a load of the shared rows. */
    public static Result run(
            Session session,
            Model model,
            String code,
            @Nullable Path file,
            @Nullable Charset encoding,
            LongConsumer progress)
            throws SQLException {
        return prepare(session, model, new LoadRequest(code, null, file, encoding))
                .run(progress);
    }

    /** Finds the dataset and the file, and changes nothing. */
    public static Load prepare(Session session, Model model, LoadRequest request) throws SQLException {
        String code = request.dataset();
        Staged staged = session.transaction(() -> Staged.find(session, model, code));
        Optional<Dataset> declared = model.datasets().stream()
                .filter(dataset -> dataset.code().equals(code))
                .findFirst();
        Path path = Optional.ofNullable(request.file())
                .or(() -> declared.map(Dataset::seed).map(Dataset.Seed::path))
                .orElseThrow(() -> new Refusal(code + " has no file of its own. Name one with -Dstagecraft.file."));
        if (!Files.isRegularFile(path)) {
            throw new Refusal("There is no file " + path + ".");
        }
        Dataset.Format format = declared.map(Dataset::format).orElse(Dataset.Format.DEFAULT);
        Charset encoding = request.encoding();
        CsvFile csv = new CsvFile(
                path,
                String.valueOf(path.getFileName()),
                staged.columns(),
                encoding == null ? format : format.withEncoding(encoding),
                staged.moneyLocale());
        return new Load(session, new Names(model.settings()), request, staged, csv);
    }

    /** Whether tenants other than the system tenant can have loads of the dataset. */
    public boolean acceptsTenantLoads() throws SQLException {
        return session.hasRows("%s('%s') where tenant and not system_only and not terminal"
                .formatted(names.dq("entity_fn"), staged.dataset()));
    }

    /** Takes the locks of this load and of a publish for {@code tenant} at once, so that two such calls cannot deadlock. */
    public void lockForPublish(UUID tenant) throws SQLException {
        session.each(
                "select " + names.dq(request.tenant() == null ? "lock_datasets_fn" : "lock_loads_fn") + "(?, ?)",
                _ -> {},
                Session.array(List.of(staged.dataset())),
                tenant);
    }

    /** Runs the load, and tells {@code progress} the number of rows copied so far. */
    public Result run(LongConsumer progress) throws SQLException {
        Inquest inquest =
                new Inquest(session, staged.table(), staged.entity().staging().columns(), file);
        Diagnostics diagnostics = new Diagnostics();
        try (Rows rows = file.require(diagnostics)) {
            ForkJoinTask<String> sha256 = ForkJoinTask.adapt(
                            () -> new DigestUtils(MessageDigestAlgorithms.SHA_256).digestAsHex(file.path()))
                    .fork();
            return session.transaction(() -> {
                session.execute(NO_GUESSING);
                UUID batchId = beginLoad();
                long count = copy(
                        rows, new Copy(session, rows, staged.entity().staging().order(), batchId, progress));
                diagnostics.refuseOnErrors();
                return new Result(file.name(), count, rows.notes(), finishLoad(batchId, sha256.join(), rows));
            });
        } catch (Refusal e) {
            inquest.hold(null);
            throw e;
        } catch (Copy.Refused e) {
            inquest.hold(e);
            throw e;
        }
    }

    /** Deletes the rows that are replaced, and returns the {@code dataset_id} of the new ones. */
    private UUID beginLoad() throws SQLException {
        if (request.tenant() == null) {
            session.execute("select " + names.dq("dataset_clear_fn") + "('" + staged.dataset() + "')");
            return staged.dataset();
        }
        return queryId(names.dq("begin_load_fn") + "(?, ?)", request.dataset(), request.tenant());
    }

    private UUID finishLoad(UUID batchId, String sha256, Rows rows) throws SQLException {
        String absentColumns = rows.absentColumns().stream().map(Sql::literal).collect(joining(", "));
        return queryId(
                names.dq("finish_load_fn") + "(?, ?, ?, array[" + absentColumns + "]::text[])",
                batchId,
                file.name(),
                sha256);
    }

    private UUID queryId(String call, Object... arguments) throws SQLException {
        return session.query("select " + call, row -> row.getObject(1, UUID.class), arguments)
                .getFirst();
    }

    /** COPY cannot give one cell its default, so rows that may need a computed one pass through a table of their own. */
    private long copy(Rows rows, Copy copy) throws SQLException {
        if (rows.columns().stream().noneMatch(Column::hasComputedDefault)) {
            return copy.into(staged.table().toString());
        }
        session.execute("create temp table " + HOLDING + " (like " + staged.table()
                + " including defaults including constraints) on commit drop");
        session.execute("alter table pg_temp." + HOLDING
                + rows.columns().stream()
                        .filter(Column::hasComputedDefault)
                        .map(column -> " alter " + column.sql() + " drop not null")
                        .collect(joining(",")));
        long count = copy.into("pg_temp." + HOLDING);
        if (rows.isSound()) {
            String values = rows.columns().stream()
                    .map(column -> column.orDefault(column.sql()))
                    .collect(joining(", "));
            session.execute("insert into " + staged.table() + " (" + copy.columns() + ") select dataset_id, dq_row_id, "
                    + values + " from pg_temp." + HOLDING);
        }
        return count;
    }
}
