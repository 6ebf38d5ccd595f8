package dev.stagecraft.resolve.entity;

import dev.stagecraft.model.Entity;
import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.resolve.field.Fields;
import java.util.Map;

/**
 * An entity without the parts that name other entities, beside the document that still holds those.
 *
 * @param references each column's {@code references}, by the column's name
 */
public record Draft(Entity entity, Fields fields, Fields publish, Map<String, Field> references) {
    /** Whether its staged columns are as the author meant them, so that a file can be held against them. */
    public boolean canJudgeRows() {
        return !entity.columns().isEmpty() && fields.areSound("columns", "artefact");
    }
}
