package dev.stagecraft.migration;

import dev.stagecraft.naming.Names;
import dev.stagecraft.sql.Sql;
import java.util.List;
import java.util.stream.Stream;

/** Calls of the registry's procedures for migrations. */
record Procedures(Names names) {
    String call(String procedure, String... arguments) {
        return "call " + names.dq(procedure) + "(" + Sql.wrapped(List.of(arguments), 4) + ")";
    }

    /** A call whose arguments are all text. */
    String withTexts(String procedure, String... texts) {
        return call(procedure, Stream.of(texts).map(Sql::literal).toArray(String[]::new));
    }
}
