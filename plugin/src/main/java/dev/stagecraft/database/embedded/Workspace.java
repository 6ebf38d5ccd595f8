package dev.stagecraft.database.embedded;

import dev.stagecraft.database.Address;
import dev.stagecraft.database.Schema;
import dev.stagecraft.database.Script;
import dev.stagecraft.database.Session;
import dev.stagecraft.naming.Names;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.sql.SqlName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The embedded database of a module. It keeps its data between goals, and follows the models. */
public record Workspace(EmbeddedServer server, Schema schema, Consumer<String> info, Consumer<String> warning) {
    private static final String CURRENT = "stagecraft";
    private static final String NEXT = "stagecraft_next";
    private static final String PREVIOUS = "stagecraft_previous";

    /** The file of create.sql that alters the registry's tables. */
    private static final String UPGRADE_SCRIPT = "create/dq/dq_upgrade_create.sql";

    /** Brings the database up to the models. If that fails, it stays as it was. */
    public Address prepare() throws SQLException {
        String shape = Schema.fingerprint(
                Stream.concat(schema.setup().stream(), schema.create().stream()).toList());
        String state = shape + " " + Schema.fingerprint(schema.populate()) + "\n"
                + String.join("\n", Renames.roster(schema.model()));
        try (Session admin = Session.open(server.address("postgres"))) {
            List<String> before = admin.query(
                    "select coalesce(shobj_description(oid, 'pg_database'), '') from pg_database where datname = ?",
                    row -> row.getString(1),
                    CURRENT);
            if (!before.equals(List.of(state))) {
                if (before.isEmpty() || !before.get(0).startsWith(shape)) {
                    List<String> roster = before.stream()
                            .flatMap(comment -> comment.lines().skip(1))
                            .toList();
                    rebuild(admin, !before.isEmpty(), Renames.since(roster, schema.model()));
                } else {
                    try (Session session = Session.open(server.address(CURRENT))) {
                        populate(session);
                    }
                }
                admin.execute("comment on database " + CURRENT + " is " + Sql.literal(state));
            }
        }
        return server.address(CURRENT);
    }

    /** A new database has no leftovers of earlier models, and needs no migration. */
    private void rebuild(Session admin, boolean hasData, Renames renames) throws SQLException {
        info.accept(
                hasData
                        ? "The models have changed: moving the embedded database's rows into new tables"
                        : "Creating the embedded database");
        admin.execute("drop database if exists " + NEXT);
        admin.execute("drop database if exists " + PREVIOUS);
        admin.execute("create database " + NEXT);
        List<String> losses = new ArrayList<>();
        try (Session next = Session.open(server.address(NEXT))) {
            schema.build(next);
            if (hasData) {
                try (Session source = Session.open(server.address(prepareSource(admin, next)))) {
                    losses.addAll(new Carry(source, next, schema.model(), renames).all());
                }
            }
            populate(next);
        }
        admin.execute("drop database if exists " + PREVIOUS);
        admin.execute((hasData ? rename(CURRENT, PREVIOUS) : "") + rename(NEXT, CURRENT));
        admin.execute("drop database if exists " + PREVIOUS);
        losses.forEach(warning);
    }

    /**
     * The name of a database that has the current one's rows in this release's registry tables, so that {@link Carry}
     * finds the same columns on both sides. An upgrade runs on a copy.
     */
    private String prepareSource(Session admin, Session next) throws SQLException {
        try (Session current = Session.open(server.address(CURRENT))) {
            List<String> version = readRegistryVersion(current);
            if (version.isEmpty() || version.equals(readRegistryVersion(next))) {
                return CURRENT;
            }
        }
        admin.execute("create database " + PREVIOUS + " template " + CURRENT);
        try (Session copy = Session.open(server.address(PREVIOUS))) {
            List<Script> scripts = schema.create();
            int count = scripts.stream().map(Script::name).toList().indexOf(UPGRADE_SCRIPT) + 1;
            copy.transaction(() -> {
                scripts.subList(0, count).forEach(script -> script.run(copy));
                return count;
            });
        }
        return PREVIOUS;
    }

    /** Empty if the database has no registry under the models' product and schema. */
    private List<String> readRegistryVersion(Session session) throws SQLException {
        SqlName registry = new Names(schema.model().settings()).dq("registry_tbl");
        return session.hasRows("pg_class where oid = to_regclass(" + registry.literal() + ")")
                ? session.execute("select version from " + registry)
                : List.of();
    }

    private void populate(Session session) throws SQLException {
        session.setWarningListener(warning);
        schema.populate(session);
    }

    private static String rename(String from, String to) {
        return "alter database " + from + " rename to " + to + ";";
    }
}
