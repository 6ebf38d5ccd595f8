package dev.stagecraft.database;

import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.model.Model;
import dev.stagecraft.naming.Names;
import java.sql.SQLException;

/** Compares the last migration that ran on a database with the last one in the checkout. */
public final class DowngradeCheck {
    private DowngradeCheck() {}

    /**
     * Passes on a database that has no registry, or whose registry the session cannot read.
     *
     * @param checkoutMigration the number of the checkout's latest migration, or 0 if it has none
     * @throws Refusal if the database has a later migration
     */
    public static void rejectNewerDatabase(Session session, Model model, int checkoutMigration) throws SQLException {
        int databaseMigration =
                RegistryVersion.read(session, new Names(model.settings())).migration();
        if (databaseMigration > checkoutMigration) {
            throw new Refusal(
                    "The database is newer than this checkout, so nothing was run. The database is at migration "
                            + databaseMigration + ", and the checkout "
                            + (checkoutMigration == 0 ? "has no migration" : "is at migration " + checkoutMigration)
                            + ".\n    hint: update the checkout, or name its migrations folder with stagecraft.migrations."
                            + " To take a change back, write a new migration");
        }
    }
}
