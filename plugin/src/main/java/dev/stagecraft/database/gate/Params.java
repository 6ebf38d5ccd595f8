package dev.stagecraft.database.gate;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.database.ServerError;
import dev.stagecraft.database.Session;
import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.diagnostic.Spelling;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Model;
import dev.stagecraft.model.Publish;
import dev.stagecraft.sql.Sql;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The parameters of a validation or a publish, typed as a JSON object or as {@code name=value,name=value}. */
final class Params {
    private static final String LIST = "opted_in_datasets";

    /** The options for which the goals have properties of their own. */
    private static final Set<String> PROPERTIES = Set.of("mode", "rule");

    /** Only a comma before the next name parts two pairs, so a value may hold commas. */
    private static final Pattern BETWEEN = Pattern.compile("\\s*,\\s*(?=[^,=]+=)");

    private Params() {}

    /**
     * As JSON, with the id of the call. A pair whose name nothing reads is a typing error. JSON may hold further names,
     * for a hand-written body.
     */
    static String json(Session session, String text, Model model, String call) {
        boolean inPairs = !text.isBlank() && !text.strip().startsWith("{");
        String sql = inPairs
                ? BETWEEN.splitAsStream(text.strip()).map(Params::pair).collect(joining(" || "))
                : Sql.literal(text.isBlank() ? "{}" : text) + "::jsonb";
        List<String> found;
        try {
            found = session.execute("select %s || jsonb_build_object('dq_call', '%s'); select jsonb_object_keys(%1$s)"
                    .formatted(sql, call));
        } catch (SQLException e) {
            throw new Refusal("stagecraft.params: " + new ServerError(e)
                    + "\n    hint: quote the JSON for your shell, or write name=value,name=value");
        }
        Set<String> known = known(model);
        for (String name : found.subList(1, found.size())) {
            if (PROPERTIES.contains(name) && !known.contains(name)) {
                throw new Refusal("stagecraft.params: give '" + name + "' as -Dstagecraft." + name + " instead.");
            } else if (!known.contains(name)
                    && (inPairs || Spelling.nearest(name, known).isPresent())) {
                throw new Refusal("stagecraft.params: no model or option is called '" + name + "': "
                        + Spelling.hint(name, known));
            }
        }
        return found.get(0);
    }

    private static Set<String> known(Model model) {
        Set<String> known = new TreeSet<>(Publish.OPTIONS);
        known.removeAll(PROPERTIES);
        model.entities().values().stream()
                .flatMap(entity -> Stream.ofNullable(entity.publish()))
                .forEach(publish -> known.addAll(Column.names(publish.params())));
        return known;
    }

    private static String pair(String pair) {
        String[] parts = pair.split("=", 2);
        if (parts.length != 2) {
            throw new Refusal(
                    "stagecraft.params is neither a JSON object nor name=value pairs with commas between them.");
        }
        String name = parts[0].strip();
        String value = Sql.literal(parts[1].strip());
        return "jsonb_build_object(" + Sql.literal(name) + ", "
                + (name.equals(LIST) ? "regexp_split_to_array(" + value + ", ' *, *')" : value) + ")";
    }
}
