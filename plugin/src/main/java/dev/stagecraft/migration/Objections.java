package dev.stagecraft.migration;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.diagnostic.Position;
import dev.stagecraft.diagnostic.Source;
import dev.stagecraft.diagnostic.Spelling;
import dev.stagecraft.migration.EntityShape.Role;
import dev.stagecraft.model.Column;
import dev.stagecraft.plan.table.TablePlan.Attribute;
import dev.stagecraft.sql.SqlName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Refuses the changes that could lose or reinterpret data, unless the request answers them. */
final class Objections {
    private static final String CONFIRM = "confirm the loss with -Dstagecraft.allowDataLoss";
    private static final String USING = "-Dstagecraft.using=<file>";
    private static final Position SETTINGS = new Source("stagecraft.yaml", "").at(1, 1, 0);
    private static final Position SNAPSHOT = new Source(Migrations.SNAPSHOT, "").at(1, 1, 0);

    private final Difference difference;

    /** The names of the tables that the models create or publish into, and of those that they did. */
    private final Set<String> wanted;

    private final Set<String> present;

    private final Request request;
    private final Diagnostics diagnostics = new Diagnostics();
    private final List<String> losses = new ArrayList<>();

    private Objections(Difference difference, Request request) {
        this.difference = difference;
        wanted = tables(difference.now());
        present = tables(difference.old());
        this.request = request;
    }

    private static Set<String> tables(Snapshot snapshot) {
        Set<String> names = new HashSet<>();
        for (EntityShape entity : snapshot.entities()) {
            names.add(entity.store());
            entity.tables().values().forEach(table -> names.add(table.name().toString()));
        }
        return names;
    }

    /**
     * The losses that the request confirms.
     *
     * @throws Refusal with every objection that it leaves open
     */
    static List<String> weigh(Difference difference, Request request) {
        Objections objections = new Objections(difference, request);
        objections.settings();
        difference.tables().filter(TableChange::isRenamed).forEach(objections::renamed);
        objections.diagnostics.refuseOnErrors();
        difference.gone().forEach(objections::gone);
        difference.kept().forEach(objections::entity);
        difference.tables().forEach(objections::columns);
        difference.droppedDatasets().forEach(objections::dataset);
        objections.diagnostics.refuseOnErrors();
        return objections.losses;
    }

    private void settings() {
        difference.old().settings().forEach((key, old) -> {
            String now = difference.now().settings().get(key);
            if (!old.equals(now)) {
                diagnostics.error(
                        SETTINGS,
                        "'" + key + "' was '" + old + "' and is now '" + now + "', which no migration can follow",
                        "put it back; or, for a new database, start again with an empty migrations folder");
            }
        });
    }

    private void renamed(TableChange table) {
        String subject =
                table.old().name() + " cannot be renamed to " + table.now().name();
        if (wanted.contains(table.old().name().toString())
                || present.contains(table.now().name().toString())) {
            diagnostics.error(
                    table.entity().position(),
                    subject + ": another table has or gets one of these names",
                    "free the name in one migration, and take it in the next");
        } else if (table.role() == Role.ARTEFACT
                && "existing".equals(difference.now().settings().get("registry"))) {
            diagnostics.error(
                    table.entity().position(),
                    subject + ": the datasets of your own registry name its artefact type",
                    "keep the 'plural'");
        }
    }

    private void gone(EntityShape entity) {
        entity.tables()
                .values()
                .forEach(table -> dropped(
                        table,
                        SNAPSHOT,
                        "entity '" + entity.id() + "' is gone",
                        "if it was renamed, give it 'plural: " + entity.plural() + "'; else " + CONFIRM));
    }

    private void dropped(TableShape table, Position position, String cause, String hint) {
        if (wanted.contains(table.name().toString())) {
            diagnostics.error(
                    position,
                    cause + ", but " + table.name() + " cannot be dropped: the models use that name for another table",
                    "give the other table another name, or add it in a later migration");
        } else {
            loss(position, cause + ": every row of " + table.name() + " would be lost", hint);
        }
    }

    private void entity(Difference.Kept entity) {
        EntityShape old = entity.old();
        EntityShape now = entity.now();
        Position position = entity.entity().position();
        String subject = "entity '" + now.id() + "'";
        entity.dropped()
                .forEach((role, table) -> dropped(
                        table,
                        position,
                        subject + " no longer has its " + role.word() + " table",
                        "undo the change, or " + CONFIRM));
        if (!old.store().equals(now.store())
                && !old.tables().containsKey(Role.STORE)
                && !(old.isTerminal() && now.isTerminal())) {
            loss(
                    position,
                    subject + " now keeps its rows in " + now.store() + ": those in " + old.store()
                            + " would be left behind",
                    "undo the change, or move the rows yourself and " + CONFIRM);
        }
        entity.tables().stream()
                .filter(table -> table.role() != Role.ARTEFACT)
                .forEach(table -> identity(old, now, table));
    }

