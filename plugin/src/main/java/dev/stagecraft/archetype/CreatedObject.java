package dev.stagecraft.archetype;

import dev.stagecraft.sql.SqlName;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A table, view, domain or routine that generated SQL creates. Public so that templates can read it.
 *
 * @param kind the word that follows {@code create}
 */
public record CreatedObject(String kind, SqlName name) {
    private static final String IDENTIFIER = "(?:(?:\"[^\"]*\")++|[^\\s.\"(]++)";

    /** A statement at the start of a line. Only a domain's is indented, since it needs a {@code do} block to be repeatable. */
    private static final Pattern CREATE = Pattern.compile("\n(?: ++(?=create domain))?create +(?:or replace +)?"
            + "(table|view|domain|function|procedure) +(?:if not exists +)?(" + IDENTIFIER + "\\." + IDENTIFIER + ")");

    /** The objects with a qualified name that {@code sql} creates, in order. */
    static List<CreatedObject> parse(String sql) {
        return CREATE.matcher("\n" + sql)
                .results()
                .map(match -> new CreatedObject(
                        match.group(1), SqlName.parse(match.group(2), "").orElseThrow()))
                .distinct()
                .toList();
    }

    boolean isRoutine() {
        return kind.equals("function") || kind.equals("procedure");
    }
}
