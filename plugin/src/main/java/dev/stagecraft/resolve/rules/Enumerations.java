package dev.stagecraft.resolve.rules;

import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.resolve.field.Fields;
import dev.stagecraft.resolve.field.Vocabulary;
import dev.stagecraft.syntax.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The project's named lists of values. They stay text until a rule gives them a column's type. */
final class Enumerations {
    private final Map<String, List<Field>> values = new TreeMap<>();

    Enumerations(List<Field> documents) {
        Fields.byName(documents, "enumeration", Vocabulary.ENUMERATION)
                .forEach((name, fields) -> values.put(
                        name,
                        fields.required("values", "[EUR, GBP]")
                                .map(Enumerations::list)
                                .orElse(List.of())));
    }

    Optional<List<Field>> find(Field name) {
        return name.declared("enumeration", values.keySet()).map(values::get);
    }

    /** The items of a list of values, which is not empty and holds no null. */
    static List<Field> list(Field list) {
        if (list.items().isEmpty()) {
            list.error("the list is empty", "give at least one value");
        }
        if (list.node() instanceof Node.Scalar one && one.plain() && one.text().contains(",")) {
            list.error("this is one value with commas in it", "put a list between brackets, or one value in quotes");
        }
        List<Field> items = new ArrayList<>();
        for (Field item : list.items()) {
            if (item.isNull()) {
                item.error(
                        "a list of values cannot hold a null",
                        "remove it, since a row with a null is left out anyway; for the text, put it in quotes");
            } else if (item.node() instanceof Node.Scalar one
                    && one.plain()
                    && one.position().length() < one.text().length()) {
                item.error(
                        "these lines are read as one value",
                        "start each value with '- ', or between brackets end it with a comma; or put one value in quotes");
            } else if (item.text().isPresent()) {
                items.add(item);
            }
        }
        return items;
    }
}
