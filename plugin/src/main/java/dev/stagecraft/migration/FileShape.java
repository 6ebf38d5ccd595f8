package dev.stagecraft.migration;

import dev.stagecraft.expression.SqlStatement;
import dev.stagecraft.output.Checksum;
import dev.stagecraft.output.GeneratedFile;
import java.util.List;

/** A generated file: the hash of its text, and the views, routines and triggers that it creates. */
record FileShape(String path, String hash, List<Created> objects) {
    /**
     * A view, routine or trigger.
     *
     * @param detail what follows its name in {@code drop}
     * @param outline the hash of what {@code create or replace} may not be able to change
     */
    record Created(String kind, String name, String detail, String outline) {
        static Created of(SqlStatement.Creation creation) {
            return new Created(creation.kind(), creation.name(), creation.detail(), Checksum.of(creation.outline()));
        }
    }

    static FileShape of(GeneratedFile file) {
        // A seed script creates nothing, and may be too large to hold as a string.
        if (file.archetype().equals("seed")) {
            return new FileShape(file.path(), file.computeBodyChecksum(), List.of());
        }
        String body = body(file);
        return new FileShape(
                file.path(),
                Checksum.of(body),
                SqlStatement.split(body).stream()
                        .flatMap(statement -> statement.creation().stream())
                        .map(Created::of)
                        .toList());
    }

    /** The text without its header, which changes when a model file only moves. */
    static String body(GeneratedFile file) {
        return file.text().substring(file.text().indexOf('\n') + 1).strip();
    }
}
