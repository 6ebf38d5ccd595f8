package dev.stagecraft.plan;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.model.Entity;
import dev.stagecraft.output.Checksum;
import java.util.stream.Stream;

/**
 * What a database records of the SQL that it has for a staged entity.
 *
 * @param shape a hash of the tables that it stages in and writes, which only a migration changes
 * @param sql a hash of its rules and its publish
 */
public record Stamp(String shape, String sql) {
    public static Stamp of(Plan plan, Entity entity, Stream<String> sql) {
        return new Stamp(
                hash(entity.written().stream()
                        .flatMap(id -> plan.entity(id).tables().stream())
                        .flatMap(table -> table.definitions().stream().map((table.name() + " ")::concat))
                        .sorted()),
                hash(sql));
    }

    private static String hash(Stream<String> texts) {
        return Checksum.of(texts.collect(joining("\n")));
    }
}
