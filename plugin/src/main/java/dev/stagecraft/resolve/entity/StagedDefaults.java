package dev.stagecraft.resolve.entity;

import dev.stagecraft.model.Artefact;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.resolve.field.Fields;
import dev.stagecraft.resolve.field.Literals;
import dev.stagecraft.resolve.field.Vocabulary;
import dev.stagecraft.sql.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Gives a staged column that is silent on empty cells the literal default of the stored column that it feeds by name. */
public record StagedDefaults(Entities entities) {
    private static final List<String> ON_EMPTY_CELLS = List.of("default", "default_sql", "nullable");

    public Draft fill(Draft draft) {
        Entity entity = draft.entity();
        Artefact artefact = entity.artefact();
        Optional<Field> declared = draft.fields().get("artefact").flatMap(field -> field.get("columns"));
        if (artefact == null || declared.isEmpty() || draft.publish().has("body")) {
            return draft;
        }
        List<Column> columns = artefact.columns().stream()
                .map(column -> isSilent(column, declared.get())
                        ? inherited(column, draft).map(column::withDefault).orElse(column)
                        : column)
                .toList();
        Artefact filled = new Artefact(columns, artefact.key(), artefact.checks(), artefact.indexes());
        return new Draft(
                entity.linked(List.of(), filled, null, List.of()), draft.fields(), draft.publish(), draft.references());
    }

    /** An org model's staged columns are exactly those that it declares, for the sake of its seed scripts. */
    private static boolean isSilent(Column column, Field declared) {
        return !column.position().source().isOrg()
                && declared.get(column.name()).stream()
                        .noneMatch(field -> ON_EMPTY_CELLS.stream().anyMatch(field::has));
    }

    /** The entity's own namesake decides. Without one, those in the targets of {@code also} must agree. */
    private Optional<String> inherited(Column staged, Draft draft) {
        Optional<Column> own = Column.find(draft.entity().columns(), staged.name());
        List<Optional<String>> defaults = (own.isPresent()
                        ? own.stream().filter(stored -> isFedByName(stored, draft.publish()))
                        : further(staged.name(), draft))
                .map(stored -> suited(stored, staged.type()))
                .distinct()
                .toList();
        return defaults.size() == 1 ? defaults.get(0) : Optional.empty();
    }

    private Stream<Column> further(String name, Draft draft) {
        return draft.publish().items("also").stream()
                .map(item -> Fields.of(item, Vocabulary.ALSO))
                .flatMap(also -> also
                        .get("entity")
                        .flatMap(field ->
                                entities.find(field, draft.entity().id().component()))
                        .flatMap(target -> Column.find(target.columns(), name))
                        .filter(stored -> isFedByName(stored, also))
                        .stream());
    }

    private static boolean isFedByName(Column stored, Fields target) {
        return !stored.generated()
                && Stream.of("values", "each", "rows")
                        .flatMap(key -> target.items(key).stream())
                        .noneMatch(map -> map.has(stored.name()));
    }

    /** The stored column's default, if the staged type holds it unchanged. */
    private static Optional<String> suited(Column stored, SqlType staged) {
        return Optional.ofNullable(stored.defaultValue())
                .filter(value -> staged.family() == SqlType.Family.TEXT
                        || staged.widest().equals(stored.type().widest()))
                .filter(value -> Literals.of(value, staged).isPresent() && Literals.fits(value, staged));
    }
}
