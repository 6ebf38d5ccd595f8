package dev.stagecraft.database.staging;

import dev.stagecraft.csv.Rows;
import dev.stagecraft.database.ServerError;
import dev.stagecraft.database.Session;
import dev.stagecraft.model.Column;
import dev.stagecraft.sql.Sql;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ForkJoinTask;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.copy.CopyIn;

/**
 * Streams a file's rows into a table. The server works on one batch while the next is being read.
 *
 * @param key the columns that a batch is sorted by
 * @param progress told the number of rows copied so far
 */
record Copy(Session session, Rows rows, List<String> key, UUID dataset, LongConsumer progress) {
    private static final int FIRST_ROWS = 2000;
    private static final int CHUNK_BYTES = 32 << 10;

    /** Where an error's context counts the rows that were sent, in any of the server's languages. */
    private static final Pattern ROW = Pattern.compile("(?m)^COPY [^,]*, \\D*(\\d+)");

    /** The server has refused the row that starts on a line of the file. */
    static final class Refused extends SQLException {
        private static final long serialVersionUID = 1L;

        final int line;

        Refused(SQLException cause, int line) {
            super(new ServerError(cause).toString(), cause.getSQLState(), cause);
            this.line = line;
        }
    }

    /** Returns the number of rows. It stops at a bad cell. Batches grow with the index, to an eighth of it. */
    long into(String table) throws SQLException {
        long count = 0;
        Batch batch = Batch.read(rows, key, FIRST_ROWS);
        while (!batch.lines().isEmpty()) {
            count += batch.lines().size();
            long most = Math.max(FIRST_ROWS, count / 8);
            ForkJoinTask<Batch> next =
                    ForkJoinTask.adapt(() -> Batch.read(rows, key, most)).fork();
            try {
                send(batch, table);
            } finally {
                next.quietlyJoin();
            }
            progress.accept(count);
            batch = next.join();
        }
        return count;
    }

    String columns() {
        return "dataset_id, dq_row_id, " + Sql.names(Column.names(rows.columns()));
    }

    private void send(Batch batch, String table) throws SQLException {
        byte[] start = (dataset + "\t").getBytes(StandardCharsets.UTF_8);
        ByteArrayOutputStream chunk = new ByteArrayOutputStream();
        CopyIn copy = session.copy().copyIn("copy " + table + " (" + columns() + ") from stdin");
        try {
            for (Batch.Line line : batch.lines()) {
                chunk.writeBytes(start);
                chunk.writeBytes(line.text());
                if (chunk.size() > CHUNK_BYTES) {
                    send(chunk, copy);
                }
            }
            send(chunk, copy);
            copy.endCopy();
        } catch (SQLException e) {
            ServerError error = new ServerError(e);
            Matcher row = ROW.matcher(error.context());
            if (error.isAboutTheServer() || !row.find()) {
                throw e;
            }
            throw new Refused(
                    e, batch.lines().get(Integer.parseInt(row.group(1)) - 1).number());
        } finally {
            cancel(copy);
        }
    }

    private static void send(ByteArrayOutputStream chunk, CopyIn copy) throws SQLException {
        copy.writeToCopy(chunk.toByteArray(), 0, chunk.size());
        chunk.reset();
    }

    private static void cancel(CopyIn copy) {
        try {
            if (copy.isActive()) {
                copy.cancelCopy();
            }
        } catch (SQLException e) {
            // The load has failed already, and its first failure is the one to report.
        }
    }
}
