package dev.stagecraft.naming;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.diagnostic.Position;
import dev.stagecraft.sql.SqlName;
import java.util.HashMap;
import java.util.Map;

/** Gives each name to one owner. A second claim is an error that names both. */
public final class Claims {
    private final Diagnostics diagnostics;
    private final Map<String, Owner> owners = new HashMap<>();

    private record Owner(String description, Position position) {}

    public Claims(Diagnostics diagnostics) {
        this.diagnostics = diagnostics;
    }

    /** Claims a name, and tells whether it was free. */
    public boolean claim(String name, String owner, Position position) {
        return claim(name, owner, position, "rename one of them; for an entity, another 'plural' will do");
    }

    /** The same, with another way to mend a collision. */
    public boolean claim(String name, String owner, Position position, String hint) {
        Owner first = owners.putIfAbsent(name, new Owner(owner, position));
        if (first != null) {
            diagnostics.error(
                    position,
                    owner + " and " + first.description() + " at " + first.position() + " both need the name " + name,
                    hint);
        }
        return first == null;
    }

    /** Claims the name of a table, view, index or function, which must not be one of the registry's. */
    public boolean claim(SqlName name, Names names, String owner, Position position) {
        if (names.isRegistry(name)) {
            diagnostics.error(
                    position,
                    owner + " and the registry both need the name " + name,
                    "rename it, or give it another 'plural'");
            return false;
        }
        return claim(name.toString(), owner, position);
    }
}
