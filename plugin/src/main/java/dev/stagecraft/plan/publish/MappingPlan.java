package dev.stagecraft.plan.publish;

import java.util.List;

/**
 * The function that gives a dataset's rows in the shape of a store.
 *
 * @param columns the result's columns, each with its type
 */
public record MappingPlan(List<String> columns, String query) {}
