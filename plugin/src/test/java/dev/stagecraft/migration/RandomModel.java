package dev.stagecraft.migration;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.sql.Sql;
import dev.stagecraft.syntax.YamlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Models that change at random, in ways that their live and staged rows can follow. */
final class RandomModel {
    /** Each type may widen to the next. */
    private static final List<List<String>> LADDERS = List.of(
            List.of("varchar(8)", "varchar(40)", "text"),
            List.of("smallint", "integer", "bigint", "numeric"),
            List.of("numeric(6,1)", "numeric(9,3)", "numeric"));

    private static final List<String> NAMES =
            List.of("c", "Order ", "a_column_whose_name_is_long_enough_to_be_shortened_", "it's $$");

    static final class Field {
        String name;

        @Nullable
        String renamedFrom;
        /** Its name at the last migration; null if it is newer. */
        @Nullable
        String migratedAs;

        List<String> types;
        boolean nullable;

        @Nullable
        String initial;

        /** Whether it was added to a table with rows, which are null or all the same in it. */
        boolean late;

        boolean described;
        boolean checked;
        boolean indexed;
        boolean unique;
        boolean ruled;

        boolean isText() {
            return types.contains("text");
        }
    }

    static final class Thing {
        String name;
        boolean migrated;
        boolean history;
        boolean tenant;
        boolean surrogate;
        boolean lenient;
        int function;

        @Nullable
        Thing parent;
        /** The first is the key. */
        final List<Field> fields = new ArrayList<>();
    }

    final List<Thing> things = new ArrayList<>();
    private final Random random;
    private final boolean untidy;
    private int serial;
    private boolean granted;
    private boolean loses;

    /** Only an untidy one adds constraints that closed rows break. */
    RandomModel(Random random, boolean untidy) {
        this.untidy = untidy;
        this.random = random;
        addThing();
    }

    /** Whether an edit since the last migration needs confirming. */
    boolean loses() {
        return loses;
    }

    void migrated() {
        loses = false;
        for (Thing thing : things) {
            thing.migrated = true;
            thing.fields.forEach(field -> field.migratedAs = field.name);
        }
    }

    void edit() {
        Thing thing = pick(things);
        Field field = pick(thing.fields);
        boolean key = thing.fields.indexOf(field) == 0;
        // A column that is not migrated yet is null, or the same, in every row.
        boolean filled = field.migratedAs != null && !key && (untidy || !field.late);
        switch (random.nextInt(20)) {
            case 0 -> addThing();
            case 1, 2 -> {
                Field added = field(pick(LADDERS));
                added.late = thing.migrated;
                thing.fields.add(added);
            }
            case 3, 4 -> rename(field, newName());
            case 5, 6 -> field.types = field.types.subList(field.types.size() > 1 && !key ? 1 : 0, field.types.size());
            case 7, 8 -> field.nullable ^= filled;
            case 9 ->
                field.initial =
                        filled && random.nextBoolean() ? String.valueOf(++serial) : filled ? null : field.initial;
            case 10 -> field.checked ^= filled;
            case 11 -> field.indexed ^= true;
            case 12 -> field.unique ^= filled;
            case 13 -> field.ruled ^= true;
            case 14 -> field.described ^= true;
            case 15 -> thing.surrogate = true;
            case 16 -> thing.function = random.nextBoolean() ? ++serial : 0;
            case 17 -> {
                granted ^= true;
                thing.lenient ^= thing.fields.stream().allMatch(each -> each.migratedAs != null);
            }
            case 18 -> loses |= !key && thing.fields.remove(field) && field.migratedAs != null && thing.migrated;
            default -> {
                if (things.size() > 1) {
                    things.remove(thing);
                    things.forEach(child -> child.parent = thing.equals(child.parent) ? null : child.parent);
                    loses |= thing.migrated;
                }
            }
        }
    }

    private void rename(Field field, String name) {
        field.name = name;
        field.renamedFrom = field.migratedAs;
    }

    private void addThing() {
        Thing thing = new Thing();
        thing.name = "thing" + ++serial;
        thing.history = random.nextInt(4) > 0;
        thing.tenant = random.nextBoolean();
        if (!things.isEmpty() && random.nextBoolean()) {
            thing.parent = pick(things);
            thing.tenant |= thing.parent.tenant;
        }
        Field key = field(List.of("integer"));
        key.nullable = false;
        key.initial = null;
        thing.fields.add(key);
        LADDERS.forEach(types -> thing.fields.add(field(types)));
        things.add(thing);
    }

    private Field field(List<String> types) {
        Field field = new Field();
        field.name = newName();
        field.types = types;
        field.nullable = random.nextBoolean();
        field.initial = field.nullable ? null : "5";
        return field;
    }

    private String newName() {
        return pick(NAMES) + ++serial;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    String settings() {
        return granted ? "grants: {shop: [migrate_property]}" : "";
    }

    String yaml() {
        return things.stream().map(RandomModel::yaml).collect(joining("---\n"));
    }

    private static String yaml(Thing thing) {
        String key = YamlText.scalar(thing.fields.get(0).name);
        StringBuilder yaml =
                new StringBuilder("entity: %s\nplural: %1$ss\ncomponent: shop\nkey: %s\nhistory: %s\ntenant: %s\n"
                        .formatted(thing.name, key, thing.history, thing.tenant));
        yaml.append("artefact: {lenient: " + thing.lenient + "}\ncolumns:\n");
        yaml.append(thing.surrogate ? "  id: {type: uuid, generated: true}\n" : "");
        for (Field field : thing.fields) {
            yaml.append("  %s: {type: '%s', nullable: %s, unique: %s"
                            .formatted(YamlText.scalar(field.name), field.types.get(0), field.nullable, field.unique))
                    .append(field.initial == null ? "" : ", default: " + field.initial)
                    .append(field.described ? ", description: \"It's $$ described\"" : "")
                    .append(field.renamedFrom == null ? "" : ", renamed_from: " + YamlText.scalar(field.renamedFrom))
                    .append(
                            thing.parent != null && thing.fields.indexOf(field) == 0
                                    ? ", references: " + thing.parent.name
                                    : "")
                    .append("}\n");
        }
        yaml.append(list(
                        "checks: [%s]",
                        thing,
                        field -> field.checked,
                        field -> YamlText.scalar(Sql.name(field.name) + (field.isText() ? " not like '-%'" : " > 0"))))
                .append(list(
                        "indexes: [%s]", thing, field -> field.indexed, field -> YamlText.list(List.of(field.name))))
                .append(list(
                        "rules: {%s}",
                        thing,
                        field -> field.ruled,
                        field -> "r" + thing.fields.indexOf(field) + ": {type: not_null, severity: warning, column: "
                                + YamlText.scalar(field.name) + "}"))
                .append(thing.function == 0 ? "" : "publish: {function: publish_" + thing.function + "}\n");
        return yaml + "---\n{dataset: %ss, entity: %1$s}\n".formatted(thing.name);
    }

    private static String list(String line, Thing thing, Predicate<Field> chosen, Function<Field, String> item) {
        String items = thing.fields.stream().filter(chosen).map(item).collect(joining(", "));
        return items.isEmpty() ? "" : line.replace("%s", items) + "\n";
    }
}
