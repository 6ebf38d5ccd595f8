package dev.stagecraft.syntax.org;

import dev.stagecraft.diagnostic.Position;
import dev.stagecraft.sql.SqlType;
import dev.stagecraft.syntax.Node.Scalar;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A column as an org model declares or implies it. */
record OrgColumn(
        Scalar name,
        Scalar type,
        Role role,
        boolean nullable,
        @Nullable Scalar fallback,
        String description) {
    private static final Pattern QUOTED = Pattern.compile("'((?:[^']++|'')*+)'|\"([^\"]*+)\"");
    private static final Pattern SQL = Pattern.compile(
            "^'|\\(|::|^array\\[|^(current_(timestamp|date|time|user)|localtime(stamp)?|session_user)$",
            Pattern.CASE_INSENSITIVE);

    /** In the order of the default staging shape. */
    enum Role {
        PRIMARY_KEY,
        NATURAL_KEY,
        OTHER
    }

    static OrgColumn implied(String name, String type, boolean nullable, Position position) {
        return new OrgColumn(Nodes.text(name, position), Nodes.text(type, position), Role.OTHER, nullable, null, "");
    }

    boolean is(String other) {
        return name.text().equals(other);
    }

    /** Whether a value of this column can be sought in the other. */
    boolean canReferTo(OrgColumn parent) {
        return SqlType.parse(type.text())
                .flatMap(own -> SqlType.parse(parent.type.text())
                        .filter(other -> other.comparesWith(own) && other.dimensions() == 0))
                .isPresent();
    }

    OrgColumn withDefault(String value) {
        return new OrgColumn(name, type, role, nullable, Nodes.text(value, name.position()), description);
    }

    /** What a store column and a staged one have in common. */
    Nodes lower() {
        Nodes column = new Nodes(name.position()).put("type", type);
        if (nullable) {
            column.put("nullable", true);
        }
        if (fallback != null && !fallback.text().equalsIgnoreCase("null")) {
            Matcher quoted = QUOTED.matcher(fallback.text());
            if (quoted.matches()) {
                String text = quoted.group(1) == null
                        ? quoted.group(2)
                        : quoted.group(1).replace("''", "'");
                column.put("default", new Scalar(text, false, fallback.position()));
            } else {
                column.put(SQL.matcher(fallback.text()).find() ? "default_sql" : "default", fallback);
            }
        }
        return description.isEmpty() ? column : column.put("description", description);
    }
}
