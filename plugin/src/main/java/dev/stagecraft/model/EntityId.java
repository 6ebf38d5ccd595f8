package dev.stagecraft.model;

/** An entity's name, which is unique within its component. */
public record EntityId(String component, String name) implements Comparable<EntityId> {
    @Override
    public int compareTo(EntityId other) {
        int byComponent = component.compareTo(other.component);
        return byComponent != 0 ? byComponent : name.compareTo(other.name);
    }

    @Override
    public String toString() {
        return component + "." + name;
    }
}
