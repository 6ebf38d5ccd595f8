package dev.stagecraft.database;

import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.diagnostic.Spelling;
import dev.stagecraft.model.Bundle;
import dev.stagecraft.model.Dataset;
import dev.stagecraft.model.Model;
import dev.stagecraft.naming.Names;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** The datasets that a database knows: the models' own, and any that were registered by SQL. */
public record Registry(Session session, Model model) {
    /** The way on when the tables are not those of the models. */
    public static final String MIGRATE =
            "run mvn stagecraft:migrate, and apply what it writes. If there is no migration"
                    + " yet, first write one from the models as the database has them";

    /** A registered dataset. */
    public record Known(UUID id, String artefactType) {}

    public Known dataset(String code) throws SQLException {
        String view = names().dq("known_datasets_vw").toString();
        List<Known> found = session.transaction(() -> {
            requireApplied();
            return session.query(
                    "select id, artefact_type from " + view + " where code = ?",
                    row -> new Known(row.getObject(1, UUID.class), row.getString(2)),
                    code);
        });
        if (found.isEmpty()) {
            throw unknown(
                    "dataset",
                    code,
                    session.execute("select code from " + view + " order by 1"),
                    model.datasets().stream().map(Dataset::code));
        }
        return found.get(0);
    }

    /** The code, once it is known to be a bundle's. */
    public String bundle(String code) throws SQLException {
        if (names().settings().registry() != null) {
            throw new Refusal(
                    "Bundles belong to Stagecraft's own registry, but the settings name an existing one. Name a dataset instead.");
        }
        requireApplied();
        List<String> known = session.execute("select code from " + names().dq("dataset_bundles_tbl") + " order by 1");
        if (!known.contains(code)) {
            throw unknown("bundle", code, known, model.bundles().stream().map(Bundle::code));
        }
        return code;
    }

    private static Refusal unknown(String kind, String code, List<String> known, Stream<String> modelled) {
        return new Refusal("The database has no " + kind + " '" + code + "'"
                + (modelled.anyMatch(code::equals)
                        ? " yet. Run stagecraft:apply, or the migrations, first."
                        : ": " + Spelling.hint(code, known)));
    }

    private Names names() {
        return new Names(model.settings());
    }

    private void requireApplied() throws SQLException {
        if (!hasRelation("known_datasets_vw")) {
            throw new Refusal("The database has no " + names().dq("known_datasets_vw")
                    + ". Run stagecraft:apply, or the migrations, first.");
        } else if (!hasRelation("loads_tbl")) {
            throw new Refusal("The database is older than this plugin: it has no " + names().dq("loads_tbl")
                    + ". Run stagecraft:apply, or write and apply the next migration, first.");
        }
    }

    private boolean hasRelation(String name) throws SQLException {
        return session.query("select to_regclass(?) is not null", row -> row.getBoolean(1), names().dq(name))
                .getFirst();
    }
}
