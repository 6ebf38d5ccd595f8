package dev.stagecraft.naming;

import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Settings;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.sql.SqlName;
import java.util.regex.Pattern;

/** Names of the objects that all entities share, and the way to each entity's own. */
public record Names(Settings settings) {
    private static final Pattern UNSAFE = Pattern.compile("[^\\w-]");

    /** Whether the registry can have an object of this name. */
    boolean isRegistry(SqlName name) {
        return name.name().startsWith(prefix())
                && RegistryTemplates.NAMES.contains(name.name().substring(prefix().length()));
    }

    /** {@code acme_} for the product {@code acme}; empty for none. */
    public String prefix() {
        return settings.product().isEmpty() ? "" : settings.product() + "_";
    }

    /** A registry object: {@code dq("datasets_tbl")} is {@code public.acme_dq_datasets_tbl}. */
    public SqlName dq(String name) {
        int suffix = name.lastIndexOf('_');
        return object("dq_" + name.substring(0, suffix), name.substring(suffix));
    }

    public EntityNames of(Entity entity) {
        return new EntityNames(this, entity);
    }

    SqlName object(String stem, String suffix) {
        return new SqlName(settings.schema(), Sql.shortened(prefix() + stem, suffix));
    }

    /** Text as part of a file name: whatever could leave the folder or trouble a shell becomes an underscore. */
    public static String fileName(String text) {
        String safe = UNSAFE.matcher(text).replaceAll("_");
        // Codes such as iso.currencies read well without a hash; for other text it keeps the names apart.
        return Sql.shortened(
                !text.isEmpty() && safe.equals(text.replace('.', '_')) ? safe : safe + "_" + Sql.hash(text), "");
    }
}
