package dev.stagecraft.plan;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.model.Dataset;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Model;
import dev.stagecraft.model.Publish;
import dev.stagecraft.naming.Claims;
import dev.stagecraft.naming.EntityNames;
import dev.stagecraft.naming.Names;
import dev.stagecraft.plan.publish.Catalog;
import dev.stagecraft.plan.table.Stored;
import dev.stagecraft.plan.table.TablePlan;
import dev.stagecraft.plan.table.Tables;
import dev.stagecraft.sql.SqlName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Finds the names that two things would share. It needs no plan, so it works on a model that has other errors. */
public final class Collisions {
    private Collisions() {}

    public static void report(Model model, Diagnostics diagnostics) {
        Catalog catalog = new Catalog(model);
        Claims claims = new Claims(diagnostics);
        List<Entity> entities = List.copyOf(model.entities().values());
        List<List<SqlName>> objects = entities.parallelStream()
                .map(entity -> objects(entity, catalog))
                .toList();
        for (int i = 0; i < entities.size(); i++) {
            Entity entity = entities.get(i);
            String owner = "entity '" + entity.id() + "'";
            // The first collision explains the others.
            if (objects.get(i).stream()
                    .allMatch(name -> claims.claim(name, catalog.names(), owner, entity.position()))) {
                EntityNames names = catalog.names().of(entity);
                if (claims.claim(inFiles(names.folder() + "/" + names.file()), owner, entity.position())
                        && entity.artefact() != null) {
                    claims.claim(inFiles(names.artefactFile()), owner, entity.position());
                }
            }
        }
        for (Dataset dataset : model.datasets()) {
            if (dataset.seed() != null) {
                String folder =
                        catalog.names().of(model.entity(dataset.entity())).folder();
                claims.claim(
                        inFiles("populate/" + folder + "/" + Names.fileName(dataset.code())),
                        "dataset '" + dataset.code() + "'",
                        dataset.position(),
                        "rename one of them");
            }
        }
    }

    /** Many file systems ignore case. */
    private static String inFiles(String stem) {
        return stem.toLowerCase(Locale.ROOT) + " for their files";
    }

    private static List<SqlName> objects(Entity entity, Catalog catalog) {
        Stored store = catalog.stored(entity.id());
        EntityNames names = store.names();
        List<SqlName> objects = new ArrayList<>();
        if (entity.artefact() != null) {
            objects.addAll(parts(Tables.artefact(names)));
            objects.addAll(List.of(names.artefactView(), names.artefactRowsView(), names.validateFunction()));
        }
        if (store.generated()) {
            objects.addAll(parts(Tables.store(store, catalog.referenced(entity.id()))));
            objects.addAll(List.of(names.liveView(), names.historyFunction()));
        } else if (catalog.needsLedger(store)) {
            objects.addAll(parts(Tables.ledger(store)));
        }
        if (entity.publish() != null) {
            objects.addAll(List.of(names.publishFunction(), names.writeFunction()));
        }
        for (Publish.Target target : entity.targets()) {
            Entity written = catalog.stored(target.entity()).entity();
            EntityNames.STEPS.forEach(step -> objects.add(names.stepFunction(written, step)));
        }
        return objects;
    }

    private static List<SqlName> parts(TablePlan table) {
        List<SqlName> parts = new ArrayList<>(List.of(table.name()));
        table.indexes().forEach(index -> parts.add(index.name()));
        table.constraints()
                .forEach(constraint -> parts.add(new SqlName(table.name().schema(), constraint.name())));
        return parts;
    }
}
