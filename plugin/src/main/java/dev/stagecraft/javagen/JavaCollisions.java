package dev.stagecraft.javagen;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Model;
import dev.stagecraft.naming.Claims;
import dev.stagecraft.naming.JavaNames;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Finds the Java names that two things would share, also in a model that has other errors. */
public final class JavaCollisions {
    private static final String HINT = "rename one of them";

    private JavaCollisions() {}

    /** Names of files are claimed in lower case, since many file systems ignore case. */
    public static void report(Model model, Diagnostics diagnostics) {
        String basePackage = model.settings().javaPackage();
        if (basePackage == null) {
            return;
        }
        Claims files = new Claims(diagnostics);
        Set<String> components = new HashSet<>();
        for (Entity entity : model.staged()) {
            JavaNames names = new JavaNames(basePackage, entity.id());
            String row = names.componentPackage() + "." + names.row();
            files.claim(
                    row.toLowerCase(Locale.ROOT) + " in Java", "entity '" + entity.id() + "'", entity.position(), HINT);
            String component = entity.id().component();
            if (entity.publish() != null && components.add(component)) {
                files.claim(
                        names.componentPackage() + " in Java",
                        "component '" + component + "'",
                        entity.position(),
                        HINT);
            }
            claimMembers("column", entity.staging().columns(), diagnostics);
            claimMembers("parameter", StagingClass.params(entity), diagnostics);
        }
    }

    private static void claimMembers(String kind, List<Column> columns, Diagnostics diagnostics) {
        Claims members = new Claims(diagnostics);
        columns.forEach(column -> members.claim(
                JavaNames.member(column.name()) + " in Java",
                kind + " '" + column.name() + "'",
                column.position(),
                HINT));
    }
}
