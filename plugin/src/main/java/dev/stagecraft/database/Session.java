package dev.stagecraft.database;

import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.output.Content;
import java.nio.charset.StandardCharsets;
import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;
import org.postgresql.copy.CopyOut;

/**
 * One connection. It keeps no state on the server between transactions, so it works through a transaction pooler. A call
 * outside {@link #transaction} commits by itself, and runs with the settings of the database and the role.
 */
public final class Session implements AutoCloseable {
    /**
     * No statement is prepared under a name or sets a session variable. Scripts go to the server unsplit, as the driver
     * cannot find the end of a {@code begin atomic} body.
     */
    private static final Map<String, String> DRIVER_DEFAULTS = Map.of(
            "ApplicationName", "stagecraft",
            "assumeMinServerVersion", "15",
            "prepareThreshold", "0",
            "preferQueryMode", "extendedForPrepared");

    /** UTC, and PostgreSQL's defaults for the other settings that affect parsing, results and notices. */
    private static final String TRANSACTION_SETTINGS = """
            set transaction isolation level read committed;
            set local timezone = 'UTC'; set local timezone_abbreviations = 'Default';
            set local datestyle = 'ISO, MDY'; set local intervalstyle = postgres;
            set local extra_float_digits = 1; set local bytea_output = hex; set local xmloption = content;
            set local standard_conforming_strings = on; set local array_nulls = on;
            set local transform_null_equals = off; set local quote_all_identifiers = off;
            set local row_security = on; set local client_min_messages = notice""";

    /** What COPY writes, and the character that each stands for. */
    private static final String[] ESCAPES = {"\\\\", "\\b", "\\f", "\\n", "\\r", "\\t", "\\v"};

    private static final String[] ESCAPED = {"\\", "\b", "\f", "\n", "\r", "\t", "\013"};

    /** Reads the current row of a result. */
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** Takes the current row of a result. */
    public interface RowSink {
        void accept(ResultSet row) throws SQLException;
    }

    /** Work that is done whole or not at all. */
    public interface Work<T> {
        T run() throws SQLException;
    }

    private final Connection connection;
    private List<SQLWarning> notices = List.of();
    private Consumer<String> warningListener = _ -> {};

    private Session(Connection connection) {
        this.connection = connection;
    }

    public static Session open(Address address) {
        try {
            return new Session(address.connect(DRIVER_DEFAULTS));
        } catch (SQLException e) {
            throw new Refusal("Cannot connect to " + address + ": " + new ServerError(e));
        }
    }

