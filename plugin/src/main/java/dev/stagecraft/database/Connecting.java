package dev.stagecraft.database;

import java.sql.SQLException;
import java.util.concurrent.ForkJoinTask;

/** A session that opens while its caller does other work. */
public final class Connecting implements AutoCloseable {
    private final ForkJoinTask<Session> opening;

    public Connecting(Address address) {
        opening = ForkJoinTask.adapt(() -> Session.open(address));
        // A pool's thread would not have the plugin's class loader as its context.
        new Thread(opening::quietlyInvoke, "stagecraft-connect").start();
    }

    /** Waits for the session, or throws what {@link Session#open} did. */
    public Session session() {
        return opening.join();
    }

    @Override
    public void close() throws SQLException {
        opening.quietlyJoin();
        if (opening.isCompletedNormally()) {
            session().close();
        }
    }
}
