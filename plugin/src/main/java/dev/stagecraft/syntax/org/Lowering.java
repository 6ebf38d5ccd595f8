package dev.stagecraft.syntax.org;

import dev.stagecraft.diagnostic.Position;
import dev.stagecraft.sql.Quotes;
import dev.stagecraft.sql.SqlName;
import dev.stagecraft.syntax.Node.Mapping;
import dev.stagecraft.syntax.Node.Scalar;
import dev.stagecraft.syntax.org.OrgColumn.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Writes an org model as the entity document that says the same in YAML. */
final class Lowering {
    private static final Pattern WORD_OR_STRING = Pattern.compile(Quotes.STRING + "|\\w++", Pattern.DOTALL);

    private final OrgModel model;
    private final Extension extension;
    private final Section root;
    private final Position position;

    Lowering(OrgModel model, Extension extension) {
        this.model = model;
        this.extension = extension;
        this.root = model.file.root();
        this.position = model.name.position();
    }

    /** The document, where foreign keys to the given stores name their entities. */
    Mapping document(Map<SqlName, OrgModel> stores) {
        boolean staged = extension.optsIn().orElseGet(model::optsIn);
        List<OrgColumn> stagedColumns = staged ? stagedColumns() : model.columns;
        boolean surrogate = hasSurrogate(stagedColumns);
        List<Scalar> naturalKey = model.names(Role.NATURAL_KEY);
        Nodes entity = new Nodes(position)
                .put("entity", model.name)
                .put("component", model.component)
                .put("plural", model.plural)
                .put("key", surrogate ? naturalKey : model.names(Role.PRIMARY_KEY))
                .put("columns", columns(surrogate, new ForeignKeys(model, stores).references()))
                .put("tenant", model.tenant)
                .put("history", hasHistory());
        model.file
                .keyword("brief")
                .or(() -> model.file.keyword("description"))
                .ifPresent(text -> entity.put("description", text));
        if (model.hasStore()) {
            entity.put("store", store())
                    .put("checks", checks())
                    .put("unique", surrogate || naturalKey.isEmpty() ? List.of() : List.of(Nodes.list(naturalKey)));
            if (staged && model.tenant && model.switches.feature("system_scope")) {
                entity.put("publish", new Nodes(position).put("system_only", true));
            }
        }
        if (staged) {
            entity.put("artefact", artefact(stagedColumns));
        }
        return extension.applyTo(entity.map());
    }

    private boolean hasHistory() {
        return !model.switches.feature("current_state");
    }

    /** Whether the primary key is one uuid that nothing supplies, so that rows are known by their natural key. */
    private boolean hasSurrogate(List<OrgColumn> stagedColumns) {
        if (model.names(Role.PRIMARY_KEY).size() != 1 || !model.hasStore()) {
            return false;
        }
        OrgColumn id = model.columns.get(0);
        String name = id.name().text();
        return id.type().text().equalsIgnoreCase("uuid")
                && !extension.supplies(name, stagedColumns.stream().anyMatch(column -> column.is(name)))
                && extension
                        .matchesBy(name)
                        .map(matched -> !matched)
                        .orElseGet(() -> !model.names(Role.NATURAL_KEY).isEmpty()
                                && model.columns.stream()
                                        .noneMatch(column -> column.role() == Role.NATURAL_KEY && column.nullable()));
    }

    private Mapping columns(boolean surrogate, Map<String, Mapping> references) {
        Nodes columns = new Nodes(position);
        for (OrgColumn column : model.columns) {
            Nodes lowered = surrogate && column.role() == Role.PRIMARY_KEY
                    ? column.withDefault("null").lower().put("generated", true)
                    : column.lower();
            Optional.ofNullable(references.get(column.name().text()))
                    .ifPresent(parent -> lowered.put("references", parent));
            columns.put(column.name(), lowered.map());
        }
        return columns.map();
    }

    /** The store's checks, less those on columns that only the store has: staged rows cannot be held to them. */
    private List<Scalar> checks() {
        return root.child("SQL").flatMap(sql -> sql.child("Checks")).stream()
                .flatMap(Lowering::expressions)
                .filter(check -> WORD_OR_STRING
                        .matcher(check.text().toLowerCase(Locale.ROOT))
                        .results()
                        .noneMatch(word -> model.isBookkeeping(word.group())))
                .toList();
    }

    private static Stream<Scalar> expressions(Section section) {
        return section.rows().flatMap(row -> Stream.ofNullable(row.get("expression")));
    }

    private Nodes store() {
        Nodes store = new Nodes(position).put("table", model.table().toString());
        if (!hasHistory()) {
            return store.put("audit", false);
        }
        store.put("open_end", model.openEnd()).put("triggers", true);
        if (model.switches.feature("no_audit_columns")) {
            return store.put("version", false).put("audit", false);
        }
        Nodes actor = new Nodes(position).put("sql", "current_user");
        Nodes audit = new Nodes(position)
                .put("modified_by", actor)
                .put("performed_by", actor)
                .put("change_reason_code", "system.external_data_import")
                .put("change_commentary", "Published from a staged dataset");
        return store.put("audit", Nodes.from(audit.map(), column -> !model.has(column)));
    }

    private List<OrgColumn> stagedColumns() {
        Optional<Section> declared = root.child("Artefact columns");
        if (declared.isPresent()) {
            if (declared.get().children().isEmpty()) {
                model.faults.error(
                        declared.get().title().position(),
                        "'* Artefact columns' declares no column",
                        "add a '** column' heading for each, or remove the section to stage the entity's columns");
            }
            return model.reader.under(declared.get());
        }
        List<OrgColumn> staged = new ArrayList<>(model.columns);
        if (!model.has("version")) {
            // No publish reads it. Seed scripts give it; the default spares CSV files and Java from doing so.
            staged.add(
                    model.junction
                            ? staged.size()
                            : model.names(Role.PRIMARY_KEY).size(),
                    OrgColumn.implied("version", "integer", false, position).withDefault("0"));
        }
        return staged;
    }

    private Nodes artefact(List<OrgColumn> stagedColumns) {
        Optional<Section> declared = root.child("Artefact columns");
        Position place = declared.map(section -> section.title().position()).orElse(position);
        Nodes columns = new Nodes(place);
        for (OrgColumn column : stagedColumns) {
            columns.put(column.name(), column.lower().map());
        }
        List<Scalar> key = declared.isEmpty()
                ? model.names(Role.PRIMARY_KEY)
                : declared.get().property("key").map(Nodes::split).orElse(List.of());
        Nodes artefact = new Nodes(place)
                .put("columns", columns)
                .put("key", key)
                .put("checks", declared.map(this::artefactChecks).orElse(List.of()))
                .put(
                        "indexes",
                        root.under("Artefact indexes").stream().map(this::index).toList());
        return model.hasStore() ? artefact : artefact.put("terminal", true);
    }

    private List<Scalar> artefactChecks(Section section) {
        section.tables().stream()
                .filter(table -> !table.header().contains("expression"))
                .forEach(table -> model.faults.error(
                        table.position(),
                        "a table under '* Artefact columns' has no 'expression' header",
                        "list check constraints under '| expression |', and each column as a '** column' heading"));
        return expressions(section).toList();
    }

    private Mapping index(Section index) {
        List<Scalar> columns = index.required("columns", model.faults).map(Nodes::split).orElse(List.of()).stream()
                .map(name -> Nodes.text(name.text().replaceAll("(?i)\"| (asc|desc)$", ""), name.position()))
                .toList();
        return new Nodes(index.title().position())
                .put("columns", columns)
                .put("unique", model.switches.flag(index, "unique"))
                .map();
    }
}
