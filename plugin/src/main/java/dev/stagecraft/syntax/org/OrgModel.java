package dev.stagecraft.syntax.org;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.diagnostic.Position;
import dev.stagecraft.sql.SqlName;
import dev.stagecraft.syntax.Node;
import dev.stagecraft.syntax.Node.Scalar;
import dev.stagecraft.syntax.org.OrgColumn.Role;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What an org file says of its entity or junction. Its faults go to its own diagnostics, as they may not matter. */
final class OrgModel {
    private static final Set<String> BOOKKEEPING = Set.of(
            "tenant_id",
            "workspace_id",
            "version",
            "valid_from",
            "valid_to",
            "modified_by",
            "performed_by",
            "change_reason_code",
            "change_commentary");

    final OrgFile file;
    final Diagnostics faults = new Diagnostics();
    final Switches switches;
    final OrgColumns reader;
    final boolean junction;
    final Scalar name;
    final Scalar plural;
    final Scalar component;

    /** The store's columns without its tenant, version, period and audit columns: keys first. */
    final List<OrgColumn> columns;

    final boolean tenant;

    private final Node.Mapping settings;

    OrgModel(OrgFile file, boolean junction, Map<String, List<OrgFile>> filesByName, Node.Mapping settings) {
        this.file = file;
        this.settings = settings;
        this.junction = junction;
        switches = new Switches(file, filesByName, faults);
        String singularKey = junction ? "name_singular" : "entity_singular";
        String pluralKey = junction ? "name" : "entity_plural";
        name = required(singularKey, file.keyword(singularKey));
        plural = required(pluralKey, file.keyword(pluralKey));
        component = required("component", switches.own("component"));
        reader = new OrgColumns(file.root(), switches, name, faults);
        List<OrgColumn> all = reader.all(junction);
        tenant = switches.feature("has_tenant_id") || all.stream().anyMatch(column -> column.is("tenant_id"));
        columns = all.stream().filter(column -> !column.is("tenant_id")).toList();
        if (names(Role.PRIMARY_KEY).isEmpty() && !junction) {
            faults.error(name.position(), "the entity has no primary key", "give a column ':primary_key: true'");
        }
        if (file.source().text().indexOf('\0') >= 0) {
            faults.error(name.position(), "the file holds a NUL character", "remove it: PostgreSQL cannot store one");
        }
    }

    boolean optsIn() {
        return switches.optsIn(junction ? "junction_artefact_create" : "domain_entity_artefact_create");
    }

    boolean hasStore() {
        return !switches.optsOut(junction ? "junction_create" : "domain_entity_create");
    }

    String id() {
        return component.text() + "." + name.text();
    }

    /** SQL for a live row's {@code valid_to}. */
    String openEnd() {
        return object("utility_infinity_timestamp_fn") + "()";
    }

    /** A name with the product's prefix, in the model's schema. */
    private SqlName object(String stem) {
        return new SqlName(
                schema(),
                setting("product").map(product -> product.text() + "_").orElse("") + stem);
    }

    String schema() {
        return setting("schema").map(Scalar::text).orElse("public");
    }

    private Optional<Scalar> setting(String key) {
        return switches.own(key).or(() -> settings.scalar(key));
    }

    SqlName table() {
        return switches.own("tablename")
                .flatMap(this::table)
                .orElseGet(() -> object(component.text() + "_" + plural.text() + "_tbl"));
    }

    Optional<SqlName> table(Scalar written) {
        Optional<SqlName> table = SqlName.parse(written.text(), schema());
        if (table.isEmpty()) {
            faults.error(
                    written.position(),
                    "'" + written.text() + "' is not a table's name",
                    "write table or schema.table");
        }
        return table;
    }

    List<Scalar> names(Role role) {
        return columns.stream()
                .filter(column -> column.role() == role)
                .map(OrgColumn::name)
                .toList();
    }

    boolean has(String column) {
        return find(column).isPresent();
    }

    /** Whether its store may have this column without the model declaring it. */
    boolean isBookkeeping(String column) {
        return BOOKKEEPING.contains(column) && !has(column);
    }

    Optional<OrgColumn> find(String column) {
        return columns.stream().filter(known -> known.is(column)).findFirst();
    }

    private Scalar required(String key, Optional<Scalar> value) {
        Position type = file.keyword("type").orElseThrow().position();
        if (value.isEmpty()) {
            faults.error(type, "the model has no '#+" + key + "'", "add '#+" + key + ": ...' above the first heading");
        }
        return value.orElseGet(() -> Nodes.text("", type));
    }
}
