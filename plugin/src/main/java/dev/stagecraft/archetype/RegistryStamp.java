package dev.stagecraft.archetype;

import dev.stagecraft.naming.RegistryTemplates;
import dev.stagecraft.output.Checksum;

/** Tells this plugin's registry from another version's. It hashes the templates, which is far quicker than running them. */
public final class RegistryStamp {
    /** What the registry records, and the goals expect. */
    public static final String TEXT = "Stagecraft registry " + Checksum.of(RegistryTemplates.TEXT);

    private RegistryStamp() {}
}
