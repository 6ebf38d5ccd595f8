package dev.stagecraft.model;

/** A value in a rule: as people read it, and as a constant to compare with its column. */
public record Literal(String text, String sql) {}