    /** What makes two rows the same row, or two versions of one. */
    private void identity(EntityShape old, EntityShape now, TableChange table) {
        Position position = table.entity().position();
        String subject = " of entity '" + now.id() + "' ";
        SqlName name = table.now().name();
        Set<@Nullable String> key = new HashSet<>();
        old.key().forEach(column -> key.add(table.names().get(column)));
        if (!key.equals(new HashSet<>(now.key()))) {
            reinterpreted(
                    position,
                    "the key" + subject + "was " + old.key() + " and is now " + now.key() + ": the rows of " + name
                            + " would be matched and versioned as other rows",
                    "makes the rows distinct under the new key");
        }
        if (old.tenant() != now.tenant()) {
            reinterpreted(
                    position,
                    "'tenant'" + subject + "is now " + now.tenant() + ": the rows of " + name
                            + (now.tenant() ? " would belong to no tenant" : " would be shared by all tenants"),
                    now.tenant() ? "fills tenant_id" : "leaves one tenant's row for each key");
        }
        if (old.history() != now.history() && table.role() == Role.STORE) {
            reinterpreted(
                    position,
                    "'history'" + subject + "is now " + now.history() + ": the rows of " + name
                            + (now.history() ? " would have no version and no period" : " would lose their past"),
                    now.history() ? "fills version and valid_from" : "keeps what you need of the closed rows");
        }
    }

    private void columns(TableChange table) {
        SqlName name = table.now().name();
        Position entity = table.entity().position();
        for (Attribute column : table.dropped()) {
            loss(
                    entity,
                    "column '" + column.name() + "' is gone: its values in " + name + " would be lost",
                    "if it was renamed, give the new column 'renamed_from: " + column.name() + "'; else " + CONFIRM);
        }
        if (table.losesHistory()) {
            loss(entity, "every closed row of " + name + " would be lost", "keep 'history: true', or " + CONFIRM);
        }
        for (TableChange.Kept column : table.kept()) {
            if (column.isNarrowed()) {
                loss(
                        table.modelled(column.now().name())
                                .map(Column::position)
                                .orElse(entity),
                        "column '" + column.now().name() + "' was "
                                + column.old().type() + " and is now "
                                + column.now().type() + ": its values in " + name
                                + " could be rounded, read otherwise or not fit",
                        "keep a type that holds them all, or " + CONFIRM);
            }
        }
        for (Attribute column : table.added()) {
            if (column.notNull() && column.filler() == null && request.using() == null) {
                table.modelled(column.name())
                        .ifPresent(modelled -> diagnostics.error(
                                modelled.position(),
                                "the new column '" + column.name()
                                        + "' is required, and existing rows have no value for it",
                                "give it a 'default', or make it 'nullable: true'"));
            }
        }
        TableChange.newMarkers(table.old(), table.now()).forEach((column, former) -> marker(table, column, former));
    }

    /** A slip in {@code renamed_from} must not turn a rename into a loss that is confirmed along with others. */
    private void marker(TableChange table, String column, String former) {
        Position position = table.modelled(column).orElseThrow().position();
        String heir = table.names().get(former);
        if (heir != null && !heir.equals(column)) {
            diagnostics.error(
                    position,
                    "'" + column + "' and '" + heir + "' are both renamed from '" + former + "'",
                    "keep 'renamed_from' on one of them");
        } else if (heir == null
                && !table.names().containsValue(column)
                && !table.dropped().isEmpty()) {
            diagnostics.error(
                    position,
                    "'" + column + "' is renamed from '" + former + "', which the last migration did not have",
                    Spelling.hint(
                            former,
                            table.dropped().stream().map(Attribute::name).toList()));
        }
    }

    private void dataset(String code) {
        loss(
                SNAPSHOT,
                "dataset '" + code + "' is "
                        + (difference.now().datasets().containsKey(code) ? "of another entity" : "gone")
                        + ": its staged rows and validation results would be lost",
                "the rows that it published stay; put it back, or " + CONFIRM);
    }

    private void loss(Position position, String message, String hint) {
        if (request.allowDataLoss()) {
            losses.add(message.replace(" would ", " will ").replace(" could ", " may "));
        } else {
            diagnostics.error(position, message, hint);
        }
    }

    private void reinterpreted(Position position, String message, String task) {
        if (request.using() == null) {
            diagnostics.error(position, message, "undo the change, or write SQL that " + task + " and pass " + USING);
        }
    }
}