    /** Runs plain SQL of any number of statements, and returns the first column of every row that they give. */
    public List<String> execute(String sql) throws SQLException {
        List<String> output = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            for (boolean hasRows = statement.execute(sql);
                    hasRows || statement.getUpdateCount() >= 0;
                    hasRows = statement.getMoreResults()) {
                ResultSet rows = statement.getResultSet();
                while (hasRows && rows.next()) {
                    output.add(Objects.requireNonNullElse(rows.getString(1), ""));
                }
            }
            collectNotices(statement);
        }
        return output;
    }

    /** Runs a statement whose only {@code ?} takes {@code content} as a streamed {@code bytea}. */
    void executeWithContent(String sql, Content content) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setBinaryStream(1, content.openStream(), content.length());
            statement.execute();
        }
    }

    /** Whether a table, which a {@code where} may follow, has any row. */
    public boolean hasRows(String table) throws SQLException {
        return !execute("select 1 from " + table + " limit 1").isEmpty();
    }

    /** Runs a query whose {@code ?} marks take the arguments' text, as whatever type the server expects there. */
    public <T> List<T> query(String sql, RowReader<T> reader, @Nullable Object... arguments) throws SQLException {
        List<T> rows = new ArrayList<>();
        each(sql, row -> rows.add(reader.read(row)), arguments);
        return rows;
    }

    /** The same, one row at a time. */
    public void each(String sql, RowSink sink, @Nullable Object... arguments) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < arguments.length; i++) {
                statement.setObject(i + 1, Objects.toString(arguments[i], null), Types.OTHER);
            }
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    sink.accept(rows);
                }
            }
            collectNotices(statement);
        }
    }

    /** Streams a result of any size as text. Unlike with a cursor, the server goes on while the sink works. */
    public void stream(String query, Consumer<List<@Nullable String>> sink) throws SQLException {
        CopyOut rows = copy().copyOut("copy (" + query + ") to stdout");
        try {
            for (byte[] row = rows.readFromCopy(); row != null; row = rows.readFromCopy()) {
                sink.accept(cells(new String(row, 0, row.length - 1, StandardCharsets.UTF_8)));
            }
        } catch (RuntimeException | Error e) {
            // The driver waits for ever to roll back behind an open COPY.
            while (rows.isActive()) {
                rows.readFromCopy();
            }
            throw e;
        }
    }

    private static List<@Nullable String> cells(String line) {
        List<@Nullable String> cells = Arrays.asList(line.split("\t", -1));
        if (line.contains("\\")) {
            cells.replaceAll(cell -> "\\N".equals(cell) ? null : StringUtils.replaceEach(cell, ESCAPES, ESCAPED));
        }
        return cells;
    }

    /** What the server raised, short of an error, during the latest call. */
    public List<SQLWarning> notices() {
        return notices;
    }

    /** Passes each further warning of the server to {@code listener}. */
    public void setWarningListener(Consumer<String> listener) {
        warningListener = listener;
    }

    private void collectNotices(Statement statement) throws SQLException {
        notices = Stream.iterate(statement.getWarnings(), Objects::nonNull, SQLWarning::getNextWarning)
                .toList();
        notices.stream()
                .map(ServerError::new)
                .filter(ServerError::isWarning)
                .forEach(warning -> warningListener.accept(warning.toString()));
    }

    /** Runs {@code work} atomically with {@link #TRANSACTION_SETTINGS}. Within a transaction, it uses a savepoint. */
    public <T> T transaction(Work<T> work) throws SQLException {
        return transaction(work, _ -> true);
    }

    /** The same, but it rolls back unless {@code shouldCommit} accepts the result. */
    public <T> T transaction(Work<T> work, Predicate<T> shouldCommit) throws SQLException {
        Savepoint savepoint = connection.getAutoCommit() ? null : connection.setSavepoint();
        connection.setAutoCommit(false);
        boolean isCommitted = false;
        try {
            if (savepoint == null) {
                execute(TRANSACTION_SETTINGS);
            }
            T result = work.run();
            if (shouldCommit.test(result)) {
                if (savepoint == null) {
                    connection.commit();
                }
                isCommitted = true;
            }
            return result;
        } finally {
            // After a cut connection there is nothing to roll back, and the first failure is the one to report.
            if (!connection.isClosed()) {
                endTransaction(savepoint, isCommitted);
            }
        }
    }

    private void endTransaction(@Nullable Savepoint savepoint, boolean isCommitted) throws SQLException {
        if (savepoint == null) {
            connection.rollback();
            connection.setAutoCommit(true);
        } else {
            if (!isCommitted) {
                connection.rollback(savepoint);
            }
            connection.releaseSavepoint(savepoint);
        }
    }

    /** Work that only reads, and sees the database as of one moment. Within a transaction, the caller locks the rows. */
    public <T> T snapshot(Work<T> work) throws SQLException {
        boolean isOutermost = connection.getAutoCommit();
        return transaction(() -> {
            if (isOutermost) {
                execute("set transaction isolation level repeatable read, read only");
            }
            return work.run();
        });
    }

    /** Ids as one argument of a query. */
    public static String array(List<UUID> ids) {
        return "{" + StringUtils.join(ids, ',') + "}";
    }

    /** The elements of a {@code text[]} that holds no null. */
    public static List<String> texts(Array array) throws SQLException {
        return List.of((String[]) array.getArray());
    }

    public CopyManager copy() throws SQLException {
        return connection.unwrap(PGConnection.class).getCopyAPI();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
